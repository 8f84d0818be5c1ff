"""Includes run one way, as docs/architecture.md says."""

import re
import unittest

from harness import ROOT

# A folder may include from those before it.
CORE = ["format", "exact", "kernels", "statistics", "metrics", "engine", "analysis"]
STREAMS = ["readers", "dynamic", "cli"]


def includes(folder):
    for path in (ROOT / folder).rglob("*"):
        if path.suffix in (".h", ".cc"):
            for name in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
                yield path.relative_to(ROOT), name


class Layers(unittest.TestCase):
    def assert_only(self, folder, folders, public=("core",)):
        found = list(includes(folder))
        self.assertTrue(found, folder)
        for path, name in found:
            is_public = any((ROOT / part / "include" / name).exists() for part in public)
            self.assertTrue(
                is_public or name.split("/")[0] in ["absl", "hwy", *folders], (path, name)
            )

    def test_core(self):
        self.assert_only("core/include", [])
        for place, folder in enumerate(CORE):
            self.assert_only(f"core/src/{folder}", CORE[: place + 1])

    def test_statistics_know_no_metric_or_accumulator(self):
        for folder in CORE[: CORE.index("metrics")]:
            for path, name in includes(f"core/src/{folder}"):
                self.assertNotRegex(name, r"metric|accumulator|state\.h", path)

    def test_streams(self):
        public = ["core", "streams"]
        for folder in ("include", "src", "prometheus", "mpi"):
            self.assert_only(f"streams/{folder}", [], [*public, f"streams/{folder}"])
        for place, folder in enumerate(STREAMS):
            exporter = ["streams/prometheus"] if folder == "cli" else []
            self.assert_only(f"streams/{folder}", STREAMS[: place + 1], public + exporter)
        self.assert_only("streams/python", ["readers", "dynamic", "python"], public)
