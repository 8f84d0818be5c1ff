"""Starts the tallymark command. It stands outside the package, so that NumPy is not imported."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    command = os.path.join(os.path.dirname(__file__), "tallymark", "bin", "tallymark")
    os.execv(command, ["tallymark", *sys.argv[1:]])
