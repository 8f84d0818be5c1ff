"""Runs the built command in a folder of the test's own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TALLYMARK_BUILD", ROOT / "build"))
REGRESSION = ["--task", "regression", "--truth", "y", "--pred", "p"]
BINARY = ["--task", "binary", "--truth", "y", "--score", "p"]


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def file(self, contents, name="data.csv"):
        path = self.folder / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def table(self, header, rows, name="data.csv"):
        return self.file(
            header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows), name
        )

    def bytes(self, name):
        return (self.folder / name).read_bytes()

    def run_command(self, *args, stdin=b"", status=0):
        done = subprocess.run(
            [BUILD / "tallymark", *map(str, args)],
            input=stdin,
            cwd=self.folder,
            capture_output=True,
            timeout=120,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout.decode(), done.stderr.decode()

    def json(self, *args, **options):
        return json.loads(self.run_command(*args, "--format", "json", **options)[0])

    def assert_refused(self, args, *causes, status=1):
        out, error = self.run_command(*args, status=status)
        self.assertEqual(out, "")
        for cause in causes:
            self.assertIn(cause, error)
