"""Watches a model in a service."""

from __future__ import annotations

import dataclasses
import functools
import weakref
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, NoReturn, TypeVar

import numpy as np

from . import _engine, _times
from ._columns import Array, Texts, as_texts
from ._engine import ColumnType
from ._history import History, Moment, MonitorWindow, Zone, history_of, span_of, window_of
from ._hooks import Alert, Hooks
from ._options import Keywords
from ._queries import without_absent_query
from ._results import JoinCounts, Report, join_counts_of
from ._rows import read_batches, read_items, truth_of
from ._shape import Shape, Spelling
from ._state import Accumulator, State
from ._times import of_plain
from ._upkeep import Upkeep
from ._warnings import warn_of_rows

M = TypeVar("M", bound="Monitor")

_ABSENT: Any = object()
_NO_KEY: Any = ()
_ONE_LABEL = (str, int, np.integer, np.bool_)
_KEYWORDS = Keywords([*_engine.monitor_options(), *_engine.store_options()])


class StoreStatus(NamedTuple):
    """How a monitor's rows are getting to its store.

    Attributes:
        error: Why the latest attempt to send or to read failed, or None.
        held: The rows, predictions and labels that this process has yet to send.
        dropped: Those that found no room, past `max_held`.
    """

    error: str | None
    held: int
    dropped: int


def url_of(store: object) -> str:
    """No error shows the URL, which may have a password."""
    if not isinstance(store, str):
        raise TypeError(f"store must be a URL such as 'sqlite:///quality.db', not {type(store)}")
    if store.encode(errors="replace").decode() != store:
        raise ValueError("store is not valid Unicode; write other bytes as %XX")
    return store


