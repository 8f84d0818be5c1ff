"""A Monitor across forks, and at the end of a process."""

import subprocess
import sys
import textwrap

import pytest
import tallymark

START = """
import multiprocessing, os, signal, sys, threading, tallymark
monitor = tallymark.Monitor(
    tallymark.Regression(), window="1h", wait="1h", store=sys.argv[1] or None, name="m"
)
"""


def run(script, store, status=0):
    done = subprocess.run(
        [sys.executable, "-W", "ignore", "-c", START + textwrap.dedent(script), store],
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert (done.returncode, done.stderr) == (status, "")
    return done.stdout


def stored_rows(store):
    with tallymark.read_monitor(store, "m") as reader:
        return reader.total().rows


def test_each_row_counts_once_after_a_fork_and_none_needs_a_flush(store):
    script = """
        monitor.add(1, 2)
        monitor.add_prediction([0, 1, 2], [5, 5, 5])
        for child in range(3):
            if os.fork() == 0:
                monitor.add_label(child, 4)
                sys.exit()
        for child in range(3):
            assert os.wait()[1] == 0
        worker = multiprocessing.get_context("fork").Process(target=monitor.add, args=(1, 2))
        worker.start()
        worker.join()
        monitor.add(1, 2)
    """
    run(script, store)
    assert stored_rows(store) == 6


def test_what_was_flushed_survives_a_kill(store):
    run("monitor.add(1, 2); monitor.flush(); os.kill(os.getpid(), signal.SIGKILL)", store, -9)
    assert stored_rows(store) == 1


def test_a_monitor_that_is_dropped_sends_its_rows(store):
    run("monitor.add(1, 2); del monitor; os._exit(0)", store)
    assert stored_rows(store) == 1


@pytest.mark.parametrize("has_store", [False, True])
def test_a_process_forks_and_ends_while_threads_use_the_monitor(tmp_path, has_store):
    script = """
        def work(call):
            while True:
                call()

        for call in lambda: monitor.add([1] * 9, [2] * 9), monitor.current, monitor.flush:
            threading.Thread(target=work, args=(call,), daemon=True).start()
        for _ in range(5):
            if os.fork() == 0:
                os._exit(0 if monitor.add(1, 2) and monitor.total().rows else 1)
            assert os.wait()[1] == 0
    """
    run(script, f"sqlite:///{tmp_path}/quality.db" if has_store else "")
