"""Uses a store without a monitor of one's own."""

from collections.abc import Callable, Iterable
from typing import Any

from . import _engine
from ._columns import checked, text_of
from ._hooks import Alert, Hooks
from ._monitor import Monitor, url_of
from ._options import Keywords, names_of
from ._results import Report
from ._shape import Spelling
from ._state import State

_KEYWORDS = Keywords(_engine.store_options())


def read_monitor(
    store: str,
    name: str,
    *,
    alerts: str | Iterable[str] | None = None,
    on_alert: Callable[[Alert], Any] | None = None,
    on_window: Callable[[Report], Any] | None = None,
) -> Monitor:
    """A monitor that the store already has, with the options that it has there. It takes no rows.

    Its hooks get the windows that close from now on.
    """
    hooks = Hooks(on_alert, on_window)
    rules = names_of(alerts, "alerts")
    native = _engine.read_monitor(url_of(store), checked(str(name)), rules, hooks.wants_windows)
    monitor = object.__new__(Monitor)
    monitor._hold(native, hooks, Spelling(), joins=True)
    return monitor


def monitor_names(store: str) -> list[str]:
    """The names of a store's monitors, in order."""
    return _engine.monitor_names(url_of(store))


def add_to_store(
    state: State, store: str, name: str, *, source: object = None, **options: Any
) -> None:
    """Adds the rows of a batch job, which are a Windowed state, in one transaction.

    With a `source`, such as a date, they replace the rows that were last given with that source.
    """
    if not isinstance(state, State):
        raise TypeError(f"state must be a Windowed, not {type(state)}")
    read = _KEYWORDS.read({"store": url_of(store), "name": name, **options})
    _engine.add_to_store(state._native, read, None if source is None else text_of(source))


_KEYWORDS.describe(add_to_store)
