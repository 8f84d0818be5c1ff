"""States of slices and of time windows."""

import dataclasses
import datetime as dt
from collections.abc import Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from . import _engine, _times
from ._results import SliceKey, slice_key
from ._rows import add_rows
from ._state import Accumulator, State, count_of, names_of

A = TypeVar("A", bound=Accumulator)
S = TypeVar("S", bound=State)

_ABSENT: Any = object()


class _Container(State):
    def add(
        self,
        truth: Any,
        prediction: Any,
        weight: Any = None,
        *,
        key: Any = _ABSENT,
        time: Any = _ABSENT,
        versus: Any = _ABSENT,
    ) -> int:
        """Adds rows as the accumulator's `add` does, and returns how many were accepted.

        Args:
            key: With slices, a value or a column. With several names, a tuple of those, or a
                mapping or frame that has them.
            time: With windows, one time or a column: datetimes (UTC unless they have a zone),
                ISO 8601 text, or Unix numbers.
            versus: For a paired accumulator, the second model's predictions.
        """
        shape = self._shape
        for name, given, needed in [
            ("key", key, bool(shape.by)),
            ("time", time, shape.window is not None),
            ("versus", versus, shape.paired),
        ]:
            if (given is not _ABSENT) != needed:
                raise TypeError(f"this state {'needs' if needed else 'takes no'} {name}=")
        return add_rows(
            self._native, shape, self._spelling, truth, prediction, weight, versus, key, time
        )


class Sliced(_Container, Generic[A], kind="sliced"):
    """An accumulator for each slice of the rows, such as a model version or a region.

    Slices are known by text: 7 and 7.0 are "7", True is "true", and a null is "".
    """

    def __init__(self, like: A, by: str | Iterable[str], *, max_slices: int = 10000) -> None:
        """
        Args:
            like: Each slice gets its options, and none of its rows.
            by: What each value of a key stands for.
            max_slices: Rows of further slices go to the overflow. Which slices those are depends
                on the order of the rows.
        """
        if not isinstance(like, Accumulator):
            raise TypeError(f"like must be an accumulator, such as Binary(), not {like!r}")
        native = like._native.sliced(names_of(by, "by"), count_of(max_slices, "max_slices"))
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
        """The rows past `max_slices`."""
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
            time_unit: Of times that are numbers.
        """
        if not isinstance(like, Accumulator | Sliced):
            raise TypeError(f"like must be an accumulator or a Sliced, not {like!r}")
        if time_unit not in _times.NANOSECONDS:
            raise ValueError(f"time_unit must be 's', 'ms', 'us' or 'ns', not {time_unit!r}")
        native = like._native.windowed(
            _times.duration(window, "window"),
            _times.duration(window if step is None else step, "step"),
            None if lateness is None else _times.duration(lateness, "lateness"),
        )
        self._hold(native, dataclasses.replace(like._spelling, time_unit=time_unit))

    def total(self) -> S:
        """Every row there has been, in open windows or closed."""
        total: S = self._wrap(self._native.total(), self._spelling)
        return total

    def windows(self) -> list[Window]:
        """The open windows that have rows, in order."""
        return self._windows(self._native.windows(None))

    def current(self) -> Window:
        """The window that ends with the step of the latest time seen."""
        return self._windows([self._native.current()])[0]

    def advance_to(self, time: Any) -> list[Window]:
        """Moves the clock on, and returns the windows that now close and have rows.

        `add` closes windows too, unannounced. To see each one, call this before it.
        """
        now = _times.as_times(time, self._spelling.time_unit)
        if now.ndim > 0 or now == _times.NO_TIME:
            raise ValueError(f"advance_to takes one time, not {time!r}")
        return self._windows(self._native.windows(int(now)))

    def _windows(self, found: list[tuple[int, int, _engine.State]]) -> list[Window]:
        shape = dataclasses.replace(self._shape, window=None)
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
