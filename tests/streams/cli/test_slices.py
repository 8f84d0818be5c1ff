"""compare and report on two sliced states, and gaps. tests/streams/python checks their values."""

import csv
import io
import random

from harness import BINARY, CommandTest

KEYS = ["=1+1", "<script>x</script>", *(f"k{i}" for i in range(28))]


class Slices(CommandTest):
    def save(self, name, *flags, broken=(), keys=KEYS, by="k"):
        rng = random.Random(name)
        rows = []
        for key in keys:
            for _ in range(100):
                p = rng.uniform(0.02, 0.98)
                y = int(rng.random() < (1 - p if key in broken else p))
                rows.append((y, p, key, rng.choice("uv"), len(rows) % 50))
        data = self.table("y,p,k,j,user", rows)
        self.run_command("eval", data, *BINARY, *["--by", by] * bool(by), *flags, "--save", name)

    def save_both(self, *flags, **options):
        self.save("a", *flags, **options)
        self.save("b", *flags, broken=KEYS[:2], **options)

    def text(self, *args):
        return self.run_command(*args)[0]

    def csv(self, *args):
        return list(csv.DictReader(io.StringIO(self.text(*args, "--format", "csv"))))

    def test_the_table_leads_with_what_changed(self):
        self.save_both("--intervals")
        table = self.text("compare", "a", "b")
        lead = table.partition("All rows")[0]
        self.assertIn("2 of 30 tested slices changed beyond chance", lead)
        self.assertRegex(lead, r'k="=1\+1" .* worse\n')
        self.assertNotIn('k="k1"', table)
        self.assertLess(len(table.splitlines()), 70)
        self.assertIn("and 1 more; --top", self.text("compare", "a", "b", "--top", 1))
        full = self.text("compare", "a", "b", "--view", "full")
        self.assertTrue(full.startswith("b less a"))
        self.assertEqual(full.count("\nlog_loss "), 31)

    def test_json_and_csv_keep_every_metric_of_every_slice(self):
        self.save_both("--intervals")
        both = self.json("compare", "a", "b")
        why = both.pop("explanation")
        self.assertEqual(both, self.json("compare", "a", "b", "--view", "full"))
        self.assertEqual(why, self.json("compare", "a", "b", "--view", "ranked")["explanation"])
        self.assertEqual({each["key"]["k"] for each in why["slices"][:2]}, set(KEYS[:2]))
        self.assertEqual(why["difference"], both["metrics"]["log_loss"]["difference"])
        self.assertEqual(
            self.csv("compare", "a", "b"), self.csv("compare", "a", "b", "--view", "full")
        )
        total, *slices = self.csv("compare", "a", "b", "--view", "ranked")
        self.assertEqual({row["k"] for row in slices[:2]}, {"'=1+1", KEYS[1]})
        self.assertEqual(float(slices[0]["q_value"]), why["slices"][0]["q_value"])
        self.assertAlmostEqual(sum(float(row["within"]) for row in slices), float(total["within"]))

    def test_what_cannot_be_tested_is_ranked_and_says_why(self):
        self.save_both()
        table = self.text("compare", "a", "b", "--top", 2)
        self.assertIn("needs --intervals in both states", table)
        self.assertRegex(table, r'(?s)not tested.*k="=1\+1"')
        self.save_both("--intervals")
        self.assertIn("only with --cluster", self.text("compare", "a", "b", "--rank-by", "mcc"))
        self.assertIn("remainder", self.text("compare", "a", "b", "--rank-by", "roc_auc"))
        self.assertIn("not tested: 30 slices", self.text("compare", "a", "b", "--min-rows", 101))

    def test_clusters_let_any_metric_be_tested(self):
        self.save_both("--cluster", "user")
        why = self.json("compare", "a", "b", "--rank-by", "mcc")["explanation"]
        self.assertEqual((why["tested"], why["changed"]), (30, 2))

    def test_a_change_of_bins_is_not_a_change_of_the_model(self):
        data = self.table("y,p,k", [(i // 500 ^ (i % 50 == 0), i / 1000, "x") for i in range(1000)])
        for name, bins in [("a", 16384), ("b", 2)]:
            flags = ["--by", "k", "--intervals", "--bins", bins, "--save", name]
            self.run_command("eval", data, *BINARY, *flags)
        why = self.json("compare", "a", "b", "--rank-by", "roc_auc")["explanation"]
        self.assertGreater(abs(why["difference"]), 0.1)
        self.assertEqual((why["tested"], why["changed"]), (1, 0))
        self.assertIn("wide bounds", why["notes"][0])

    def test_estimates_are_split_exactly_and_never_tested(self):
        flags = ["--task", "binary", "--score", "p", "--estimate", "--by", "k"]
        for name, scores in [("a", (0.9, 0.2, 0.6, 0.7)), ("b", (0.4, 0.8, 0.1, 0.7))]:
            data = self.table("p,k", zip(scores, "xxyy", strict=True))
            self.run_command("eval", data, *flags, "--save", name)
        why = self.json("compare", "a", "b", "--rank-by", "recall")["explanation"]
        self.assertEqual((why["metric"], why["remainder"]["effect"]), ("estimated_recall", 0))
        self.assertEqual(why["notes"], ["no slice is tested, since an estimate has no interval"])
        self.assertNotIn("estimated_tp", self.json("gaps", "a")["metrics"])

    def test_states_that_cannot_be_ranked_are_compared_as_before(self):
        self.save("a")
        self.save("whole", by="")
        self.assertTrue(self.text("compare", "a", "whole").startswith("b less a"))
        self.assertNotIn("explanation", self.json("compare", "whole", "whole"))
        self.assertIn("Log loss", self.text("report", "whole", "whole", "--output", "-"))
        self.assert_refused(["compare", "a", "whole", "--rank-by", "f1"], "the same --by")
        self.save("counts", "--metrics", "tp,fp")
        self.assertIn("share only counts", self.text("compare", "a", "counts"))

    def test_keys_can_be_dropped(self):
        self.save("a", "--intervals", by="k,j")
        self.save("b", "--intervals", broken=KEYS[:1])
        compared = self.json("compare", "a", "b", "--by", "k")
        self.assertEqual(len(compared["slices"]), 30)
        self.assertEqual(compared["explanation"]["slices"][0]["key"], {"k": "=1+1"})
        self.assertEqual(self.json("gaps", "a", "--by", "j")["slices"], 2)

    def test_a_page_of_two_states_keeps_keys_as_text(self):
        self.save("a", "--intervals", keys=KEYS[:5])
        self.save("b", "--intervals", keys=[*KEYS[:5], "<b>new"], broken=KEYS[:2])
        page = self.text("report", "a", "b", "--title", "<i>", "--output", "-")
        for text in ("2 of 5 tested slices", "&lt;script&gt;", "&lt;b&gt;new", "<h1>&lt;i&gt;"):
            self.assertIn(text, page)
        self.assertNotIn("<script", page)

    def test_gaps_in_each_format(self):
        self.save("a", "--intervals", broken=KEYS[:1])
        gap = self.json("gaps", "a")["metrics"]["accuracy"]
        self.assertEqual(gap["lowest"]["key"], {"k": "=1+1"})
        self.assertEqual(gap["gap"], gap["highest"]["value"] - gap["lowest"]["value"])
        (row,) = self.csv("gaps", "a", "--metrics", "accuracy")
        self.assertEqual((float(row["ratio"]), row["lowest_slice"]), (gap["ratio"], 'k="=1+1"'))
        self.assertEqual(float(row["lowest_ci_upper"]), gap["lowest"]["interval"]["ci_upper"])
        table = self.text("gaps", "a")
        self.assertIn("selection_rate", table)
        self.assertRegex(table, r"\n\* .*mcc.*a value is negative")
        self.assertIn("Gaps between slices", self.text("report", "a", "--output", "-"))

    def test_refusals_say_what_to_do(self):
        self.save("a", keys=KEYS[:2])
        page = ["--output", "-"]
        for args, cause in [
            (["compare", "a", "a", "--rank-by", "tp"], "is a count"),
            (["compare", "a", "a", "--rank-by", "rmse"], "not a metric of both"),
            (["compare", "a", "a", "--false-discovery-rate", 5], "such as 0.05"),
            (["compare", "a", "a", "--rank-by", "f1", "--format", "csv"], "--view ranked"),
            (["compare", "a", "a", "--by", "region"], "region"),
            (["report", "a", "a", "--window", "1d", *page], "history --save"),
            (["report", "a", "--top", 3, *page], "two states"),
            (["gaps", "a", "--metrics", "rmse"], '"rmse"'),
        ]:
            self.assert_refused(args, cause, status=2)
        self.save("whole", keys=KEYS[:2], by="")
        self.assert_refused(["gaps", "whole"], "--by")
