"""Starts the tallymark command. It stands outside the package, so that NumPy is not imported.

The command runs this file in turn, as a script, to have a Parquet file written out as text.
"""

import os
import signal
import sys
from importlib.util import find_spec


def main() -> None:
    # Python ignores these, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.environ["TALLYMARK_PARQUET_CONVERTER"] = f"{sys.executable}\n{os.path.abspath(__file__)}"
    command = os.path.join(os.path.dirname(__file__), "tallymark", "bin", "tallymark")
    os.execv(command, ["tallymark", *sys.argv[1:]])


if __name__ == "__main__":
    if find_spec("pyarrow") is None:
        sys.exit("reading Parquet needs pyarrow; get it with pip install 'tallymark[arrow]'")
    from tallymark._parquet_text import convert

    convert(sys.argv[1], sys.argv[2:])
