"""States of slices, of time windows and of the last rows."""

import dataclasses
import datetime as dt
import os
import threading
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from . import _engine, _times
from ._columns import text_of
from ._options import Keywords, names_of
from ._results import SliceKey, slice_key
from ._rows import add_rows
from ._state import Accumulator, State
from ._warnings import warn_of_rows

A = TypeVar("A", bound=Accumulator)
S = TypeVar("S", bound=State)

C = TypeVar("C", bound="_Container")

_ABSENT: Any = object()
_PLAIN_KEY = str | int | np.integer
_SUMS = threading.Lock()
os.register_at_fork(
    before=_SUMS.acquire, after_in_parent=_SUMS.release, after_in_child=_SUMS.release
)
_LAYOUT = Keywords(_engine.layout_options())


class _OfSum:
    """An attribute that a sum lacks until it is first used. __getattr__ would slow all others."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, state: "_Container | None", kind: type) -> Any:
        if state is None:
            return self
        state._finish_sum()
        return vars(state)[self._name]


class _Container(State):
    def _divide(self, like: State, **layout: Any) -> _engine.State:
        """A state without rows that has the options and slices of `like`, and this layout."""
        slices = {"by": like._shape.by, "max_slices": like._shape.max_slices}
        return like._native.with_layout(_LAYOUT.read(slices | layout))

    def add(
        self,
        truth: Any = _ABSENT,
        prediction: Any = _ABSENT,
        weight: Any = None,
        *,
        key: Any = _ABSENT,
        time: Any = _ABSENT,
        **columns: Any,
    ) -> int:
        """Adds rows as the accumulator's `add` does, and returns how many were accepted.

        Args:
            key: With slices, each row's slice, as one value or a column. With several names in
                `by`, it is a tuple of those, or a mapping or a frame that has them.
            time: With windows, one time or a column of them. A time is a datetime (in UTC unless
                it has a zone), ISO 8601 text, or a Unix number.
            columns: Any other column of the task. A paired task takes the second model's
                predictions as `versus`, and a state with `cluster=True` the ids as `cluster`.
        """
        # One row of ordinary values needs no NumPy, and takes less time than a Python call does.
        shape, add_row = self._shape, self._add_row
        if (key is _ABSENT) != (not shape.by):
            raise TypeError(f"this state {'needs' if shape.by else 'takes no'} key=")
        if (time is _ABSENT) != (not shape.window):
            raise TypeError(f"this state {'needs' if shape.window else 'takes no'} time=")
        if add_row is not None and not columns:
            parts = () if key is _ABSENT else key if type(key) is tuple else (key,)
            micros = None if time is _ABSENT else _times.of_plain(time, self._spelling.time_unit)
            if len(parts) == len(shape.by) and (micros is not None or time is _ABSENT):
                accepted = add_row(truth, prediction, weight, parts, micros)
                if accepted < 0 and all(isinstance(part, _PLAIN_KEY) for part in parts):
                    accepted = add_row(truth, prediction, weight, (*map(text_of, parts),), micros)
                if accepted >= 0:
                    return accepted
        columns |= shape.named(truth, prediction, _ABSENT)
        return add_rows(self._native, shape, self._spelling, columns, weight, key, time)

    def __add__(self: C, other: C) -> C:
        # Copying the total for each addend would make sum() quadratic. So addends wait in a chain,
        # and are merged when the total is first used, or once they have as many parts as it has.
        if not isinstance(other, State):
            return NotImplemented
        base, addends, parts = vars(self).get("_sum") or (self._native.copy(), None, 0)
        base.empty().merge(other._native.empty())  # raises if the options differ
        total = object.__new__(type(self))
        total._spelling, total._shape = self._spelling, self._shape
        parts += 1 + other._native.part_count()
        vars(total)["_sum"] = (base, (other._native.copy(), addends), parts)
        if parts > base.part_count():
            total._finish_sum()
        return total._inherit(self, other)

    def _finish_sum(self) -> None:
        with _SUMS:
            if "_sum" not in vars(self):
                return
            base, chain, _ = vars(self)["_sum"]
            addends = []
            while chain is not None:
                addend, chain = chain
                addends.append(addend)
            native = base.copy()
            for addend in reversed(addends):
                native.merge(addend)
            self._hold(native, self._spelling, self._shape)
            del vars(self)["_sum"]

    if not TYPE_CHECKING:
        _native, _add_row = _OfSum("_native"), _OfSum("_add_row")


class Sliced(_Container, Generic[A], kind="sliced"):
    """An accumulator for each slice of the rows, such as a model version or a region.

    A slice is named by text: 7 and 7.0 are "7", True is "true", and a null is "".
    """

    def __init__(self, like: A, by: str | Iterable[str], *, max_slices: int = 10000) -> None:
        """
        Args:
            like: An accumulator, such as `Binary()`. Each slice gets its options, but no rows.
            by: The name of each value in a key, such as "region" or ["model", "region"].
            max_slices: Rows of further slices go to the overflow. Which slices those are depends
                on the order of the rows.
        """
        if not isinstance(like, Accumulator):
            raise TypeError(f"like must be an accumulator, such as Binary(), not {like!r}")
        by = names_of(by, "by")
        if not by:
            raise ValueError("slices need at least one key")
        native = self._divide(like, by=by, max_slices=max_slices)
        self._hold(native, like._spelling)

    def total(self) -> A:
        """All rows, as one accumulator that was given them all."""
        total: A = self._wrap(self._native.total(), self._spelling)
        return total

    def slices(self) -> dict[SliceKey, A]:
        """A copy of each slice, by its value or, with several names, its tuple of values."""
        slices, overflow = self._native.slices()
        like: A = self._wrap(overflow, self._spelling)
        return {slice_key(key): like._alike(native) for key, native in slices.items()}

    def overflow(self) -> A:
        """The rows whose slices came after the cap of `max_slices` was reached."""
        overflow: A = self._wrap(self._native.slices()[1], self._spelling)
        return overflow

    def _facts(self) -> list[str]:
        return [self._shape.task, f"by {' and '.join(self._shape.by)}"]


class Window(NamedTuple):
    """The rows of [start, end)."""

    start: dt.datetime
    end: dt.datetime
    state: Any


class Windowed(_Container, Generic[S], kind="windowed"):
    """Tumbling or sliding windows in the rows' own time. The system's clock is never read."""

    def __init__(
        self,
        like: S,
        window: _times.Duration,
        *,
        step: _times.Duration | None = None,
        lateness: _times.Duration | None = None,
        time_unit: _times.TimeUnit = "s",
    ) -> None:
        """
        Args:
            like: An accumulator or a Sliced. Each window gets its options, and none of its rows.
            window: A timedelta, or text such as "1h" or "7d".
            step: The time between the ends of windows; unless given, the window.
            lateness: A window closes, and its memory is freed, once the latest time seen is this
                far past its end. Unless given, none closes and rows may come in any order.
            time_unit: The unit of times that are given as numbers.
        """
        if not isinstance(like, Accumulator | Sliced):
            raise TypeError(f"like must be an accumulator or a Sliced, not {like!r}")
        _times.check_unit(time_unit)
        if window is None:
            raise TypeError("window must be a timedelta or a text such as '1h', not None")
        native = self._divide(like, window=window, step=step, lateness=lateness)
        self._hold(native, dataclasses.replace(like._spelling, time_unit=time_unit))

    def total(self) -> S:
        """Every row there has been, in open windows or closed."""
        total: S = self._wrap(self._native.without_windows(), self._spelling)
        return total

    def windows(self) -> list[Window]:
        """The open windows that have rows, in order."""
        return self._windows(self._native.windows(None))

    def current(self) -> Window:
        """The window that ends with the step of the latest time seen."""
        return self._windows([self._native.current()])[0]

    def advance_to(self, time: Any) -> list[Window]:
        """Moves the clock on, and returns the windows that now close and have rows.

        `add` also closes windows, but does not return them. To see each one, call this first.
        """
        now = _times.as_watermark(time, self._spelling.time_unit, self._native)
        return self._windows(self._native.windows(now))

    def _repr_html_(self) -> str:
        try:
            return super()._repr_html_()
        except ValueError as error:  # it has too many windows to list
            warnings.warn(f"only the total is shown, since {error}", stacklevel=2)
            return self.total()._repr_html_()

    def _windows(self, found: list[tuple[int, int, _engine.State]]) -> list[Window]:
        shape = dataclasses.replace(self._shape, window=None)
        if found:
            warn_of_rows(*_engine.time_warnings(found[0][0], found[-1][0], self._hints()))
        return [
            Window(
                _times.to_datetime(start),
                _times.to_datetime(end),
                self._wrap(native, self._spelling, shape),
            )
            for start, end, native in found
        ]

    def _facts(self) -> list[str]:
        window = dt.timedelta(microseconds=self._shape.window or 0)
        return [self._shape.task, f"windows of {window}", *(f"by {key}" for key in self._shape.by)]


class LastRows(_Container, Generic[S], kind="last_rows"):
    """A window of exactly the last so many accepted rows. `compute` gives their metrics.

    It depends on the order of the rows, so it does not merge. The state from `current` does.
    """

    def __init__(self, like: S, size: int) -> None:
        """
        Args:
            like: An accumulator or a Sliced. The window gets its options, but no rows.
            size: How many rows the window holds once it is full.
        """
        if not isinstance(like, Accumulator | Sliced):
            raise TypeError(f"like must be an accumulator or a Sliced, not {like!r}")
        if not hasattr(size, "__index__"):
            raise TypeError(f"size must be an integer, not {size!r}")
        self._hold(self._divide(like, last=size), like._spelling)

    def current(self) -> S:
        """The rows in the window, as a state that was given only those."""
        current: S = self._wrap(self._native.without_windows(), self._spelling)
        return current

    def _facts(self) -> list[str]:
        return [
            self._shape.task,
            f"the last {self._shape.last:,}",
            *(f"by {key}" for key in self._shape.by),
        ]
