"""Which columns go into what state: the part of `evaluate` that every engine shares."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypedDict

from . import _engine
from ._columns import column_names
from ._containers import Sliced, Windowed
from ._engine import ColumnType
from ._options import names_of
from ._parts import in_order_of_parts
from ._paths import Path, find, top_columns
from ._rows import add_rows, read_items
from ._scores import order_of
from ._state import Accumulator, State
from ._times import Duration, TimeUnit


class Options(TypedDict, total=False):
    """The optional keywords of `evaluate`."""

    weight: str | None
    versus: str | None
    cluster: str | None
    query: str | None
    max_gathered: int
    by: str | Sequence[str] | None
    max_slices: int
    time: str | None
    window: Duration | None
    step: Duration | None
    time_unit: TimeUnit


def with_clusters(like: Accumulator) -> Accumulator:
    """Naming the column is enough to ask for clusters, as it is for the command."""
    clustered: Accumulator = like._wrap(like._native.with_clusters(), like._spelling)
    return clustered


def with_outputs(like: Accumulator, truth: str | Sequence[str] | None) -> Accumulator:
    """Several columns of truths name the labels or outputs, unless the accumulator has done so."""
    if not isinstance(like, Accumulator):
        raise TypeError(f"like must be an accumulator, such as Binary(), not {like!r}")
    if truth is None or isinstance(truth, str) or like._shape.parts.get("truth"):
        return like
    if not (option := like._shape.truths_option):
        raise TypeError(f"truth must name a column, not be {truth!r}")
    native = like._native.with_list(option, names_of(truth, "truth"))
    named: Accumulator = like._wrap(native, like._spelling)
    return named


class PartColumns:
    """The table's columns for one of the task's: a single one, or one for each of its parts."""

    def __init__(
        self, given: str | Sequence[str], role: str, like: Accumulator, truths: Sequence[str] = ()
    ) -> None:
        self.names = list(names_of(given, role))
        self._parts = like._shape.parts.get(role, ())
        if len(self.names) != 1:
            self.names = in_order_of_parts(self.names, role, like._shape, truths)

    def read(self, batch: Any) -> Any:
        if len(self.names) == 1:
            return batch[self.names[0]]
        return {part: batch[name] for part, name in zip(self._parts, self.names, strict=True)}


class Wanted:
    """The columns to read. Those in `numbers` hold numbers, even if they are Hive partitions."""

    def __init__(self, columns: Iterable[str], numbers: Iterable[str] = ()) -> None:
        self.columns = list(dict.fromkeys(names_of(columns, "each column")))
        self.numbers = set(numbers)

    def paths(self, available: Iterable[Any]) -> list[Path]:
        """Where each of its columns is, in a table that has these."""
        names = list(available)
        return [find(column, names) for column in self.columns]

    def needed(self, available: Iterable[Any]) -> list[str]:
        return top_columns(self.paths(available))

    def read(self, table: Any) -> dict[str, Any]:
        """The table is a mapping or a frame."""
        return {path.name: path.read(table) for path in self.paths(column_names(table) or [])}


class Job(Wanted):
    """It is sent to workers, and never changes: each attempt at a task starts from no rows."""

    def __init__(
        self,
        like: Accumulator,
        truth: str | Sequence[str] | None,
        prediction: str | Sequence[str] | None,
        *,
        weight: str | None = None,
        by: str | Sequence[str] | None = None,
        max_slices: int = 10000,
        time: str | None = None,
        window: Duration | None = None,
        step: Duration | None = None,
        time_unit: TimeUnit = "s",
        max_gathered: int | None = None,
        **others: str | None,
    ) -> None:
        like = with_outputs(like, truth)
        self._of_parts: dict[str, PartColumns] = {}
        truths: list[str] = []
        for role, given in (("truth", truth), ("prediction", prediction)):
            if role in like._shape.parts and given is not None:
                self._of_parts[role] = PartColumns(given, role, like, truths)
                truths = list(names_of(given, role))
        # From here on, the first of several columns stands for them all.
        if "truth" in self._of_parts:
            truth = self._of_parts["truth"].names[0]
        if "prediction" in self._of_parts:
            prediction = self._of_parts["prediction"].names[0]
        if not isinstance(truth, str | None):
            raise TypeError(f"truth must name a column, not be {truth!r}")
        self.cluster, self.query = others.get("cluster"), others.get("query")
        if max_gathered is not None and self.query is None:
            raise TypeError("max_gathered= needs query=")
        self._gathering = {} if max_gathered is None else {"max_gathered": max_gathered}
        if self.cluster is not None:
            like = with_clusters(like)
        # The table's column for each of the task's, besides the predictions.
        self._names = {
            role: name for role, name in {"truth": truth, **others}.items() if name is not None
        }
        like._shape.check_columns(
            self._names | ({} if prediction is None else {"prediction": prediction})
        )
        if (time is None) != (window is None) or (step is not None and window is None):
            raise TypeError("time windows need both time= and window=")
        self.by = names_of(by, "by")
        self.predictions = names_of(prediction, "prediction")
        # What each of several columns of scores is called when it is added.
        self._scored: Sequence[str] = self.predictions
        is_pair = len(self.predictions) == 2 and like._shape.is_binary
        if len(self.predictions) > 1 and len(self.predictions) == len(like._shape.classes):
            self._scored = order_of(tuple(self.predictions), like._shape, like._spelling)
        elif len(self.predictions) != int(prediction is not None) and not is_pair:
            raise ValueError("prediction must name one column, or one for each of classes=")
        self._others = {"weight": weight, "time": time}
        named = [truth, *self.predictions, *self.by, *self._names.values(), *self._others.values()]
        named += [name for each in self._of_parts.values() for name in each.names]
        super().__init__([name for name in named if name is not None])

        roles = {**self._names, "prediction": next(iter(self.predictions), None)}
        classes = [roles[role] for role, kind in like._shape.columns if kind is ColumnType.CLASS]
        self.numbers = set(self.columns) - {*self.by, *classes, time, self.cluster, self.query}

        self.like = like
        self._empty: State = like.empty()
        if self.by:
            self._empty = Sliced(like, self.by, max_slices=max_slices)
        if window is not None:
            self._empty = Windowed(self._empty, window, step=step, time_unit=time_unit)

    def run(self, batches: Iterable[Any], add: Callable[..., object] = add_rows) -> State:
        """A batch is a mapping or a frame, and `add` takes the arguments of `add_rows`."""
        state = self._empty.empty()
        if self.query is None:
            self._add_all(batches, state, add)
            return state
        gatherer = _engine.Gatherer(state._native, self._gathering)
        self._add_all(
            batches, state, lambda *given, **named: gatherer.add(*read_items(*given, **named))
        )
        gatherer.finish_into(state._native)
        return state

    def _add_all(self, batches: Iterable[Any], state: State, add: Callable[..., object]) -> None:
        shape = dataclasses.replace(state._shape, is_of_table=True)
        for table in batches:
            batch = self.read(table)
            columns = {role: batch[name] for role, name in self._names.items()}
            if len(self.predictions) > 1:
                scores = [batch[name] for name in self.predictions]
                columns["prediction"] = dict(zip(self._scored, scores, strict=True))
            elif self.predictions:
                columns["prediction"] = batch[self.predictions[0]]
            columns |= {role: each.read(batch) for role, each in self._of_parts.items()}
            add(
                state._native,
                shape,
                state._spelling,
                columns,
                key=tuple(batch[name] for name in self.by),
                **{role: batch[name] for role, name in self._others.items() if name is not None},
            )

    def merged(self, parts: Iterable[State]) -> State:
        total = self._empty.empty()
        for part in parts:
            total.merge(part)
            total._native.check_size()
        return total
