"""Tests of installing, in new environments outside the checkout. `./dev full` runs them."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Environment:
    def __init__(self, folder):
        self.folder = folder
        subprocess.check_call([sys.executable, "-m", "venv", folder])

    def run(self, program, *arguments, **options):
        """Runs one of its programs, by default with no environment variables."""
        command = [self.folder / "bin" / program, *arguments]
        return subprocess.check_output(command, cwd=self.folder, text=True, **{"env": {}} | options)

    def install(self, *arguments):
        self.run("pip", "install", "--no-compile", *arguments, env=None)

    @property
    def package(self):
        return next(self.folder.glob("lib/*/site-packages/tallymark"))


@pytest.fixture
def environment(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return Environment(tmp_path / "env")


@pytest.fixture(scope="session")
def wheel():
    wheels = list(ROOT.glob("dist/*.whl"))
    assert len(wheels) == 1, "run ./dev wheel first"
    return wheels[0]
