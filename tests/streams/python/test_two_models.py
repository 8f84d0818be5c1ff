"""Two models' areas and rates against scikit-learn, and against DeLong's test written out."""

import time

import numpy as np
import pytest
import tallymark
from numpy.testing import assert_allclose
from scipy import special, stats
from sklearn import metrics

RATES = {
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "f1": metrics.f1_score,
}


def two_models(count, seed=1, noise=0.5):
    rng = np.random.default_rng(seed)
    truth = rng.random(count) < 0.3
    z = rng.normal(truth - 0.5)
    return truth, special.expit(z), special.expit(z + rng.normal(0.1 * truth, noise))


def report_of(names, *columns, **options):
    trial = tallymark.PairedBinary(names, **options)
    trial.add(*columns)
    return trial.compute()


def delong_error(truth, a, b):
    """From every pair of a positive and a negative row, as DeLong and others (1988) define it."""
    kernels = [(np.sign(x[truth, None] - x[None, ~truth]) + 1) / 2 for x in (a, b)]
    covariance = sum(
        np.cov([kernel.mean(axis) for kernel in kernels]) / rows.sum()
        for axis, rows in ((1, truth), (0, ~truth))
    )
    return np.sqrt([-1, 1] @ covariance @ [-1, 1])


@pytest.mark.parametrize("digits", [1, 17])
def test_delong(digits):
    truth, a, b = two_models(900)
    a, b = a.round(digits), b.round(digits)
    ours = report_of("roc_auc", truth, a, b)
    areas = [metrics.roc_auc_score(truth, x) for x in (a, b)]
    theirs = stats.norm(areas[1] - areas[0], delong_error(truth, a, b))
    assert_allclose([ours["roc_auc_a"], ours["roc_auc_b"]], areas, rtol=1e-14)
    ends = [ours[f"roc_auc_difference_ci_{end}"] for end in ("lower", "upper")]
    assert_allclose(ends, theirs.interval(0.95), rtol=1e-10)
    assert_allclose(ours["delong_p"], 2 * min(theirs.cdf(0), theirs.sf(0)), rtol=1e-9)


@pytest.mark.parametrize("noise", [0.1, 2])
def test_delong_past_the_budget(noise):
    columns = two_models(4000, noise=noise)
    ours = report_of("roc_auc", *columns, bins=2000).intervals["roc_auc_difference"]
    assert_allclose(ours.standard_error, delong_error(*columns), rtol=0.05)


@pytest.mark.parametrize("name", RATES)
def test_rates_against_a_bootstrap(name):
    truth, a, b = two_models(1500)
    rng = np.random.default_rng(2)
    weight = rng.gamma(2, 1, len(truth))
    ours = report_of(name, truth, a, b, weight)
    theirs = [RATES[name](truth, x >= 0.5, sample_weight=weight) for x in (a, b)]
    assert_allclose(ours[f"{name}_difference"], theirs[1] - theirs[0], rtol=1e-10)

    drawn = weight * rng.poisson(size=(2000, len(truth)))

    def rate(called):
        below = {"precision": called, "recall": truth, "f1": (1.0 * called + truth) / 2}[name]
        return drawn @ (called & truth) / (drawn @ below)

    error = np.std(rate(b >= 0.5) - rate(a >= 0.5))
    assert_allclose(ours.intervals[f"{name}_difference"].standard_error, error, rtol=0.06)


@pytest.mark.parametrize("bins", [64, 500, 16384])
def test_a_sliding_window_has_the_bytes_of_its_rows(bins):
    columns = np.array(two_models(2000))
    like = tallymark.PairedBinary("everything", bins=bins)
    windows = tallymark.Windowed(like, "4s", step="1s", lateness="0s")
    for second in range(10):
        truth, a, b = columns[:, 200 * second : 200 * (second + 1)]
        windows.add(truth, a, versus=b, time=second)
        alone = like.empty()
        alone.add(*columns[:, 200 * max(second - 3, 0) : 200 * (second + 1)])
        assert windows.current().state == alone


def test_a_store_corrects_labels_past_the_budget(tmp_path):
    truth, a, b = two_models(300)
    like, ids, now = tallymark.PairedBinary(["roc_auc", "f1"], bins=64), np.arange(300), time.time()
    store = f"sqlite:///{tmp_path}/trial.db"
    with tallymark.Monitor(like, window="1h", wait="1h", store=store, name="trial") as monitor:
        monitor.add_prediction(ids, a, versus=b, time=now)
        monitor.add_label(ids, 0, time=now)
        monitor.flush()
        monitor.add_label(ids, truth, time=now, replace=True)
        monitor.flush()
        like.add(truth, a, b)
        assert monitor.total() == like
