"""Bins, two models, clusters and estimates, where one meets another."""

import random

from harness import BINARY, CommandTest

EXACT = ["--bins", "exact"]
AREA = ["--metrics", "roc_auc"]
VERSUS = [*BINARY, *AREA, "--versus", "q"]
ESTIMATE = ["--task", "binary", "--score", "p", "--estimate", *AREA]


def rows(second_model, seed=1):
    """Most scores of the first model lie in two tight clusters, whose order the bins hide."""
    rng = random.Random(seed)
    for row in range(1500):
        chance = rng.random()
        p = chance if row % 5 == 0 else (0.8 if chance > 0.5 else 0.2) + chance * 1e-9
        yield int(rng.random() < chance), p, second_model(p, rng), row % 97, "ab"[row % 2]


class Together(CommandTest):
    def data(self, rows, name="data.csv"):
        return self.table("y,p,q,user,site", rows, name)

    def test_bins_alone_never_make_one_model_better(self):
        table = sorted(rows(lambda p, rng: p), key=lambda row: row[1])
        data = self.data((y, p, rank / 1500, *rest) for rank, (y, p, _, *rest) in enumerate(table))
        self.assertEqual(
            self.json("eval", data, *VERSUS, *EXACT)["metrics"]["roc_auc_difference"], 0
        )
        for flags in ([], ["--cluster", "user"]):
            report = self.json("eval", data, *VERSUS, "--bins", 128, *flags)
            self.assertGreater(report["intervals"]["roc_auc_difference"]["ci_lower"], 0)
            bounds = report["wide_bounds"]["roc_auc_difference"]
            self.assertTrue(bounds["low"] < 0 < bounds["high"], bounds)
            self.assertIsNone(report["metrics"]["delong_p"])
            self.assertIn("the bins alone", report["notes"]["delong_p"])

    def test_a_difference_beyond_the_bounds_is_still_found(self):
        data = self.data(rows(lambda p, rng: 1 - p))
        for flags in ([], ["--cluster", "user"]):
            report = self.json("eval", data, *VERSUS, "--bins", 128, *flags)
            self.assertLess(report["metrics"]["delong_p"], 0.001)
            self.assertIn("nearer to 0", report["notes"]["delong_p"])

    def test_compare_says_when_bins_may_be_the_change(self):
        flags = ["eval", self.data(rows(lambda p, rng: p)), *BINARY, *AREA, "--intervals"]
        self.json(*flags, "--bins", 128, "--save", "a")
        self.json(*flags, *EXACT, "--save", "b")
        self.assertIn(
            "the bins alone", self.json("compare", "a", "b")["metrics"]["roc_auc"]["note"]
        )

    def test_any_binary_state_is_a_reference(self):
        data = self.data(rows(lambda p, rng: rng.random()))
        for flags, name in [(VERSUS, "roc_auc_difference"), (ESTIMATE, "roc_auc")]:
            exact = self.json("eval", data, *flags, *EXACT, "--save", "reference")
            fitted = self.json("eval", data, *flags, "--bins-from", "reference")
            self.assertEqual(fitted["metrics"][name], exact["metrics"][name])

    def test_any_binary_states_have_drift(self):
        drift = {}
        for kind, flags in {"one": BINARY, "two": VERSUS, "estimate": ESTIMATE}.items():
            for seed in (1, 2):
                self.json("eval", self.data(rows(lambda p, rng: 0.5, seed)), *flags, "--save", seed)
            drift[kind] = self.json("compare", 1, 2)["drift"]
        self.assertEqual(drift["two"]["score_a"], drift["one"]["score"])
        self.assertEqual(drift["two"]["score_b"]["ks"], 0)
        self.assertAlmostEqual(drift["estimate"]["score"]["ks"], drift["one"]["score"]["ks"], 12)

    def test_a_state_of_two_models(self):
        data = self.data(rows(lambda p, rng: rng.random()))
        self.json("eval", data, *VERSUS, "--by", "site", "--save", "two")
        self.assert_refused(["curve", "two", "--kind", "roc"], "one model", "--versus")
        gaps = self.run_command("gaps", "two")[0]
        self.assertIn("roc_auc_b", gaps)
        self.assertNotIn("delong_p", gaps)
