"""curve, threshold, compare, --intervals and --versus. tests/streams/python checks their values."""

import csv
import io
import json
import random

from harness import BINARY, REGRESSION, CommandTest

PARTS = ["--by", "k", "--time", "t", "--window", "1m"]


class Analysis(CommandTest):
    def save(self, *flags, name="s", keys=("eu", "=1+1"), seed=1):
        rng = random.Random(seed)
        scores = [rng.random() for _ in range(400)]
        rows = [
            (int(rng.random() < p), p, rng.random(), rng.uniform(1, 2), rng.choice(keys), i // 4)
            for i, p in enumerate(scores)
        ]
        return self.json("eval", self.table("y,p,q,w,k,t", rows), *flags, "--save", name)

    def csv(self, *args):
        return list(csv.DictReader(io.StringIO(self.run_command(*args, "--format", "csv")[0])))

    def test_a_threshold_from_the_table_can_be_passed_back(self):
        for bins in ("16384", "20"):
            flags = [*BINARY, "--weight", "w", "--bins", bins]
            self.save(*flags)
            for rule in (["--best", "f1"], ["--min-precision", "0.8"], ["--threshold", "0.3"]):
                at = self.run_command("threshold", "s", *rule)[0].split("threshold")[1].split()[0]
                reported = self.json("threshold", "s", *rule)["metrics"]
                self.assertEqual(reported.pop("threshold"), float(at))
                again = self.save(*flags, "--threshold", at, "--metrics", "all")["metrics"]
                self.assertEqual(reported, {name: again[name] for name in reported})

    def test_curves_and_thresholds_come_by_slice_and_window(self):
        whole = self.save(*BINARY, *PARTS, "--metrics", "default,calibration")
        part = whole["windows"][1]["slices"][0]
        for kind in ("roc", "pr"):
            points = self.json("curve", "s", "--kind", kind)["windows"][1]["slices"][0]["points"]
            self.assertEqual(len(points), part["rows"] + 1)
        bins = self.json("curve", "s", "--kind", "calibration")["windows"][1]["slices"][0]["points"]
        self.assertEqual(sum(each["weight"] for each in bins), part["rows"])
        at = self.json("threshold", "s", "--threshold", "0.5")["windows"][1]["slices"][0]
        self.assertEqual(at["metrics"]["f1"], part["metrics"]["f1"])

    def test_keys_stay_text_in_csv(self):
        self.save(*BINARY, *PARTS)
        for command in (["curve", "s", "--kind", "roc"], ["compare", "s", "s"], ["threshold", "s"]):
            self.assertEqual({row["k"] for row in self.csv(*command)}, {"", "eu", "'=1+1"})
        data = self.table("y,@a,b", [("@a", 0.6, 0.4), ("b", 0.3, 0.7)])
        flags = ["--task", "multiclass", "--truth", "y", "--score", "@a,b", "--metrics", "all"]
        self.run_command("eval", data, *flags, "--save", "m")
        classes = {row["class"] for row in self.csv("curve", "m", "--kind", "pr")}
        self.assertEqual(classes, {"'@a", "b"})
        self.assert_refused(["curve", "m", "--kind", "pr", "--class", "c"], "@a, b", status=2)

    def test_an_unreachable_precision_is_undefined(self):
        self.run_command("eval", self.table("y,p", [(0, 0.9), (1, 0.1)]), *BINARY, "--save", "s")
        result = self.json("threshold", "s", "--min-precision", "0.9")
        self.assertEqual(set(result["metrics"].values()), {None})
        self.assertIn("no threshold gives", result["notes"]["threshold"])

    def test_compare_pairs_up_slices(self):
        a = self.save(*BINARY, "--by", "k", "--intervals", name="a", keys=("eu", "old"))
        b = self.save(*BINARY, *PARTS, "--intervals", name="b", keys=("eu", "new"), seed=2)
        slices = {each["key"]["k"]: each for each in self.json("compare", "a", "b")["slices"]}
        change = slices["eu"]["metrics"]["brier"]
        before, after = (state["slices"][0]["metrics"]["brier"] for state in (a, b))
        self.assertEqual(change["difference"], after - before)
        self.assertLess(change["interval"]["ci_lower"], change["difference"])
        self.assertEqual((slices["new"]["rows"]["a"], slices["old"]["rows"]["b"]), (0, 0))
        self.assertIsNone(slices["new"]["drift"]["score"]["psi"])
        self.assertIn("psi of score", self.run_command("compare", "a", "b")[0])

    def test_compare_omits_slices_that_may_be_in_an_overflow(self):
        for name, keys in [("a", "xyz"), ("b", "zyx")]:
            data = self.table("y,p,k", [(1, 0.5, key) for key in keys])
            self.run_command("eval", data, *BINARY, "--by", "k", "--max-slices", 2, "--save", name)
        self.assertEqual([s["key"] for s in self.json("compare", "a", "b")["slices"]], [{"k": "y"}])

    def test_psi_sees_rows_leave_a_tied_score_either_way(self):
        for score in (0.1, 0.5, 0.9):
            self.run_command("eval", self.table("y,p", [(1, score)] * 20), *BINARY, "--save", score)
        down, up = (self.json("compare", 0.5, to)["drift"]["score"]["psi"] for to in (0.1, 0.9))
        self.assertEqual(down, up)
        self.assertGreater(down, 1)

    def test_equal_losses_give_no_interval(self):
        data = self.table("y,p,q", [(1, 0.9, 0.1)] * 5)
        result = self.json("eval", data, *BINARY, "--versus", "q", "--metrics", "accuracy")
        self.assertEqual(result["metrics"]["accuracy_difference"], -1)
        self.assertIsNone(result["intervals"]["accuracy_difference"])

    def test_intervals_in_each_format(self):
        interval = self.save(*REGRESSION, "--confidence", "0.9", *PARTS)["intervals"]["mae"]
        row = self.csv("merge", "s")[0]
        self.assertEqual(float(row["mae_ci_upper"]), interval["ci_upper"])
        self.assertNotIn("r2_ci_upper", row)
        self.assertIn(f"[{interval['ci_lower']:.6g}, ", self.run_command("merge", "s")[0])
        one_row = self.json("eval", self.table("y,p", [(1, 2)]), *REGRESSION, "--intervals")
        self.assertIsNone(one_row["intervals"]["mae"])
        self.assertIn("too few", one_row["notes"]["mae"])

    def test_an_alert_can_ask_for_the_whole_interval(self):
        data = self.table("y,p", [(0, 1), (0, 9)] + [(0, 4), (0, 6)] * 3)
        watch = ["watch", data, *REGRESSION, "--last", "2", "--alert", "mae_ci_lower>3"]
        self.assert_refused(watch, "--intervals", status=2)
        self.run_command(*watch, "--intervals")
        watch[watch.index("2")] = "6"
        out, _ = self.run_command(*watch, "--intervals", "--format", "json", status=3)
        self.assertEqual(["alerts" in json.loads(line) for line in out.splitlines()], [False, True])

    def test_accuracy_stands_beside_its_baseline(self):
        data = self.table("y,p", [(0, 0.1)] * 49 + [(1, 0.2)])
        self.assertEqual(self.json("eval", data, *BINARY)["baselines"], {"accuracy": 0.98})
        self.assertIn("commonest class gives 0.98", self.run_command("eval", data, *BINARY)[0])

    def test_two_models_by_slice_and_window_and_in_a_checkpoint(self):
        paired = self.save(*BINARY, "--versus", "q", *PARTS)
        single = self.save(*BINARY[:-1], "q", *PARTS, name="q")
        ours, theirs = (each["windows"][1]["slices"][1]["metrics"] for each in (paired, single))
        self.assertEqual(ours["log_loss_b"], theirs["log_loss"])
        self.assertEqual(self.json("merge", "s"), paired)
        self.assert_refused(["merge", "s", "q"], "paired_binary")
        watch = [
            "watch",
            "data.csv",
            *BINARY,
            "--versus",
            "q",
            "--last",
            "400",
            "--checkpoint",
            "c",
        ]
        self.run_command(*watch)
        self.run_command(*watch)
        self.assertEqual(self.json("merge", "c")["metrics"], paired["metrics"])
        bad = self.table("y,p,q", [(1, 0.5, 7)])
        self.assert_refused(["eval", bad, *BINARY, "--versus", "q"], 'column "q"')

    def test_refusals_say_what_to_do(self):
        self.save(*BINARY)
        self.assert_refused(["curve", "s", "--kind", "calibration"], "default,calibration")
        self.assert_refused(["threshold", "s", "--fn-cost", "2"], "--best cost", status=2)
        self.assert_refused(["threshold", "s", "--max-fpr", "5"], "from 0 to 1", status=2)
        for flags, cause in [
            (["--quantile", "0.9"], "mean_pinball_loss"),
            (["--metrics", "all", "--tweedie-power", "0.5"], "--tweedie-power"),
            (["--versus", "p", "--huber-delta", "2"], "paired_regression does not have"),
            (["--confidence", "95"], "0.95"),
        ]:
            self.assert_refused(["eval", "data.csv", *REGRESSION, *flags], cause, status=2)