class Monitor:
    """Watches a model in production: windows, slices, labels that come later, and alerts.

    With a `store`, all processes that use the same `name` make one exact result. Threads may share
    a monitor, and a process may fork after making it. The calls that add never wait for the
    database; all others may. docs/monitor/python.md is the guide.
    """

    def __init__(
        self,
        like: Accumulator,
        *,
        on_alert: Callable[[Alert], Any] | None = None,
        on_window: Callable[[Report], Any] | None = None,
        time_unit: _times.TimeUnit = "s",
        **options: Any,
    ) -> None:
        """Each window and slice gets the options of `like`, such as `Binary()`, but not its rows.

        `on_alert` gets each Alert, which is otherwise logged, and `on_window` gets the Report of
        each window that closes. `time_unit` is that of times which are given as numbers.
        """
        if not isinstance(like, Accumulator):
            raise TypeError(f"like must be an accumulator, such as Binary(), not {type(like)}")
        _times.check_unit(time_unit)
        spelling = dataclasses.replace(like._spelling, time_unit=time_unit)
        if options.get("store") is not None:
            options["store"] = url_of(options["store"])
        else:
            options.pop("name", None)  # so that the store can be optional
        if (default := options.pop("default_label", None)) is not None:
            default = truth_of(default, like._native, like._shape, spelling)
        hooks = Hooks(on_alert, on_window)
        native = _engine.create_monitor(
            like._native,
            _KEYWORDS.read(options),
            default,
            hooks.wants_windows,
            spelling.score_order or (),
            (_times.NANOSECONDS[time_unit], spelling.positive),
        )
        self._hold(native, hooks, spelling, joins=options.get("wait") is not None)

    def _hold(self, native: _engine.Monitor, hooks: Hooks, spelling: Spelling, joins: bool) -> None:
        self._native, self._spelling, self._joins = native, spelling, joins
        self._location = native.location()
        self._blank = native.blank()
        self._shape = Shape(**self._blank.shape())
        self._unit = spelling.time_unit
        self._plain_label = _plain_labels(self._blank, self._shape, spelling)
        self._has_named_predictions = (
            spelling.positive is not None and self._shape.columns[1][1] is ColumnType.LABEL
        )
        self._upkeep = Upkeep(native, hooks)
        weakref.finalize(self, self._upkeep.abandon).atexit = False

    # Each of these three first tries the engine's direct path, for one row of ordinary values.

    def add(
        self,
        truth: Any = _ABSENT,
        prediction: Any = _ABSENT,
        weight: Any = None,
        *,
        key: Any = _NO_KEY,
        time: Any = None,
        **columns: Any,
    ) -> int:
        """Adds one row or columns, as a Windowed does, and returns how many were accepted.

        Without `time`, the rows get the present one. With `query`, a query that an earlier call
        has added, or whose rows disagree, is counted as malformed and gives a RowsWarning.
        """
        micros = None if time is None else of_plain(time, self._unit)
        if (micros is not None or time is None) and not columns and truth is not _ABSENT:
            label, called = truth, prediction
            if self._plain_label is not None:
                label = self._plain_label(truth)
                called = self._plain_label(called) if self._has_named_predictions else called
            if (outcome := self._native.add_row(label, called, weight, key, micros)) >= 0:
                return outcome if outcome < 2 else self._after_adding(outcome - 2)
        columns = without_absent_query(columns) | self._shape.named(truth, prediction, _ABSENT)
        self._shape.check_columns(columns)
        return self._add(self._native.add_rows, columns, weight, key, time)

    def add_prediction(
        self,
        id: Any,
        prediction: Any = _ABSENT,
        weight: Any = None,
        *,
        key: Any = _NO_KEY,
        time: Any = None,
        **columns: Any,
    ) -> int:
        """Adds one prediction or columns of them, to wait for the labels with the same ids.

        The row belongs to the slice and the time of its prediction. Ids are compared as text, and
        101, 101.0 and "101" are one id. It returns how many were accepted.
        """
        micros = None if time is None else of_plain(time, self._unit)
        if (micros is not None or time is None) and not columns:
            called = prediction
            if self._has_named_predictions and self._plain_label is not None:
                called = self._plain_label(prediction)
            if (outcome := self._native.add_prediction(id, called, weight, key, micros)) >= 0:
                return outcome if outcome < 2 else self._after_adding(outcome - 2)
        if "truth" in columns:
            raise TypeError("add_prediction takes no truth=; a whole row goes to add")
        if "query" in columns:
            raise TypeError("add_prediction takes no query=; give each id its scores as one list")
        columns |= {} if prediction is _ABSENT else {"prediction": prediction}
        self._shape.check_columns(columns | {"truth": None})
        return self._add(self._native.add_predictions, columns, weight, key, time, id)

    def add_label(self, id: Any, truth: Any, *, time: Any = None, replace: bool = False) -> int:
        """Adds one label or columns of them, and returns how many were accepted.

        A label may come before or after its prediction, within `wait`. The first label of an id
        counts, unless a later one has `replace=True`, which needs a store.
        """
        if replace and self._location is None:
            raise ValueError("replace=True needs store=, which keeps rows so they can be corrected")
        micros = None if time is None else of_plain(time, self._unit)
        if micros is not None or time is None:
            label = truth if self._plain_label is None else self._plain_label(truth)
            if (outcome := self._native.add_label(id, label, micros, bool(replace))) >= 0:
                return outcome if outcome < 2 else self._after_adding(outcome - 2)
        return self._add(
            lambda batch: self._native.add_labels(batch, bool(replace)),
            {"truth": truth},
            None,
            _ABSENT,
            time,
            id,
        )

    def _add(
        self,
        add: Callable[[_engine.Batch], int],
        columns: dict[str, Any],
        weight: Any,
        key: Any,
        time: Any,
        id: Any = _ABSENT,
    ) -> int:
        """The path for any values. Labels have no key."""
        shape = self._shape
        if id is not _ABSENT and not self._joins:
            raise ValueError("to join predictions and labels, make the monitor with wait=")
        if key is _ABSENT:
            shape = dataclasses.replace(shape, by=())
        elif (key is _NO_KEY) if shape.by else (key is not _NO_KEY and key is not None):
            raise TypeError(f"this monitor {'needs' if shape.by else 'takes no'} key=")
        if time is None:
            shape = dataclasses.replace(shape, window=None)
        ids = None if id is _ABSENT else as_texts(id, "id")
        given = (self._blank, shape, self._spelling, columns, weight, key, time)
        if "query" in columns:
            batch, queries = read_items(*given)
            batches = iter([batch])
            add = functools.partial(self._add_items, queries)
        else:
            batches = read_batches(*given, ids)
        if self._native.takes_rows:
            return self._after_adding(sum(map(add, batches)))
        if self._upkeep.is_abandoned:  # a daemon thread has outlived the program
            return 0
        raise ValueError("the monitor is closed, or is from read_monitor, and so takes no rows")

    def _add_items(self, queries: Array | Texts, batch: _engine.Batch) -> int:
        accepted, fault = _engine.add_items_to_monitor(self._native, batch, queries)
        warn_of_rows(fault and f"{fault}; such queries are counted as malformed")
        return accepted

    def _after_adding(self, accepted: int) -> int:
        if self._location is None:
            self._upkeep.run_hooks(wait=False)
        return accepted

    def flush(self) -> None:
        """Returns once the store, or the checkpoint, has this process's rows and hooks have run.

        Otherwise it raises StoreError. The monitor then still holds the rows, and keeps trying.
        """
        self._upkeep.flush()

    def advance_to(self, time: Any) -> None:
        """Moves the watermark on, so that windows close in a replay of rows with times."""
        self._native.advance_to(_times.as_watermark(time, self._unit, self._blank))
        self._upkeep.run_hooks()

    def finish(self) -> None:
        """For the end of a stream: gives the hooks the open windows, as if they had closed."""
        self._native.finish()
        self._upkeep.run_hooks()

    def current(self) -> MonitorWindow:
        """The window of the latest time seen, or of the present once rows have come without times.

        With `last`, it has the last rows and no times. Like every read, it covers the rows of all
        writers, and raises StoreError while the store is down.
        """
        return window_of(self._native.current(), self._spelling)

    def total(self) -> Any:
        """Every row there has been: a Sliced if there is `by`, and otherwise an accumulator."""
        return State._wrap(self._native.total(), self._spelling)

    def history(
        self,
        start: Moment = None,
        end: Moment = None,
        *,
        window: _times.Duration | None = None,
        tz: Zone = None,
        by: str | Iterable[str] | None = None,
    ) -> History:
        """The windows of [start, end) that have rows. Without a store, only open ones are kept.

        Args:
            start, end: Datetimes, dates or text. Without a zone they are in `tz`. They widen to
                whole panes, and the result's `start` and `end` are those that were read.
            window: Such as "1h", "1d", "1w" or "1mo"; unless given, the monitor's own.
            tz: The time zone of the windows, as a name or a ZoneInfo; unless given, UTC.
            by: The names of the slices to keep, which may be none; unless given, all.
        """
        found = self._native.history(span_of(start, end, window, tz, by))
        return history_of(found, self._spelling, tz)

    def join_counts(self) -> JoinCounts | None:
        """What became of every prediction and label. It is None without `wait`."""
        counts = self._native.join_counts()
        return None if counts is None else join_counts_of(counts)

    def store_status(self) -> StoreStatus | None:
        """It never waits for the database. It is None without a store, and once closed."""
        status = self._native.store_status()
        return None if status is None else StoreStatus(*status)

    def close(self) -> None:
        """Flushes, and then takes no more rows. If the flush fails, the monitor stays open."""
        self._upkeep.close()

    def __enter__(self: M) -> M:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Monitor cannot be pickled or copied; make one in each process with the same store= "
            "and name=, or pickle its total()"
        )

    def __repr__(self) -> str:
        place = "in memory" if self._location is None else "{1!r} in {0}".format(*self._location)
        facts = [self._shape.task, *(f"by {key}" for key in self._shape.by), place]
        return f"<Monitor: {', '.join(facts + ['closed'] * self._upkeep.is_closed)}>"


_KEYWORDS.describe(Monitor.__init__)


def _plain_labels(
    blank: _engine.State, shape: Shape, spelling: Spelling
) -> Callable[[object], object] | None:
    """With `positive`, a quick way from one label to its number. It gives None for a column."""
    if spelling.positive is None:
        return None
    known = functools.lru_cache(1024, typed=True)(
        lambda label: truth_of(label, blank, shape, spelling)
    )
    return lambda label: known(label) if isinstance(label, _ONE_LABEL) else None
