"""The licences of what a wheel holds, from the data of Debian's or Ubuntu's packages."""

import importlib.metadata
import platform
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

# One header of each library that is compiled in, and so has no file of its own in the wheel.
HEADERS = {
    Path("/usr/include", name)
    for name in ("boost/version.hpp", "CLI/CLI.hpp", "fast_float/fast_float.h", "nlohmann/json.hpp")
}

README = """\
This package holds other people's libraries. Each has its copyright notice and licence here, in a
file named after its package. Where one refers to /usr/share/common-licenses, see the folder
common-licenses here.

The shared libraries are in the folder tallymark.libs. Some are under the GNU LGPL; where a library
offers a choice of licences, it is used under the LGPL or a more permissive one, not the GPL. You
may replace any of them with your own build under the same file name, and may reverse engineer this
package to debug such a change.

They are the builds of {system}, changed by auditwheel only in their
names and search paths. libraries.tsv gives the source package and the exact version of each.
Whoever distributes this wheel offers those sources in the same place, in the folder "sources".
On that system, `apt-get source SOURCE=VERSION` fetches them too.
"""


class Origin(NamedTuple):
    package: str
    source: str
    version: str

    @property
    def notice(self) -> Path:
        return Path("/usr/share/doc", self.package, "copyright")


def _query(*arguments: str) -> str:
    if not shutil.which("dpkg-query"):
        return ""
    return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True).stdout


def origin(file: Path) -> Origin:
    """The package that installed a file. Raises LookupError unless there is one, with a notice."""
    # dpkg knows some files of /usr/lib by their older place in /lib.
    owner = _query("--search", str(file), str(file).removeprefix("/usr")).partition(": ")[0]
    if owner:
        fields = "--showformat=${Package} ${source:Package} ${source:Version}"
        found = Origin(*_query("--show", fields, owner).split())
        if found.notice.exists():
            return found
    raise LookupError(f"No Debian or Ubuntu package gives the licence of {file}")


def write(folder: Path, bundled: dict[str, Origin], compiled_in: list[Origin]) -> None:
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    for each in [*bundled.values(), *compiled_in]:
        shutil.copy(each.notice, folder / f"{each.package}.txt")

    nanobind = {file.name: file for file in importlib.metadata.files("nanobind") or []}
    (folder / "nanobind.txt").write_text(nanobind["LICENSE"].read_text())
    # nanobind holds robin-map, whose licence is the comment at the top of its header.
    (folder / "robin-map.txt").write_text(nanobind["robin_map.h"].read_text().partition("*/")[0])

    rows = [("file", *Origin._fields), *((file, *each) for file, each in sorted(bundled.items()))]
    (folder / "libraries.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    (folder / "README.txt").write_text(README.format(system=system))
