"""pip's build backend: scikit-build-core, followed by auditwheel and the licence notices."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import wheel_notices
from scikit_build_core import build
from scikit_build_core.build import *  # noqa: F403 (the hooks that need no change)


def _run(module: str, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", module, *arguments], check=True)


def _unpack(wheel: Path, folder: Path) -> Path:
    _run("wheel", "unpack", "--dest", folder, wheel)
    return next(folder.iterdir())


def _libraries(package: Path) -> set[Path]:
    """The shared libraries that the module and the command load."""
    programs = [package / "bin/tallymark", *package.glob("_engine*.so")]
    listing = subprocess.check_output(["ldd", *programs], text=True)
    return {Path(path).resolve() for path in re.findall(r"=> (/.*) \(0x", listing)}


def _bundle(wheel: Path, scratch: Path) -> Path:
    """Makes a manylinux wheel, unless the licence of something in it would be unknown."""
    libraries = _libraries(_unpack(wheel, scratch / "plain") / "tallymark")
    try:
        origins = {file: wheel_notices.origin(file) for file in libraries | wheel_notices.HEADERS}
    except LookupError as error:
        print(f"{error}, so this wheel bundles no library and suits this machine alone.")
        return wheel

    _run("auditwheel", "repair", "--wheel-dir", scratch / "repaired", wheel)
    root = _unpack(next((scratch / "repaired").iterdir()), scratch / "bundled")
    # auditwheel puts a hash in each name, before the first dot.
    named = {file.name: origin for file, origin in origins.items()}
    bundled = {
        file.name: named[re.sub(r"(-[0-9a-f]{8})+(?=\.)", "", file.name, count=1)]
        for file in (root / "tallymark.libs").iterdir()
    }
    compiled_in = [origins[header] for header in wheel_notices.HEADERS]
    wheel_notices.write(root / "tallymark/notices", bundled, compiled_in)
    _run("wheel", "pack", "--dest-dir", scratch, root)
    return next(scratch.glob("*.whl"))


def build_wheel(  # type: ignore[no-redef, unused-ignore]
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    with tempfile.TemporaryDirectory() as built, tempfile.TemporaryDirectory() as scratch:
        name = build.build_wheel(built, config_settings, metadata_directory)
        wheel = _bundle(Path(built, name), Path(scratch))
        Path(wheel_directory).mkdir(parents=True, exist_ok=True)
        shutil.copy(wheel, wheel_directory)
        return wheel.name
