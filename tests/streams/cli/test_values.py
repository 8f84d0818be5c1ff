"""Metric values against the big-number oracle and against scikit-learn's figures."""

import json
import math
import random

import oracle
from harness import BINARY, REGRESSION, ROOT, CommandTest

# Those whose rows' terms are rounded, or that take more than one rounded step.
ROUNDED = {
    "mse", "rmse", "mae", "mape", "rmspe", "rmsle", "msle", "wape", "smape", "r2", "r2_7",
    "max_error", "mean_pinball_loss", "huber_loss", "mean_poisson_deviance", "mean_gamma_deviance",
    "mean_tweedie_deviance", "normalized_entropy", "expected_calibration_error",
    *oracle.with_bounds({f"{name}_absolute_error": 0 for name in ("median", "p90", "p99")}),
    "log_loss", "brier", "prevalence_threshold", "calibration_ratio",
    "average_precision", "average_precision_low", "average_precision_high",
}  # fmt: skip


class Oracle(CommandTest):
    def check(self, rows, flags, expected):
        ours = self.json(
            "eval", self.table("y,p,w", rows), *flags, "--weight", "w", "--metrics", "everything"
        )["metrics"]
        self.assertEqual(set(ours), set(expected))
        for name, fraction in expected.items():
            exact = oracle.nearest_double(fraction)
            if exact is None or name not in ROUNDED:
                self.assertEqual(ours[name], exact, name)
            elif name in ("r2", "r2_7"):
                self.assertLessEqual(
                    abs(ours[name] - exact), 4 * math.ulp(max(1, abs(exact))), name
                )
            else:
                self.assertLessEqual(oracle.ulps(ours[name], exact), 8, name)

    def weights(self, rng):
        return [lambda: 1, lambda: rng.uniform(0.1, 3), lambda: 10 ** rng.uniform(-12, 15)]

    def test_regression(self):
        rng = random.Random(1)

        def noisy(truth, noise):
            return truth, truth + noise * rng.gauss(0, 1)

        def spread(low, high):
            truth = rng.choice([-1, 1]) * 10 ** rng.uniform(low, high)
            return truth, truth * rng.uniform(-0.2, 1.1)

        shapes = {
            "ordinary": lambda: noisy(rng.choice([0, rng.gauss(2, 3), rng.gauss(2, 3)]), 1),
            "large mean": lambda: noisy(1e9 + rng.gauss(0, 1), 0.5),
            "wide": lambda: spread(-20, 20),
            "tiny": lambda: spread(-300, -290),
            "subnormal": lambda: spread(-318, -312),
            "huge": lambda: spread(290, 307),
            "whole range": lambda: spread(-300, 300),
            "overflowing log ratio": lambda: (
                10 ** rng.uniform(295, 308),
                -1 + 10 ** rng.uniform(-15, 0),
            ),
        }
        for name, shape in shapes.items():
            for weight in self.weights(rng):
                with self.subTest(name):
                    rows = [(*shape(), weight()) for _ in range(150)]
                    self.check(rows, REGRESSION, oracle.regression(rows))

    def test_tweedie_deviance_near_and_far(self):
        rng = random.Random(3)
        for power in (-2.5, -1, 1, 1.2, 1.5, 2, 2.5, 3, 10):
            for scale, spread in [(1, 1e-9), (1e6, 0.1), (1e-3, 0.4), (5, 3)]:
                truths = [scale * rng.lognormvariate(0, 1) for _ in range(40)]
                rows = [(y, y * rng.lognormvariate(0, spread), 1) for y in truths]
                rows += [(0, scale, 1), (-scale, scale, 1), (scale, 0, 1)] * (spread > 1)
                flags = ["--metrics", "tweedie_deviance", f"--tweedie-power={power}"]
                ours = self.json("eval", self.table("y,p,w", rows), *REGRESSION, *flags)["metrics"]
                with self.subTest(power=power, spread=spread):
                    exact = float(oracle.deviance(rows, power))
                    self.assertLess(abs(ours["mean_tweedie_deviance"] / exact - 1), 1e-13)

    def test_binary(self):
        rng = random.Random(2)
        shapes = [
            ("probability", 0.5, rng.random),
            ("probability", 0.3, lambda: round(rng.random(), 1)),
            ("probability", 1e-20, lambda: 10 ** rng.uniform(-40, 0)),
            ("probability", 1 - 1e-8, lambda: 1 - 10 ** rng.uniform(-17, 0)),
            ("logit", 0, lambda: rng.gauss(0, 3)),
            ("logit", -2, lambda: rng.uniform(-800, 800)),
        ]
        for kind, threshold, score in shapes:
            for weight in self.weights(rng):
                with self.subTest(kind=kind, threshold=threshold):
                    rows = [(rng.randrange(2), score(), weight()) for _ in range(150)]
                    flags = [
                        *BINARY,
                        "--score-kind",
                        kind,
                        f"--threshold={threshold}",
                        "--beta",
                        "0.3",
                    ]
                    self.check(rows, flags, oracle.binary(rows, kind == "logit", threshold, 0.3))

    def test_log_loss_of_a_nearly_perfect_model(self):
        rows = [(0, 1e-20), (0, 3e-20)]
        loss = self.json("eval", self.table("y,p", rows), *BINARY)["metrics"]["log_loss"]
        self.assertLessEqual(oracle.ulps(loss, 2e-20), 2)


class ScikitLearn(CommandTest):
    def test_figures(self):
        cases = json.loads((ROOT / "tests/reference/scikit_learn.json").read_text())["cases"]
        self.assertEqual(len(cases), 6)
        for case in cases:
            ours = self.json("eval", ROOT / case["file"], *case["flags"])["metrics"]
            for name, theirs in case["metrics"].items():
                with self.subTest(flags=case["flags"], metric=name):
                    self.assertTrue(math.isclose(ours[name], theirs, rel_tol=1e-12), ours[name])
