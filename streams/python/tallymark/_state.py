"""What every state can do."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar

from . import _engine
from ._options import names_of
from ._results import (
    PAGE,
    Comparison,
    JoinCounts,
    Report,
    SliceKey,
    comparison_of,
    in_notebook,
    slice_key,
)
from ._shape import Shape, Spelling
from ._times import NANOSECONDS
from ._warnings import warn_of_rows

S = TypeVar("S", bound="State")


class State:
    """A summary of some rows, which merges with others bit for bit.

    Its bytes depend only on its options and on which rows it holds. The `tallymark` command and
    the C++ library write the same bytes. Threads may share a state, and a call that fails,
    or that Ctrl-C stops, changes nothing.
    """

    _kinds: ClassVar[dict[str, type[State]]] = {}
    # Only the state that `evaluate(labels=...)` returns has these. They are no part of its bytes.
    join_counts: JoinCounts | None = None
    # The ranks whose rows came through `torch.all_reduce`, which will not count those again.
    _reduced_ranks: frozenset[int] = frozenset()

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind is not None:
            State._kinds[kind] = cls

    def _hold(self, native: _engine.State, spelling: Spelling, shape: Shape | None = None) -> None:
        self._native = native
        self._spelling = spelling
        self._shape = shape or Shape(**native.shape())
        # It is looked up once, since a single row costs little more than the lookups would.
        is_plain = spelling.positive is None and self._shape.has_plain_rows
        self._add_row = native.add_row if is_plain else None

    @staticmethod
    def _wrap(native: _engine.State, spelling: Spelling, shape: Shape | None = None) -> Any:
        shape = shape or Shape(**native.shape())
        state = object.__new__(State._kinds[shape.kind])
        state._hold(native, spelling, shape)
        return state

    def _alike(self: S, native: _engine.State) -> S:
        state = object.__new__(type(self))
        state._hold(native, self._spelling, self._shape)
        return state

    @classmethod
    def from_bytes(cls: type[S], data: bytes | bytearray | memoryview) -> S:
        """Opens the bytes from `to_bytes`. Raises ValueError if they are damaged or too new."""
        state = cls._wrap(_engine.parse(bytes(memoryview(data))), Spelling())
        if not isinstance(state, cls):
            raise ValueError(f"the bytes are a {type(state).__name__}, not a {cls.__name__}")
        return state

    @classmethod
    def load(cls: type[S], path: str | os.PathLike[str]) -> S:
        """Opens a file that `save` or `tallymark eval --save` wrote, or a `watch` checkpoint."""
        try:
            return cls.from_bytes(Path(path).read_bytes())
        except ValueError as error:
            raise ValueError(f"{os.fspath(path)}: {error}") from None

    def to_bytes(self) -> bytes:
        """The state as bytes. Two states with the same options and rows give the same bytes."""
        return self._native.serialize()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the state to a file, which it replaces atomically."""
        self._native.save(os.fsencode(path))

    @property
    def rows(self) -> int:
        """How many rows were accepted."""
        return self._native.rows()

    @property
    def rejected(self) -> dict[str, int]:
        """How many rows were rejected, by reason."""
        return self._native.rejected()

    @property
    def metrics(self) -> tuple[str, ...]:
        """The names of the chosen metrics."""
        return tuple(self._shape.options["metrics"])

    def compute(self) -> Report:
        """The metrics of the rows so far.

        It gives a RowsWarning if rows were rejected as invalid, or seem to have been misread.
        """
        result, messages = self._native.compute(self._hints())
        warn_of_rows(*messages)
        return Report(result)

    def _hints(self) -> tuple[int, str | None]:
        return NANOSECONDS[self._spelling.time_unit], self._spelling.positive

    def to_json(self) -> str:
        """The metrics as JSON, as `tallymark eval --format json` prints them."""
        return self.compute().to_json()

    def to_html(self, **options: Any) -> str:
        """One HTML page with the metrics and their curves, as `tallymark report` writes it."""
        page, messages = self._native.to_html(self._hints(), PAGE.read(options))
        warn_of_rows(*messages)
        return page

    def _repr_html_(self) -> str:
        return in_notebook(self.to_html())

    def merge(self, other: State) -> None:
        """Adds the rows of `other`. Raises ValueError if the options differ."""
        if not isinstance(other, State):
            hint = "; see tallymark.from_bytes" * isinstance(other, bytes | bytearray)
            raise TypeError(f"only a state can be merged, not {type(other).__name__}{hint}")
        self._native.merge(other._native)
        self._inherit(other)

    def _inherit(self: S, *sources: State) -> S:
        for source in sources:
            if source._reduced_ranks:
                self._reduced_ranks |= source._reduced_ranks
        return self

    def narrow(self: S, metrics: str | Iterable[str]) -> S:
        """The same rows with fewer metrics, as if only those had been chosen."""
        narrow: S = self._wrap(self._native.narrow(names_of(metrics, "metrics")), self._spelling)
        return narrow._inherit(self)

    def empty(self: S) -> S:
        """A state with the same options and no rows."""
        return self._alike(self._native.empty())

    def copy(self: S) -> S:
        """An independent state with the same rows."""
        return self._alike(self._native.copy())._inherit(self)

    def __add__(self: S, other: S) -> S:
        if not isinstance(other, State):
            return NotImplemented
        total = self.copy()
        total.merge(other)
        return total

    def __radd__(self: S, other: Literal[0]) -> S:
        """Lets sum() start from 0."""
        return self.copy() if isinstance(other, int) and other == 0 else NotImplemented

    def __iadd__(self: S, other: S) -> S:
        self.merge(other)
        return self

    def __eq__(self, other: object) -> bool:
        return self.to_bytes() == other.to_bytes() if isinstance(other, State) else NotImplemented

    def __getstate__(self) -> tuple[bytes, dict[str, Any]]:
        return self.to_bytes(), vars(self._spelling)

    def __setstate__(self, pickled: tuple[bytes, dict[str, Any]]) -> None:
        self._hold(_engine.parse(pickled[0]), Spelling(**pickled[1]))

    def _facts(self) -> list[str]:
        return []

    def __repr__(self) -> str:
        noun = "queries" if _engine.takes_queries(self._shape.task) else "rows"
        facts = [f"{self.rows:,} {noun}", *(f"{n:,} {why}" for why, n in self.rejected.items())]
        return f"<{type(self).__name__}: {', '.join(facts + self._facts())}>"


