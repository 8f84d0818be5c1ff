"""How far the standard error of roc_auc_difference is from DeLong's over all rows.

    PYTHONPATH=build/python python bench/paired_accuracy.py [ROWS]

A dagger marks a figure that comes with a note.
"""

import itertools
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import tallymark
from scipy.special import expit
from scipy.stats import rankdata

CORRELATIONS = (0, 0.5, 0.9, 0.99, 0.999, 0.9999, 0.99999)

# The share of positive rows, the kind of score, and what each model makes of its normal score.
SCORES: dict[str, tuple[float, str, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "Probabilities": (0.5, "probability", expit, expit),
    "1% positive": (0.01, "probability", lambda z: expit(z - 5), lambda z: expit(z - 5)),
    "Logits": (0.5, "logit", lambda z: z, lambda z: z),
    "b on a narrow scale": (0.5, "probability", expit, lambda z: expit(z / 20 - 2)),
    "30% tied": (
        0.5,
        "probability",
        lambda z: np.where(z < -0.65, 0, expit(z)),
        lambda z: np.where(z < -0.65, 0, expit(z)),
    ),
    "Saturated float32": (
        0.5,
        "probability",
        lambda z: expit(8 * z).astype(np.float32),
        lambda z: expit(8 * z).astype(np.float32),
    ),
    "Five clusters": (
        0.5,
        "raw",
        lambda z: 3 + z.round().clip(-2, 2) + 1e-7 * z,
        lambda z: 3 + z.round().clip(-2, 2) + 1e-7 * z,
    ),
}


def delong_error(truth: Any, a: Any, b: Any) -> float:
    variance = 0.0
    for rows in (truth, ~truth):
        gaps = sum(s * (rankdata(x)[rows] - rankdata(x[rows])) for s, x in ((1, b), (-1, a)))
        variance += np.var(gaps / (~rows).sum(), ddof=1) / rows.sum()
    return float(np.sqrt(variance))


def main(count: int) -> None:
    warnings.simplefilter("ignore", tallymark.RowsWarning)  # the daggers show these
    random = np.random.default_rng(1)
    print("| Scores |", " | ".join(map(str, CORRELATIONS)), "|")
    print("|---" * (1 + len(CORRELATIONS)) + "|")
    for (name, (share, kind, of_a, of_b)), fitted in itertools.product(
        SCORES.items(), (False, True)
    ):
        cells = []
        for correlation in CORRELATIONS:
            truth = random.random(count) < share
            noise, other = random.normal(size=(2, count))
            other = correlation * noise + (1 - correlation**2) ** 0.5 * other
            a, b = of_a(noise + 1.5 * truth - 0.75), of_b(other + 1.5 * truth - 0.75)
            reference = np.concatenate([a[:25_000], b[:25_000]]) if fitted else None
            trial = tallymark.PairedBinary("roc_auc", score_kind=kind, bins_from=reference)
            trial.add(truth, a, b)
            report = trial.compute()
            interval = report.intervals["roc_auc_difference"]
            ratio = (interval.standard_error if interval else np.nan) / delong_error(truth, a, b)
            cells.append(f"{ratio - 1:+.1%}" + "†" * ("roc_auc_difference" in report.notes))
        print(f"| {name}{', fitted' * fitted} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200_000)
