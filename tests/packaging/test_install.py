"""Each way of installing, into a new environment outside the checkout. `./dev full` runs it."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
# The two builds of the checkout share their objects.
SHARED_BUILD = f"--config-settings=build-dir={ROOT / 'build-wheel'}"

USE = """
import tallymark
state = tallymark.Regression()
state.add([3, 1], [2, 4])
state.save("python.state")
print(state.compute()["mae"])
"""


@pytest.mark.parametrize("way", ["checkout", "wheel", "git"])
def test_installs(way, tmp_path, monkeypatch):
    def run(*command, **options):
        return subprocess.check_output(command, cwd=tmp_path, text=True, **options)

    monkeypatch.delenv("PYTHONPATH", raising=False)
    run(sys.executable, "-m", "venv", "env")
    pip, python, command = (tmp_path / "env/bin" / name for name in ("pip", "python", "tallymark"))
    if way == "wheel":
        run(pip, "wheel", "--no-deps", SHARED_BUILD, ROOT)
    sources = {"checkout": [SHARED_BUILD, ROOT], "git": [f"git+{ROOT.as_uri()}"]}
    run(pip, "install", *sources.get(way, tmp_path.glob("*.whl")))

    assert run(python, "-c", USE, env={}) == "2.0\n"
    flags = ["--task", "regression", "--truth", "y", "--pred", "p", "--save", "command.state"]
    run(command, "eval", "-", *flags, input="y,p\n3,2\n1,4\n", env={})
    assert (tmp_path / "command.state").read_bytes() == (tmp_path / "python.state").read_bytes()

    (package,) = tmp_path.glob("env/lib/*/site-packages/tallymark")
    linked = run("/usr/bin/ldd", package / "bin/tallymark", *package.glob("_engine*.so"), env={})
    outside = {
        line.split(".so")[0].strip()
        for line in linked.splitlines()
        if "=>" in line and str(package) not in line
    }
    assert outside == {"libc", "libm", "libstdc++", "libgcc_s"}
    notices = {path.name for path in (package / "notices").iterdir()}
    assert notices >= {"libabsl-dev.txt", "libcsv-dev.txt", "LGPL-2.1", "nanobind.txt"}
    assert (package / "py.typed").exists()