PAGE.describe(State.to_html)


def from_bytes(data: bytes | bytearray | memoryview) -> Any:
    """Opens a state of any class. To insist on one class, use `Binary.from_bytes` and the like."""
    return State.from_bytes(data)


def load(path: str | os.PathLike[str]) -> Any:
    """Opens a saved state of any class, or the windows in a checkpoint of `tallymark watch`."""
    return State.load(path)


def _shown(option: str, value: object) -> str:
    """The engine gives a list of numbers as the bytes of its doubles."""
    if not isinstance(value, bytes):
        return repr(value)
    numbers = memoryview(value).cast("d")
    return f"<{len(numbers):,} edges>" if option == "bins_from" else repr(tuple(numbers))


class Accumulator(State):
    """A state without slices or windows."""

    def subtract(self, other: Accumulator) -> None:
        """Undoes `merge(other)`, exactly.

        Raises ValueError for max_error, and for a histogram that has outgrown `bins`.
        """
        if not isinstance(other, Accumulator):
            raise TypeError(f"only an accumulator can be subtracted, not {type(other).__name__}")
        self._native.subtract(other._native)

    def _facts(self) -> list[str]:
        shown = " ".join(self.metrics) if len(self.metrics) <= 8 else len(self.metrics)
        usual = Shape(**_engine.create(self._shape.task, {}).shape()).options
        options = {"positive": self._spelling.positive, **self._shape.options}
        if self._spelling.score_order:
            options["classes"] = self._spelling.score_order
        return [f"metrics: {shown}"] + [
            f"{name}={_shown(name, value)}"
            for name, value in options.items()
            if name != "metrics" and value != usual.get(name)
        ]


def compare(a: Accumulator, b: Accumulator) -> Comparison:
    """What changed from the baseline `a` to the candidate `b`, which hold different rows.

    It gives the difference in each metric, with an interval if both have intervals, and the drift.
    """
    if not (isinstance(a, Accumulator) and isinstance(b, Accumulator)):
        raise TypeError("compare takes two accumulators, such as the total() of a sliced state")
    return comparison_of(a._native.compare(b._native)[0])


def compare_slices(a: State, b: State) -> dict[SliceKey, Comparison]:
    """What `compare` gives for each slice of two states that are sliced by the same names."""
    if not (isinstance(a, State) and isinstance(b, State)):
        raise TypeError("compare_slices takes two states")
    if not a._shape.by or a._shape.by != b._shape.by:
        raise ValueError(
            f"the states must have the same slices, not {a._shape.by} and {b._shape.by}"
        )
    return {slice_key(key): comparison_of(each) for key, each in a._native.compare(b._native)[1]}
