"""How often explain_change blames a slice that did not change, and how often it finds one that did.

Each run draws two states of 40 slices. Their sizes run from 30 to 1,000 rows in the smaller state,
and the other has ten times as many. docs/interpret/slices.md has the results.
"""

import argparse
from collections.abc import Callable
from typing import Any

import numpy as np
import tallymark as tm
from numpy.typing import NDArray

SIZES = np.geomspace(30, 1000, 40).astype(int)
PLANTED = [24, 29, 34, 39]  # the slices that change, of 259 to 1,000 rows

Mask = NDArray[np.bool_]
Draw = Callable[[np.random.Generator, NDArray[np.str_], Mask], tm.State]


def regression(metric: str, *, weighted: bool = False) -> Draw:
    """Normal errors, which are 30% larger in a slice that changed."""

    def draw(rng: np.random.Generator, keys: NDArray[np.str_], changed: Mask) -> tm.State:
        state = tm.Sliced(tm.Regression(metrics=metric, intervals=True), by="k")
        weight = rng.exponential(size=len(keys)) if weighted else None
        errors = rng.normal(0, np.where(changed, 1.3, 1))
        state.add(np.zeros(len(keys)), errors, weight=weight, key=keys)
        return state

    return draw


def binary(metric: str, offset: float = 0) -> Draw:
    """Calibrated scores. In a slice that changed, half are unrelated to the label."""

    def draw(rng: np.random.Generator, keys: NDArray[np.str_], changed: Mask) -> tm.State:
        state = tm.Sliced(tm.Binary(metrics=metric, intervals=True), by="k")
        chance, noise = 1 / (1 + np.exp(-rng.normal(offset, 2, (2, len(keys)))))
        score = np.where(changed & (rng.random(len(keys)) < 0.5), noise, chance)
        state.add(rng.random(len(keys)) < chance, score, key=keys)
        return state

    return draw


def users(*, cluster: bool) -> Draw:
    """As for regression, but each five rows are one user's, and share most of their error."""

    def draw(rng: np.random.Generator, keys: NDArray[np.str_], changed: Mask) -> tm.State:
        user = np.arange(len(keys)) // 5
        errors = rng.normal(size=len(keys))[user] + rng.normal(0, 0.3, len(keys))
        options: dict[str, Any] = {"cluster": True} if cluster else {"intervals": True}
        ids: dict[str, Any] = {"cluster": user + rng.integers(2**40)} if cluster else {}
        state = tm.Sliced(tm.Regression(metrics="mae", **options), by="k")
        state.add(np.zeros(len(keys)), errors * np.where(changed, 1.3, 1), key=keys, **ids)
        return state

    return draw


CASES = {
    "rmse": regression("rmse"),
    "mae, with weights": regression("mae", weighted=True),
    "log_loss": binary("log_loss"),
    "f1": binary("f1"),
    "roc_auc": binary("roc_auc"),
    "recall, 7% positive": binary("recall", -4),
    "roc_auc, 7% positive": binary("roc_auc", -4),
    "mae, users, intervals": users(cluster=False),
    "mae, users, cluster": users(cluster=True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--only", default="", help="the cases whose name has this text")
    arguments = parser.parse_args()
    large, small = (np.repeat(np.arange(len(SIZES)), SIZES * times) for times in (10, 1))
    large_keys, small_keys = large.astype("U2"), small.astype("U2")
    print(f"{'case':24}{'any, if none changed':>22}{'false, if 4 did':>17}{'found':>8}")
    for name, draw in CASES.items():
        if arguments.only not in name:
            continue
        rng = np.random.default_rng(1)
        results = []
        for _ in range(arguments.runs):
            baseline = draw(rng, large_keys, np.zeros(len(large), bool))
            same = tm.explain_change(baseline, draw(rng, small_keys, np.zeros(len(small), bool)))
            other = tm.explain_change(baseline, draw(rng, small_keys, np.isin(small, PLANTED)))
            true = [each.key in map(str, PLANTED) for each in other.changed]
            false_share = true.count(False) / max(len(true), 1)
            results.append((bool(same.changed), false_share, sum(true) / len(PLANTED)))
        alarms, false, found = np.mean(results, axis=0)
        print(f"{name:24}{alarms:22.1%}{false:17.1%}{found:8.0%}", flush=True)


if __name__ == "__main__":
    main()
