"""What goes on behind a monitor: its thread, its hooks, forks, and the end of the process."""

import atexit
import collections
import multiprocessing.util
import os
import threading
from typing import Any

from . import _engine
from ._hooks import Hooks, log

_PAUSE = 0.2  # seconds

_open: set["Upkeep"] = set()


class Upkeep:
    """It does not refer to the Monitor, which can therefore be collected, and then closes it."""

    def __init__(self, native: _engine.Monitor, hooks: Hooks) -> None:
        self._native, self._hooks = native, hooks
        self.is_closed = self.is_abandoned = False
        self._start()
        _open.add(self)

    def _start(self) -> None:
        self._notices: collections.deque[Any] = collections.deque()
        self._turn = threading.RLock()
        self._is_in_hook = False
        self._stopped = threading.Event()
        threading.Thread(target=self._work, name="tallymark", daemon=True).start()

    def _work(self) -> None:
        failure = None
        while not self._stopped.wait(_PAUSE):
            try:
                self._native.tend()
                failure = None
            except (ValueError, OSError) as error:
                if failure != (failure := str(error)):
                    log.error("%s", error)
            self.run_hooks()

    def run_hooks(self, wait: bool = True) -> None:
        """They run in order and one at a time. Unless it waits, a busy thread is left the rest."""
        turn = self._turn
        if not turn.acquire(wait):
            return
        try:
            while not self._is_in_hook:
                self._notices.extend(self._native.notices())
                if not self._notices:
                    return
                self._is_in_hook = True
                try:
                    self._hooks.run(self._notices.popleft())
                finally:
                    self._is_in_hook = False
        finally:
            turn.release()

    def flush(self) -> None:
        try:
            self._native.flush()
        finally:
            self.run_hooks()

    def close(self) -> None:
        """If the flush fails, the monitor stays open and keeps its rows."""
        if self.is_closed:
            return
        took_rows, self._native.takes_rows = self._native.takes_rows, False
        try:
            self._native.check_for_warnings()
            self._native.flush()
        except BaseException:
            self._native.takes_rows = took_rows
            raise
        self._end()

    def _end(self) -> None:
        self.is_closed, self._native.takes_rows = True, False
        _open.discard(self)
        self._stopped.set()
        self._native.close()
        self.run_hooks()

    def abandon(self) -> None:
        """Closes it where there is no caller to raise an error to."""
        self.is_abandoned = True
        try:
            self.close()
        except OSError as error:
            log.error("rows may be lost, since the monitor has ended: %s", error)
            self._end()

    def resume_in_child(self) -> None:
        # Only a child that adds rows should close the windows of its copy.
        self._native.is_live = False
        self._start()


def _abandon_all() -> None:
    for upkeep in list(_open):
        upkeep.abandon()


def _resume_all() -> None:
    for upkeep in list(_open):
        upkeep.resume_in_child()


def _flush_all() -> None:
    for upkeep in list(_open):
        try:
            upkeep.flush()
        except OSError as error:
            log.error("rows may be lost, since the process is ending: %s", error)


def _flush_at_end_of_child(_: object = None) -> None:
    """A child of multiprocessing skips atexit, and forgets its parent's finalizers."""
    if multiprocessing.parent_process() is not None:
        multiprocessing.util.Finalize(None, _flush_all, exitpriority=0)


atexit.register(_abandon_all)
os.register_at_fork(after_in_child=_resume_all)
multiprocessing.util.register_after_fork(_flush_all, _flush_at_end_of_child)
_flush_at_end_of_child()
