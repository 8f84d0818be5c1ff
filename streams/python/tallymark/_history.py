"""A monitor's windows, and rolling rows up by hour, day, week or month."""

from __future__ import annotations

import contextlib
import datetime as dt
import zoneinfo
from collections.abc import Iterable
from typing import Any, TypeAlias

from . import _engine
from ._columns import text_of
from ._containers import Window
from ._options import duration_text, names_of
from ._results import PAGE, Report
from ._shape import Spelling
from ._state import State
from ._times import Duration, to_datetime

Moment: TypeAlias = dt.datetime | dt.date | str | float | None
Zone: TypeAlias = str | dt.tzinfo | None


class LabelCoverage:
    """How far the labels of a window, or of a whole span, have come.

    Attributes:
        predictions, labeled: How many predictions it has, and how many of them have met a label.
        label_coverage: The second over the first. All three are None without `wait`.
        provisional: Whether labels may still come. The first are seldom a fair sample.
    """

    predictions: int | None = None
    labeled: int | None = None
    label_coverage: float | None = None
    provisional: bool = False

    def _set_coverage(self, labels: tuple[int, int, float | None, bool] | None) -> None:
        if labels is not None:
            self.predictions, self.labeled, self.label_coverage, self.provisional = labels


class MonitorWindow(Window, LabelCoverage):
    """The rows of [start, end), with their `label_coverage`, and whether they are `provisional`."""

    def __repr__(self) -> str:
        labels = f", label_coverage={self.label_coverage}, provisional={self.provisional}"
        return f"{super().__repr__()[:-1]}{labels * (self.predictions is not None)})"


class History(list[MonitorWindow], LabelCoverage):
    """The windows that have rows, in order. `total` is the state of the whole span.

    `start` and `end` are the span that was read, or None where it is open. An end that was asked
    for within a stored pane has moved outwards, to take in all of that.

    Its methods describe the span as it was read, whatever is done to the list.
    """

    total: Any
    start: dt.datetime | None = None
    end: dt.datetime | None = None
    _native: _engine.History | None = None

    def compute(self) -> Report:
        """The whole span, its slices and its windows, as `tallymark history` prints them."""
        return Report(self._found().compute())

    def to_html(self, **options: Any) -> str:
        """One HTML page with the metrics over time, as `tallymark report` writes it."""
        return self._found().to_html(PAGE.read(options))

    def state(self) -> Any:
        """What `tallymark history --save` saves.

        It is a Windowed if the windows are of one length and count from 1970 in UTC, and is
        otherwise the total.
        """
        return State._wrap(self._found().state(), self.total._spelling)

    def _found(self) -> _engine.History:
        if self._native is None:
            raise ValueError("a history that was pickled or copied keeps only its states")
        return self._native

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_native": None}


PAGE.describe(History.to_html)


def _local(microseconds: int, tz: Zone) -> dt.datetime:
    """It has a fixed offset, since two times in one ZoneInfo subtract as wall clocks do."""
    time = to_datetime(microseconds)
    with contextlib.suppress(KeyError, ValueError, OverflowError):  # it then stays in UTC
        time = time.astimezone(zoneinfo.ZoneInfo(tz) if isinstance(tz, str) else tz or time.tzinfo)
    return time.replace(tzinfo=dt.timezone(time.utcoffset() or dt.timedelta()))


def window_of(found: _engine._Window, spelling: Spelling, tz: Zone = None) -> MonitorWindow:
    period, native, labels = found
    ends: list[Any] = [_local(end, tz) for end in period] if period else [None, None]
    window = MonitorWindow(ends[0], ends[1], State._wrap(native, spelling))
    window._set_coverage(labels)
    return window


def history_of(found: _engine._History, spelling: Spelling, tz: Zone) -> History:
    (_, total, labels), windows, native = found
    history = History(window_of(window, spelling, tz) for window in windows)
    history.total, history._native = State._wrap(total, spelling), native
    history.start, history.end = (None if end is None else _local(end, tz) for end in native.span())
    history._set_coverage(labels)
    return history


def _moment_text(moment: Moment) -> str | None:
    if isinstance(moment, dt.date):
        return moment.isoformat()
    return None if moment is None else text_of(moment)


def span_of(
    start: Moment, end: Moment, window: Duration | None, tz: Zone, by: str | Iterable[str] | None
) -> _engine._Span:
    return (
        _moment_text(start),
        _moment_text(end),
        None if window is None else duration_text(window, "window"),
        None if tz is None else str(tz),
        None if by is None else names_of(by, "by"),
    )


def roll_up(
    state: State,
    start: Moment = None,
    end: Moment = None,
    *,
    window: Duration | None = None,
    tz: Zone = None,
    by: str | Iterable[str] | None = None,
) -> History:
    """What `Monitor.history` gives, from a state. Only `by` applies to one without windows."""
    if not isinstance(state, State):
        raise TypeError(f"only a state can be rolled up, not {type(state).__name__}")
    found = _engine.roll_up(state._native, span_of(start, end, window, tz, by))
    return history_of(found, state._spelling, tz)
