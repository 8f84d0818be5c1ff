"""Exact and fitted bins, and how wide bounds are shown."""

import random

from harness import BINARY, REGRESSION
from stores import HOURLY, StoreTest, rows

EXACT = ["--bins", "exact"]
FITTED = ["--bins-from", "reference"]


class Bins(StoreTest):
    def setUp(self):
        super().setUp()
        self.json("eval", self.data(rows(6000, seed=9)), *BINARY, *EXACT, "--save", "reference")

    def test_shards_and_stores_have_the_bytes_of_one_pass(self):
        table = list(rows(900, seconds=20 * 3600))
        for name, bins in {"exact": EXACT, "fitted": FITTED}.items():
            whole = self.json("eval", self.data(table), *HOURLY, *bins, "--save", "whole")
            for shard in range(3):
                self.store(table[shard::3], *HOURLY, *bins, "--save", shard, name=name)
            self.assertEqual(self.json("merge", 2, 0, 1, "--save", "merged"), whole)
            read = ["--name", name, "--window", "1h", "--save", "read"]
            self.assertEqual(self.json("history", self.url, *read), whole)
            self.assertEqual({self.bytes("merged"), self.bytes("read")}, {self.bytes("whole")})

    def test_edges_are_kept_once(self):
        self.json("eval", self.data([]), *BINARY, *FITTED, "--save", "edges")
        edges = len(self.bytes("edges"))
        self.assertGreater(edges, 20_000)
        sizes = []
        for number, bins in enumerate([[], FITTED]):
            self.url = f"sqlite:///{number}.db"
            self.store(rows(300), *HOURLY, *bins, "--save", "state")
            self.json("merge", "state", "--metrics", "roc_auc", "--save", "narrow")
            sizes.append([len(self.bytes(name)) for name in ("state", "narrow", f"{number}.db")])
        for plain, fitted in zip(*sizes, strict=True):
            self.assertLess(fitted, plain + 3 * edges)

    def test_a_checkpoint_resumes_with_its_reference(self):
        data = self.data(sorted(rows(200, seconds=7200), key=lambda row: row[2]))
        flags = [*BINARY, "--time", "t", "--window", "1d", "--checkpoint", "checkpoint"]
        for _ in range(2):
            self.run_command("watch", data, *flags, *FITTED)
        self.assertEqual(
            self.json("merge", "checkpoint")["metrics"],
            self.json("eval", data, *BINARY, *FITTED)["metrics"],
        )
        self.assert_refused(["watch", data, *flags], "--bins-from")

    def test_refusals(self):
        data = self.data(rows(100))
        self.json("eval", data, *BINARY, "--bins", 8, "--save", "coarse")
        self.json("eval", data, *BINARY, *FITTED, "--save", "fitted")
        self.json("eval", data, *BINARY, "--save", "plain")
        for flags, cause, status in [
            (["--bins-from", "coarse"], "make it again with --bins exact", 1),
            (["--bins-from", "absent"], "absent", 1),
            (["--bins-from", data], "not a Tallymark state", 1),
            ([*FITTED, "--score-kind", "raw"], "--score-kind", 1),
            ([*FITTED, *EXACT], "not both", 2),
            (["--bins", "many"], "or exact", 2),
            (["--max-fpr", "0.2"], "partial_auc", 2),
        ]:
            self.assert_refused(["eval", data, *BINARY, *flags], cause, status=status)
        self.assert_refused(["eval", data, *REGRESSION, *FITTED], "binary", status=2)
        self.assert_refused(["merge", "fitted", "plain"], "--bins-from: only one has it")

    def test_exact_bins_in_other_tasks(self):
        rng = random.Random(1)
        errors = [rng.random() for _ in range(20001)]
        data = self.table("y,p", [(error, 0) for error in errors])
        report = self.json("eval", data, *REGRESSION, *EXACT, "--metrics", "median_absolute_error")
        self.assertEqual(report["metrics"], {"median_absolute_error": sorted(errors)[10000]})

    def test_wide_bounds_show_in_every_format(self):
        data = self.data(rows(400, seconds=7200))
        flags = [*HOURLY, "--bins", 4, "--metrics", "roc_auc,roc_auc_low,roc_auc_high"]
        report = self.json("eval", data, *flags, "--save", "state")
        low, high = (report["metrics"][f"roc_auc_{end}"] for end in ("low", "high"))
        self.assertEqual(report["wide_bounds"], {"roc_auc": {"low": low, "high": high}})
        table, warning = self.run_command("eval", data, *flags)
        for text in (report["notes"]["roc_auc"], table, warning):
            self.assertRegex(text, "--bins exact.*--bins-from")
        self.assertRegex(table, r"region=.* 0\.\d+ \(0\.\d+\.\.0\.\d+\)\*")
        lines, alerts = self.run_command("watch", data, *flags, "--alert", "roc_auc<1", status=3)
        self.assertIn("roc_auc_wide_bounds=0.", lines)
        self.assertRegex(alerts, r"roc_auc is 0\.\d+ \(anywhere from 0\.")
        page, _ = self.run_command("report", "state", "--output", "-", "--min-rows", 1)
        self.assertIn("anywhere from 0.", page)
        self.assertIn("ROC AUC, with wide bounds", page)
        self.assertNotIn("wide_bounds", self.json("eval", data, *HOURLY))
