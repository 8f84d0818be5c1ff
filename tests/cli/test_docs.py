"""The manual shows the examples that are compiled and run, and lists every metric."""

import os
import re
import subprocess

from harness import BUILD, ROOT, CommandTest


def squeezed(code):
    return "\n".join(line.strip() for line in code.splitlines() if line.strip())


class Docs(CommandTest):
    def test_cpp_snippets_come_from_the_examples(self):
        examples = [squeezed(path.read_text()) for path in (ROOT / "docs/examples").glob("*.cc")]
        pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
        snippets = [
            code
            for page in pages
            for code in re.findall(r"```cpp\n(.*?)```", page.read_text(), re.DOTALL)
        ]
        self.assertTrue(snippets)
        for snippet in snippets:
            self.assertTrue(any(squeezed(snippet) in example for example in examples), snippet)

    def test_the_commands_of_the_decisions_page_run(self):
        page = (ROOT / "docs/decisions.md").read_text()
        (self.folder / "docs").symlink_to(ROOT / "docs")
        subprocess.run(
            ["bash", "-ec", "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))],
            cwd=self.folder,
            env=os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}"},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        self.assertIn(b"Worst slices", self.bytes("week.html"))

    def test_every_metric_is_documented(self):
        page = (ROOT / "docs/metrics.md").read_text()
        for metric in self.json("metrics") + self.json("metrics", "--paired"):
            for name in [metric["name"], *metric["aliases"]]:
                self.assertIn(f"`{name}`", page)
