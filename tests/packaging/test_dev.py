"""What ./dev does with the versions that apt offers, against stand-ins for apt's programs."""

import os
import subprocess
from pathlib import Path

import pytest

DEV = Path(__file__).resolve().parents[2] / "dev"


@pytest.fixture
def packages(tmp_path):
    """Runs `./dev packages` with nothing installed. Gives the result and apt-get's commands."""

    def run(highway, has_lists=True, **variables):
        log = tmp_path / "log"
        log.write_text("")
        policy = f"libhwy-dev:\n  Installed: (none)\n  Candidate: {highway}"
        programs = {
            "apt-cache": f"if {str(has_lists).lower()} || [ -s {log} ]; then echo '{policy}'; fi",
            "apt-get": f"echo $1 >>{log}",
            "dpkg-query": "false",
            "sudo": '"$@"',
        }
        for name, script in programs.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        variables["PATH"] = f"{tmp_path}:{os.environ['PATH']}"
        result = subprocess.run([DEV, "packages"], env=variables, capture_output=True, text=True)
        return result, log.read_text().split()

    return run


@pytest.mark.parametrize(("has_lists", "commands"), [(True, []), (False, ["update"])])
def test_old_packages_are_refused_before_any_is_installed(packages, has_lists, commands):
    result, ran = packages("0.16.0-1", has_lists)
    assert (result.returncode, ran) == (1, commands)
    assert "libhwy-dev is 0.16.0-1, and 1.0 or later is needed" in result.stderr
    assert "environment.yml" in result.stderr


def test_new_enough_packages_are_installed(packages):
    result, ran = packages("1.0.3-3")
    assert (result.returncode, ran) == (0, ["update", "install"])


def test_apt_can_be_left_out(packages):
    result, ran = packages("0.16.0-1", TALLYMARK_NO_APT="1")
    assert (result.returncode, ran) == (0, [])
