"""Calls the user's hooks with what a monitor has found."""

import datetime as dt
import inspect
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import _engine
from ._results import Report, SliceKey, slice_key
from ._times import to_datetime

log = logging.getLogger("tallymark")


@dataclass(frozen=True)
class Alert:
    """A rule that a window, or one slice of it, has met.

    Attributes:
        message: All of the rest in one line, which `str` gives too.
        metric, value: The figure that the rule names first.
        baseline: What that figure was compared with, if that is a saved state or another window.
        scope: "total", "slice" or "overflow". Only a slice has a `key`.
        start, end: The window's times, unless it is of the last rows.
    """

    message: str
    rule: str
    metric: str
    value: float
    baseline: float | None
    rows: int
    scope: str
    key: SliceKey | None
    start: dt.datetime | None
    end: dt.datetime | None

    def __str__(self) -> str:
        return self.message


def _alert_of(fields: tuple[Any, ...]) -> Alert:
    *head, key, period = fields
    times = map(to_datetime, period) if period else (None, None)
    values: list[Any] = [*head, slice_key(key) if key else None, *times]
    return Alert(*values)


def _prepared(hook: Callable[[Any], Any] | None, name: str) -> Callable[[Any], Any] | None:
    """A coroutine function becomes a function that starts it on the loop that is running now."""
    if hook is not None and not callable(hook):
        raise TypeError(f"{name} must be a function, not a {type(hook).__name__}")
    if not inspect.iscoroutinefunction(hook):
        return hook
    import asyncio

    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        raise TypeError(
            f"an async {name} needs an event loop, so make the monitor in a coroutine, such as "
            "the app's lifespan, or pass a plain function"
        ) from None

    async def run(notice: Any) -> None:
        try:
            await hook(notice)
        except Exception:
            log.exception("%s failed on %s", name, notice)

    return lambda notice: asyncio.run_coroutine_threadsafe(run(notice), loop)


class Hooks:
    def __init__(
        self, on_alert: Callable[[Alert], Any] | None, on_window: Callable[[Report], Any] | None
    ) -> None:
        self._on_alert = _prepared(on_alert, "on_alert")
        self._on_window = _prepared(on_window, "on_window")
        self.wants_windows = on_window is not None

    def run(self, notice: str | _engine.Result | tuple[Any, ...]) -> None:
        if isinstance(notice, str):
            log.warning("%s", notice)
        elif isinstance(notice, tuple):
            self._call(self._on_alert, "on_alert", _alert_of(notice))
        else:
            self._call(self._on_window, "on_window", Report(notice))

    @staticmethod
    def _call(hook: Callable[[Any], Any] | None, name: str, notice: Alert | Report) -> None:
        if hook is None:
            log.warning("alert: %s", notice)
            return
        try:
            if inspect.iscoroutine(outcome := hook(notice)):
                outcome.close()
                raise TypeError(f"{name} returned a coroutine; pass the async function itself")
        except Exception:
            log.exception("%s failed on %s", name, notice)
