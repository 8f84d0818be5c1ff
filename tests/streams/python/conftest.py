import json
import os
import subprocess
from pathlib import Path

import pytest
from postgres import Postgres

ROOT = Path(__file__).resolve().parents[3]
COMMAND = Path(os.environ.get("TALLYMARK_BUILD", ROOT / "build")) / "tallymark"


@pytest.fixture
def run(tmp_path):
    """Runs the command in the test's folder, with a pandas frame as its input."""

    def run(*args, frame=None):
        done = subprocess.run(
            [COMMAND, *args, "--format", "json"],
            input=frame.to_csv(index=False) if frame is not None else "",
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        return json.loads(done.stdout)

    return run


@pytest.fixture
def single_pass(run, tmp_path):
    """The bytes that the command saves for a frame."""

    def single_pass(frame, flags):
        run("eval", "-", *flags.split(), "--skip-bad", "--save", "single", frame=frame)
        return (tmp_path / "single").read_bytes()

    return single_pass


@pytest.fixture(scope="session")
def postgres():
    with Postgres("fsync=off") as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, tmp_path):
    """The URL of an empty store."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/quality.db"
    return request.getfixturevalue("postgres").new_database()
