"""Runs the built command in a folder of the test's own."""

import contextlib
import json
import os
import resource
import select
import subprocess
import tempfile
import time
import unittest
import urllib.error
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("TALLYMARK_BUILD", ROOT / "build"))
SANITIZED = "TALLYMARK_SANITIZED" in os.environ  # such a build reserves terabytes of address space
REGRESSION = ["--task", "regression", "--truth", "y", "--pred", "p"]
BINARY = ["--task", "binary", "--truth", "y", "--score", "p"]
CLASSES = ["--task", "multiclass", "--truth", "y", "--pred", "p"]


def fetch(url, method="GET", headers=()):
    data = b"" if method == "POST" else None
    request = urllib.request.Request(url, data, dict(headers), method=method)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request, timeout=30) as response:
        return response.read()


def wait_for(condition):
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline:
        with contextlib.suppress(urllib.error.URLError):
            if condition():
                return
        time.sleep(0.05)
    raise AssertionError("the condition never held")


class Process(subprocess.Popen):
    def send(self, data):
        self.stdin.write(data)

    def line(self, stream=None):
        stream = stream or self.stdout
        if not select.select([stream], [], [], 60)[0]:
            raise AssertionError("no output came")
        return stream.readline().decode()

    def address(self):
        return self.line(self.stderr).split("listening on ")[1].strip()


class CommandTest(unittest.TestCase):
    megabytes = None  # the cap on the command's address space

    def cap_memory(self):
        if self.megabytes and not SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (self.megabytes << 20,) * 2)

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
            preexec_fn=self.cap_memory,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout.decode(), done.stderr.decode()

    def start(self, *args, installed=None, **options):
        """Starts a program of the build, or an installed one, until the test ends."""
        command = [installed, *args] if installed else [BUILD / args[0], *args[1:]]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        options = pipes | {"preexec_fn": self.cap_memory} | options
        process = Process(list(map(str, command)), cwd=self.folder, bufsize=0, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def json(self, *args, **options):
        return json.loads(self.run_command(*args, "--format", "json", **options)[0])

    def state(self, contents, *flags):
        """The bytes that eval saves for a file of these contents."""
        self.run_command("eval", self.file(contents), *flags, "--save", "state")
        return self.bytes("state")

    def assert_refused(self, args, *causes, status=1):
        out, error = self.run_command(*args, status=status)
        self.assertEqual(out, "")
        for cause in causes:
            self.assertIn(cause, error)
