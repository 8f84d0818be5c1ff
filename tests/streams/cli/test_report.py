"""The report, as headless Chromium lays it out."""

import html
import json
import random
import re
import subprocess

from harness import BINARY, REGRESSION, CommandTest

MARKUP = "</title></svg><img src=x onerror=alert(1)><script>1</script>&amp;'"
PARTS = ["--by", "k", "--time", "t", "--window", "1d", "--metrics", "everything", "--intervals"]

# Loads the page in a frame of each width, and writes what it finds into its own body.
PROBE = """<!DOCTYPE html><body>
<iframe src="report.html" width="1280"></iframe><iframe src="report.html" width="360"></iframe>
<script>
onload = () => {
  const found = [...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
    const texts = selector => all(selector).map(each => each.textContent);
    all("details").forEach(each => { each.open = true; });
    return {
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      foreign: all("script, img, link, iframe, [src], [href], [onerror]").length,
      title: page.title,
      sections: texts("h2"),
      cards: Object.fromEntries(all(".card").map(c => [...c.children].map(e => e.textContent))),
      rowHeadings: texts("section tbody th"),
      cells: all(".matrix td div").map(cell => cell.firstChild.textContent),
      drawn: all("figure").map(figure => figure.querySelector(".line").getBBox().width > 0),
      columns: new Set(all("figure").map(each => each.getBoundingClientRect().left)).size,
    };
  });
  document.body.textContent = JSON.stringify(found);
};
</script>"""


class Report(CommandTest):
    def look(self, *flags):
        """The page's findings when wide. What must hold at any width is checked here."""
        self.run_command("report", "s", "--output", "report.html", *flags)
        browser = [
            "chromium", "--headless", "--no-sandbox", "--disable-gpu",
            "--allow-file-access-from-files", "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.folder / 'profile'}",
            "--dump-dom", (self.folder / self.file(PROBE, "probe.html")).as_uri(),
        ]  # fmt: skip
        dom = subprocess.run(
            browser, capture_output=True, text=True, timeout=120, check=True
        ).stdout
        wide, narrow = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.S)[1]))
        for page in (wide, narrow):
            self.assertEqual((page["overflow"], page["foreign"]), (0, 0))
            self.assertTrue(all(page["drawn"]))
        self.assertLessEqual(narrow["columns"], 1)
        return wide

    def rows(self):
        rng = random.Random(3)
        for i in range(900):
            key, p = rng.choice(["good", "x" * 200, MARKUP]), rng.random()
            yield int((rng.random() < p) != (key == MARKUP)), p, key, i * 600

    def test_binary(self):
        data = self.table("y,p,k,t", [*self.rows(), (1, 0, "tiny", 0)])
        metrics = self.json("eval", data, *BINARY, *PARTS, "--save", "s")["metrics"]
        page = self.look("--title", MARKUP)
        self.assertEqual(page["title"], MARKUP)
        self.assertEqual(
            page["sections"],
            ["Decisions", "Curves", "Over time", "Worst slices", "Gaps between slices"],
        )
        self.assertEqual(page["cards"]["ROC AUC"], f"{metrics['roc_auc']:.4g}")
        self.assertEqual(page["cells"], [f"{metrics[c]:.0f}" for c in ("tp", "fn", "fp", "tn")])
        self.assertEqual((len(page["drawn"]), page["columns"]), (9, 3))
        self.assertEqual(page["rowHeadings"][-4 - len(page["cards"])], MARKUP)
        self.assertNotIn("tiny", page["rowHeadings"])

    def test_two_states(self):
        for name, error in [("s", 1), ("later", 5)]:
            rows = [(0, i % 3 + error, MARKUP + "w" * 90) for i in range(40)]
            rows += [(0, i % 3, key) for i in range(40) for key in ("same", name)]
            flags = [*REGRESSION, "--by", "k", "--intervals", "--save", name]
            self.run_command("eval", self.table("y,p,k", rows), *flags)
        page = self.look("later", "--title", MARKUP)
        self.assertEqual((page["title"], page["sections"][0]), (MARKUP, "RMSE got worse"))
        self.assertEqual(page["cards"]["MAE"], "+1.333")
        self.assertEqual(page["rowHeadings"][-3:], [MARKUP + "w" * 90, "later", "s"])

    def test_regression(self):
        data = self.table("y,p,k,t", self.rows())
        self.run_command("eval", data, *REGRESSION, *PARTS, "--save", "s")
        page = self.look("--rank-by", "explained_variance")
        self.assertEqual(page["sections"], ["Over time", "Worst slices", "Gaps between slices"])
        self.assertEqual(page["rowHeadings"][0], MARKUP)

    def test_multiclass(self):
        rows = [(MARKUP if y else "b", p, 1 - p) for y, p, _, _ in self.rows()]
        flags = ["--task", "multiclass", "--truth", "y", "--score", f"{MARKUP},b", *PARTS[-3:]]
        self.run_command("eval", self.table(f"y,{MARKUP},b", rows), *flags, "--save", "s")
        page = self.look()
        self.assertEqual(page["rowHeadings"][:2], [MARKUP, "b"])
        self.assertEqual(len(page["drawn"]), 3)

    def test_no_rows(self):
        self.run_command("eval", self.table("y,p,k,t", []), *REGRESSION, *PARTS, "--save", "s")
        self.assertEqual(self.look()["cards"]["RMSE"], "\N{EN DASH}")

    def test_refusals(self):
        self.run_command("eval", self.table("y,p", [(1, 1)]), *BINARY, "--save", "s")
        self.file(self.bytes("s"), "other")
        for output in ("s", "other", "data.csv"):
            self.assert_refused(["report", "s", "--output", output], "overwrite", status=2)
        self.assert_refused(
            ["report", "s", "--output", "-", "--rank-by", "tp"], "log_loss", status=2
        )
