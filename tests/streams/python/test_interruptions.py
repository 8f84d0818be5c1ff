"""A signal or a fork in the middle of a long add finds a whole state."""

import contextlib
import os
import signal
import threading

import numpy as np
import pytest
import tallymark
from tallymark import Binary, LastRows, Multiclass, Regression, Sliced, Windowed

ROWS = 2_500_000
RANDOM = np.random.default_rng(1)
P = RANDOM.random(ROWS)
Y = RANDOM.random(ROWS) > P
KEYS = RANDOM.integers(0, 20, ROWS)
TIMES = 1_700_000_000 + np.arange(ROWS) // 1000 + RANDOM.integers(0, 100, ROWS)
LAYOUTS = {
    "plain": (Binary(), {}),
    "capped": (Sliced(Regression(), "k", max_slices=10), {"key": KEYS}),
    "closing": (Windowed(Regression(), "1m", lateness="10s"), {"time": TIMES}),
    "last": (LastRows(Regression(), 1000), {}),
}
any_layout = pytest.mark.parametrize("layout", LAYOUTS)


@contextlib.contextmanager
def signalled(state, handle):
    """Calls `handle` once, from a signal that comes while the engine is adding to the state."""
    native, calls = state._native, []

    class Spy:
        def __getattr__(self, name):
            return getattr(native, name)

        def add_columns(self, *columns):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.001)
            return native.add_columns(*columns)

    def handler(*_):
        calls.append(1)
        handle()

    before = signal.signal(signal.SIGVTALRM, handler)
    state._native = Spy()
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
        state._native = native
    assert calls == [1]


def started(layout):
    like, more = LAYOUTS[layout]
    state = like.empty()
    state.add(Y[:9], P[:9], **{name: column[:9] for name, column in more.items()})
    return state, more


@any_layout
def test_ctrl_c_leaves_the_state_as_it_was(layout):
    state, more = started(layout)
    before = state.copy()
    with (
        signalled(state, lambda: signal.raise_signal(signal.SIGINT)),
        pytest.raises(KeyboardInterrupt),
    ):
        state.add(Y, P, **more)
    assert state == before


@any_layout
def test_a_long_add_gives_the_bytes_of_short_ones(layout):
    state, more = started(layout)
    short, seen, rows = state.copy(), [], state.rows
    with signalled(state, lambda: seen.append(state.rows)):
        accepted = state.add(Y, P, **more)
    for at in range(0, ROWS, 50_000):
        part = slice(at, at + 50_000)
        accepted -= short.add(Y[part], P[part], **{name: c[part] for name, c in more.items()})
    assert (state, accepted, seen) == (short, 0, [rows])


def test_a_long_add_of_class_scores():
    state, short = Multiclass(classes=[True, False]), Multiclass(classes=[False, True])
    state.add(Y, np.column_stack([P, 1 - P]), P)
    for part in np.array_split(np.arange(ROWS), 5):
        short.add(Y[part], np.column_stack([1 - P[part], P[part]]), P[part])
    assert state == short


@pytest.mark.parametrize("layout", ["plain", "closing"])
def test_rows_that_another_thread_adds_meanwhile_are_kept(layout):
    state, more = started(layout)
    expected, row = state.copy(), {name: int(column[0]) for name, column in more.items()}

    def add_on_a_thread():
        thread = threading.Thread(target=lambda: state.add(1, 0.5, **row))
        thread.start()
        thread.join()

    with signalled(state, add_on_a_thread):
        state.add(Y, P, **more)
    expected.add(1, 0.5, **row)
    expected.add(Y, P, **more)
    assert state == expected


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_while_a_thread_adds_has_a_whole_state():
    state, stop, running = Regression(), threading.Event(), threading.Event()

    def keep_adding():
        while not stop.is_set():
            state.add(P, P + 0)
            running.set()

    thread = threading.Thread(target=keep_adding)
    thread.start()
    try:
        running.wait()
        for _ in range(10):
            if (child := os.fork()) == 0:
                is_whole = False
                try:
                    signal.alarm(60)  # ends a child that hangs
                    state.add(1, 1)
                    is_whole = tallymark.from_bytes(state.to_bytes()).rows % ROWS == 1
                finally:
                    os._exit(0 if is_whole else 1)
            assert os.waitpid(child, 0)[1] == 0
    finally:
        stop.set()
        thread.join()
