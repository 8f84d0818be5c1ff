"""The manual's examples run, its links lead somewhere, and it lists every metric."""

import json
import os
import re
import shlex
import subprocess

from harness import BUILD, REGRESSION, ROOT, CommandTest
from manual import PAGES, all_blocks, blocks

# These build the project. CI itself runs them, or tests/consumer or tests/packaging does.
BUILDING = ("./dev ", "cmake ", "c++ ")
COMMAND = r"^\$ ((?:.*\\\n)*.*)\n"


def squeezed(code):
    return "\n".join(line.strip() for line in code.splitlines() if line.strip())


def script_of(page):
    """A script, and what it should print. That of an sh block is not shown, and must succeed."""
    script = transcript = ""
    for language, code in blocks(page):
        if language == "sh" and not code.startswith(BUILDING):
            script += f"{{\n{code}}} >/dev/null\n"
        if language == "console":
            transcript += code
            for command in re.findall(COMMAND, code, re.MULTILINE):
                script += f"echo {shlex.quote('$ ' + command)}\n"
                script += f"{{ {command}; }} 2>&1{' || :' if '$?' in command else ''}\n"
    return script, transcript


class Docs(CommandTest):
    maxDiff = None

    def assert_from(self, language, *patterns):
        files = [squeezed(path.read_text()) for pattern in patterns for path in ROOT.glob(pattern)]
        for snippet in all_blocks(language):
            parts = squeezed(snippet).split("\n...\n")  # a line of dots stands for omitted code
            self.assertTrue(any(all(part in file for part in parts) for file in files), snippet)

    def test_every_kind_of_block_is_tested(self):
        # Those of Python are run in tests/streams/python, and the query in test_prometheus.py.
        tested = {"", "cmake", "console", "cpp", "json", "promql", "pycon", "python", "sh"}
        self.assertEqual({language for page in PAGES for language, _ in blocks(page)}, tested)

    def test_cpp_and_cmake_come_from_what_is_built(self):
        self.assert_from(
            "cpp",
            "docs/examples/*.cc",
            "core/**/regression_metrics.h",
            "core/src/tasks/regression/*",
        )
        self.assert_from("cmake", "tests/consumer/CMakeLists.txt")

    def test_json_has_the_keys_that_the_command_prints(self):
        flags = [*REGRESSION, "--time", "t", "--window", "1h"]
        printed = self.json("watch", *flags, stdin=b"t,y,p\n1,2,3\n")
        for sample in all_blocks("json"):
            self.assertLessEqual(json.loads(sample).keys(), printed.keys())

    def test_commands_run_and_print_what_is_shown(self):
        watch = ["tallymark", "watch", *REGRESSION, "--last", 9, "--listen", 0]
        replicas = " ".join(self.start(*watch).address().removeprefix("http://") for _ in range(2))
        env = {"PATH": f"{BUILD}:{os.environ['PATH']}", "replicas": replicas, "no_proxy": "*"}
        for number, page in enumerate(PAGES):
            folder = self.folder / str(number)
            folder.mkdir()
            (folder / "docs").symlink_to(ROOT / "docs")
            (folder / "build").symlink_to(BUILD)
            script, transcript = script_of(page)
            command = ["bash", "-eo", "pipefail", "-c", script]
            done = subprocess.run(
                command, cwd=folder, env=os.environ | env, capture_output=True, check=False
            )
            with self.subTest(page.name):
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertEqual(done.stdout.decode(), transcript)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([^)# ]*)#?([^) ]*)\)", page.read_text()):
                target = page.parent / (path or page.name)
                self.assertTrue(target.exists(), (page, path))
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                    anchors = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
                    self.assertIn(anchor, anchors, page)

    def test_every_metric_is_documented(self):
        page = (ROOT / "docs/interpret/metrics.md").read_text()
        for metric in self.json("metrics") + self.json("metrics", "--paired"):
            for name in [metric["name"], *metric["aliases"]]:
                self.assertIn(f"`{name}`", page)
