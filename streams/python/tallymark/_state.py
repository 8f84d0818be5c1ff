"""What every state can do."""

from __future__ import annotations

import inspect
import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar

from . import _engine
from ._results import Report
from ._rows import RowsWarning, Shape, Spelling

S = TypeVar("S", bound="State")


def names_of(names: str | Iterable[str] | None, option: str) -> list[str]:
    found = [] if names is None else [names] if isinstance(names, str) else list(names)
    if not all(isinstance(name, str) for name in found):
        raise TypeError(f"{option} must be a name or a list of names, not {names!r}")
    return found


def count_of(value: int, option: str) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{option} must be an integer, not {value!r}")
    if not 0 <= value < 2**32:
        raise ValueError(f"{option} is out of range: {value}")
    return int(value)


class State:
    """Rows, summarized so that summaries merge bit for bit.

    A state's bytes depend only on its options and on which rows got in. They are those of the
    `tallymark` command's files, and of the C++ library. Threads may share a state. A call that
    raises changes nothing.
    """

    _kinds: ClassVar[dict[str, type[State]]] = {}

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind is not None:
            State._kinds[kind] = cls

    def _hold(self, native: _engine.State, spelling: Spelling, shape: Shape | None = None) -> None:
        self._native = native
        self._spelling = spelling
        # Looked up once, since a single row costs little more than the lookups would.
        self._add_row = native.add_row if spelling.positive is None else None
        self._shape = shape or Shape(**native.shape())

    @staticmethod
    def _wrap(native: _engine.State, spelling: Spelling, shape: Shape | None = None) -> Any:
        shape = shape or Shape(**native.shape())
        kind = "windowed" if shape.window else "sliced" if shape.by else None
        state = object.__new__(State._kinds[kind or "paired_" * shape.paired + shape.task])
        state._hold(native, spelling, shape)
        return state

    def _alike(self: S, native: _engine.State) -> S:
        state = object.__new__(type(self))
        state._hold(native, self._spelling, self._shape)
        return state

    @classmethod
    def from_bytes(cls: type[S], data: bytes | bytearray | memoryview) -> S:
        """The state that `to_bytes` gave. Raises ValueError if they are damaged or too new."""
        state = cls._wrap(_engine.parse(bytes(memoryview(data))), Spelling())
        if not isinstance(state, cls):
            raise ValueError(f"the bytes are a {type(state).__name__}, not a {cls.__name__}")
        return state

    @classmethod
    def load(cls: type[S], path: str | os.PathLike[str]) -> S:
        """The state that `save` or `tallymark eval --save` wrote."""
        return cls.from_bytes(Path(path).read_bytes())

    def to_bytes(self) -> bytes:
        """The canonical bytes: equal for equal options and rows."""
        return self._native.serialize()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replaces the file atomically."""
        self._native.save(os.fsencode(path))

    @property
    def rows(self) -> int:
        """How many rows were accepted."""
        return self._native.rows()

    @property
    def rejected(self) -> dict[str, int]:
        """How many were not, by reason."""
        return self._native.rejected()

    @property
    def metrics(self) -> tuple[str, ...]:
        """The names of the chosen metrics."""
        return self._shape.metrics

    def compute(self) -> Report:
        """The metrics of the rows so far. Gives a RowsWarning if any rows were bad."""
        report = Report(self._native.compute())
        if bad := [f"{n} as {why}" for why, n in report.rejected.items() if why != "missing"]:
            hint = "; labels are 0 and 1 unless positive= is given"
            is_of_labels = report.task == "binary" and "unknown_label" in report.rejected
            message = f"rows were rejected: {', '.join(bad)}{hint * is_of_labels}"
            warnings.warn(message, RowsWarning, stacklevel=2)
        if report.overflow is not None:
            message = "some rows are in the overflow slice; max_slices raises the cap"
            warnings.warn(message, RowsWarning, stacklevel=2)
        positive = self._spelling.positive
        if positive is not None and any("no row is positive" in n for n in report.notes.values()):
            warnings.warn(f"no label is {positive!r}; check positive=", RowsWarning, stacklevel=2)
        return report

    def merge(self, other: State) -> None:
        """Adds the rows of `other`. Raises ValueError if the options differ."""
        if not isinstance(other, State):
            hint = "; see tallymark.from_bytes" * isinstance(other, bytes | bytearray)
            raise TypeError(f"only a state can be merged, not {type(other).__name__}{hint}")
        self._native.merge(other._native)

    def narrow(self: S, metrics: str | Iterable[str]) -> S:
        """The same rows with fewer metrics, as if only those had been chosen."""
        narrow: S = self._wrap(self._native.narrow(names_of(metrics, "metrics")), self._spelling)
        return narrow

    def empty(self: S) -> S:
        """A state with the same options and no rows."""
        return self._alike(self._native.empty())

    def copy(self: S) -> S:
        """An independent state with the same rows."""
        return self._alike(self._native.copy())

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
        facts = [f"{self.rows:,} rows", *(f"{n:,} {why}" for why, n in self.rejected.items())]
        return f"<{type(self).__name__}: {', '.join(facts + self._facts())}>"


def from_bytes(data: bytes | bytearray | memoryview) -> Any:
    """A state of whatever class the bytes are. `Binary.from_bytes` and the like insist on one."""
    return State.from_bytes(data)


def load(path: str | os.PathLike[str]) -> Any:
    """The same for a file."""
    return State.load(path)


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
        options = {
            "positive": self._spelling.positive,
            "classes": self._spelling.score_order or self._shape.classes or None,
            "score_kind": self._shape.score_kind,
            **self._shape.options,
        }
        parameters = inspect.signature(type(self)).parameters
        return [f"metrics: {shown}"] + [
            f"{name}={value!r}"
            for name, value in options.items()
            if name in parameters and value != parameters[name].default
        ]
