"""What a state is, and how its rows are written."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ._engine import ColumnType, takes_queries
from ._times import TimeUnit


@dataclass(frozen=True)
class Shape:
    """What the engine's state is. None of it ever changes."""

    task: str
    columns: tuple[tuple[str, ColumnType], ...]
    options: Mapping[str, Any]
    by: tuple[str, ...]
    max_slices: int | None
    window: int | None
    last: int | None
    # For each column that may have parts, their names, which `parts_option` lists.
    parts: Mapping[str, tuple[str, ...]]
    lists: tuple[str, ...]  # the columns that hold lists
    parts_option: str = ""
    truths_option: str = ""  # the option that gives a row several truths, if any does
    is_of_table: bool = False  # whether the values are known to be columns, and not one row

    @property
    def kind(self) -> str:
        """The name under which the state's class is registered."""
        if self.window or self.last:
            return "windowed" if self.window else "last_rows"
        return "sliced" if self.by else self.task

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes that have scores, sorted."""
        return tuple(self.options.get("classes", ()))

    @property
    def has_plain_rows(self) -> bool:
        """Whether a row is two numbers, which the engine can take without NumPy."""
        is_wide = bool(self.lists) or any(self.parts.values())
        return not is_wide and len(self.columns) == 2 and self.columns[0][1] is not ColumnType.CLASS

    @property
    def has_truth(self) -> bool:
        return self.columns[0][0] == "truth"

    @property
    def is_binary(self) -> bool:
        return (self.columns[0][1] is ColumnType.LABEL and not self.parts) or not self.has_truth

    def of_items(self) -> "Shape":
        """That of rows with query ids, which have one number where a query has a list."""
        return replace(self, lists=())

    def named(self, first: Any, second: Any, absent: object) -> dict[str, Any]:
        """The first two arguments of `add`, by name. Without a truth, the first is the score."""
        if not self.has_truth and first is not absent and second is not absent:
            raise TypeError("an estimate takes no truth; give the scores alone, and weight by name")
        columns = {"truth" if self.has_truth else "prediction": first}
        columns |= {} if second is absent else {"prediction": second}
        return {name: column for name, column in columns.items() if column is not absent}

    def check_columns(self, given: Mapping[str, Any]) -> None:
        names = [name for name, _ in self.columns]
        if "cluster" in given and "cluster" not in names:
            raise TypeError("to give cluster=, make the accumulator with cluster=True")
        if "query" in given and takes_queries(self.task):
            names.append("query")
        for name in [*names, *given]:
            if (name in names) != (name in given):
                raise TypeError(f"this state {'needs' if name in names else 'takes no'} {name}=")


@dataclass(frozen=True)
class Spelling:
    """How rows are written. It is no part of a state's bytes, and no bar to merging."""

    positive: str | None = None
    score_order: tuple[str, ...] | None = None
    time_unit: TimeUnit = "s"


def label_of(text: str) -> str:
    """A binary label, whatever its case, and whether it came as a number or as a bool."""
    return {"true": "1", "false": "0"}.get(text.lower(), text.lower())
