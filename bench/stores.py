"""Runs store_bench on SQLite, and on a PostgreSQL of its own. The argument is the build folder."""

import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from postgres import Postgres


def measure(title: str, url: str) -> None:
    print(f"\n{title}\n", flush=True)
    subprocess.run([Path(sys.argv[1], "bench/store_bench"), url], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure("SQLite", f"sqlite:///{folder}/bench.db")
    with Postgres("shared_buffers=1GB", "max_wal_size=8GB") as server:
        measure("PostgreSQL", server.url)
