"""The wheel that `./dev wheel` made, and an installation from source."""

import csv
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

USE = """
import tallymark
state = tallymark.Regression()
state.add([3, 1], [2, 4])
state.save("python.state")
print(state.compute()["mae"])
"""

# Each neighbour does work in its own native code. gRPC holds an Abseil, and Arrow a zstd.
USE_TOGETHER = """
assert grpc.server(ThreadPoolExecutor(1)).stop(None).wait(10)
codec = pyarrow.Codec("zstd")
assert codec.decompress(codec.compress(b"rows"), 4).to_pybytes() == b"rows"
state = tallymark.Regression()
state.add(pyarrow.array([3.0, 1.0]), torch.tensor([1.0, 2.0]) * 2)
print(state.compute()["mae"])
"""


def assert_works_alone(environment):
    assert environment.run("python", "-c", USE) == "2.0\n"
    flags = ["--task", "regression", "--truth", "y", "--pred", "p", "--save", "command.state"]
    environment.run("tallymark", "eval", "-", *flags, input="y,p\n3,2\n1,4\n")
    saved = [(environment.folder / f"{name}.state").read_bytes() for name in ("command", "python")]
    assert saved[0] == saved[1]

    package = environment.package
    assert (package / "py.typed").exists()
    (module,) = package.glob("_engine*.so")
    linked = subprocess.check_output(["ldd", package / "bin/tallymark", module], text=True)
    libraries = dict(re.findall(r"(\S+) => (.*)", linked))
    bundled = {name for name, path in libraries.items() if "/tallymark.libs/" in path}
    assert bundled and all(re.search(r"-[0-9a-f]{8}\.", name) for name in bundled)
    # The manylinux standard promises these on every system.
    promised = {"libc", "libm", "libresolv", "libstdc++", "libgcc_s", "libz"}
    assert {name.split(".so")[0] for name in libraries.keys() - bundled} <= promised
    exported = subprocess.check_output(["nm", "-D", "--defined-only", "-j", module], text=True)
    assert exported.split() == ["PyInit__engine"]


def test_the_wheel_works_alone(environment, wheel):
    assert "manylinux" in wheel.name
    environment.install(wheel)
    assert_works_alone(environment)


def test_the_committed_source_installs(environment):
    # The wheel has tested the optimized build, and this one is quicker.
    environment.install("--config-settings=cmake.build-type=None", f"git+{ROOT.as_uri()}")
    assert_works_alone(environment)


def test_the_wheel_works_beside_other_native_packages(environment, wheel):
    environment.install(wheel, "pyarrow", "torch", "grpcio")
    try:
        for order in ("tallymark, pyarrow, torch, grpc", "grpc, torch, pyarrow, tallymark"):
            imports = f"import {order}\nfrom concurrent.futures import ThreadPoolExecutor"
            assert environment.run("python", "-c", imports + USE_TOGETHER) == "2.0\n"
    finally:
        shutil.rmtree(environment.folder)  # PyTorch takes gigabytes.


@pytest.fixture
def contents(wheel):
    return zipfile.Path(wheel)


def test_each_library_has_its_licence(contents):
    notices = contents / "tallymark/notices"
    listed = list(csv.DictReader((notices / "libraries.tsv").open(), delimiter="\t"))
    bundled = {file.name for file in (contents / "tallymark.libs").iterdir()}
    assert {row["file"] for row in listed} == bundled
    for row in listed:
        notice = (notices / f"{row['package']}.txt").read_text("utf-8")
        for licence in re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", notice):
            assert (notices / "common-licenses" / licence).exists()


def test_the_exact_source_is_fetched_or_the_wheel_is_refused(tmp_path):
    def fetch(version):
        wheel = tmp_path / "some-manylinux.whl"
        with zipfile.ZipFile(wheel, "w") as archive:
            listing = f"file\tpackage\tsource\tversion\nlibhwy.so\tlibhwy1\thighway\t{version}\n"
            archive.writestr("tallymark/notices/libraries.tsv", listing)
        command = [ROOT / "streams/python/wheel/fetch_sources.sh", wheel, tmp_path / "sources"]
        return subprocess.run(command, capture_output=True, text=True)

    offered = subprocess.check_output(["apt-cache", "madison", "libhwy-dev"], text=True)
    version = offered.split("|")[1].strip()
    assert fetch(version).returncode == 0
    assert (tmp_path / f"sources/highway_{version}.dsc").exists()
    assert list(tmp_path.glob("sources/highway_*.orig.tar.*"))

    superseded = fetch("0.1-1")
    assert superseded.returncode == 1
    assert "--only-upgrade libhwy1" in superseded.stderr


@pytest.mark.parametrize(
    "name", ["boost", "cli11", "fast-float", "nanobind", "nlohmann", "robin-map"]
)
def test_what_is_compiled_in_has_its_licence(contents, name):
    (notice,) = (file for file in (contents / "tallymark/notices").iterdir() if name in file.name)
    assert "Copyright" in notice.read_text("utf-8")
