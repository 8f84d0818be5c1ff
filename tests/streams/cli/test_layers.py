"""Includes run one way, as docs/reference/architecture.md says."""

import re
import unittest

from harness import ROOT

# A folder may include from those before it.
CORE = ["format", "exact", "kernels", "statistics", "metrics", "engine", "analysis"]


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
            is_beside = (ROOT / path.parent / name).exists()
            is_allowed = name.split("/")[0] in ["absl", "hwy", *folders]
            self.assertTrue(is_public or is_beside or is_allowed, (path, name))

    def test_core(self):
        self.assert_only("core/include", [])
        for place, folder in enumerate(CORE):
            self.assert_only(f"core/src/{folder}", CORE[: place + 1])
        self.assert_only("core/src/tasks", [*CORE[: CORE.index("analysis")], "tasks"])

    def test_statistics_know_no_metric_or_accumulator(self):
        for folder in CORE[: CORE.index("metrics")]:
            for path, name in includes(f"core/src/{folder}"):
                self.assertNotRegex(name, r"metric|accumulator|state\.h", path)

    def test_the_library_uses_no_reader_or_renderer(self):
        for folder in ("include", "src", "prometheus", "mpi", "readers", "render"):
            self.assert_only(
                f"streams/{folder}", [folder], ["core", "streams", f"streams/{folder}"]
            )

    def test_the_store_uses_only_the_library(self):
        backend = ["monitor_backend.h", "file_claim.h", "fork_guard.h"]
        self.assert_only("streams/store", ["store", *backend], ["core", "streams", "streams/store"])

    def test_front_ends_use_only_public_headers(self):
        parts = ["prometheus", "readers", "render", "store"]
        public = ["core", "streams", *[f"streams/{part}" for part in parts]]
        for folder in ("cli", "python"):
            self.assert_only(f"streams/{folder}", [folder], public)
            for path, name in includes(f"streams/{folder}"):
                self.assertNotIn("internal/", name, path)
                self.assertNotIn("internal::", (ROOT / path).read_text(), path)

    def test_streams_know_no_task(self):
        for path, name in includes("streams"):
            self.assertNotRegex(name, r"/(regression|binary|multiclass|paired)\.h", path)
