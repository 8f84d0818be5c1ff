"""The command's curves, intervals, tests and drift against scikit-learn, SciPy and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import calibration, metrics
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

BINARY = ["--task", "binary", "--truth", "y", "--score", "p", "--metrics", "all", "--intervals"]


def scored(seed, skew=1):
    rng = np.random.default_rng(seed)
    p = (rng.random(700) ** skew).round(3).clip(0.001, 0.999)
    q = (p + rng.normal(0, 0.2, 700)).clip(0.01, 0.99)
    return pd.DataFrame({"y": 1 * (rng.random(700) < p), "p": p, "q": q, "w": rng.gamma(2, 1, 700)})


def ends(interval):
    return interval["ci_lower"], interval["ci_upper"]


def t_interval(losses):
    return stats.ttest_1samp(losses, 0).confidence_interval()


@pytest.mark.parametrize("weighted", [False, True])
def test_roc_and_precision_recall(run, weighted):
    rows = scored(1)
    weight = rows.w if weighted else None
    run("eval", "-", *BINARY, "--save", "s", *["--weight", "w"] * weighted, frame=rows)
    roc, pr = (pd.DataFrame(run("curve", "s", "--kind", kind)["points"]) for kind in ("roc", "pr"))
    theirs = metrics.roc_curve(rows.y, rows.p, sample_weight=weight, drop_intermediate=False)
    assert_allclose([roc.fpr, roc.tpr, roc.threshold.fillna(np.inf)], theirs, rtol=1e-12)
    theirs = metrics.precision_recall_curve(rows.y, rows.p, sample_weight=weight)
    assert_allclose([pr.precision[::-1], pr.recall[::-1]], theirs[:2], rtol=1e-12)


def test_calibration_and_ks(run):
    rows = scored(2)
    ours = run("eval", "-", *BINARY, "--save", "s", frame=rows)["metrics"]
    bins = pd.DataFrame(run("curve", "s", "--kind", "calibration")["points"])
    theirs = calibration.calibration_curve(rows.y, rows.p, n_bins=10)
    assert_allclose([bins.positive_rate, bins.mean_probability], theirs, rtol=1e-12)
    ks = stats.ks_2samp(rows.p[rows.y == 1], rows.p[rows.y == 0]).statistic
    assert_allclose(ours["ks_statistic"], ks, rtol=1e-12)
    assert_allclose(1 - ours["normalized_entropy"], metrics.d2_log_loss_score(rows.y, rows.p))


def test_intervals(run):
    rows = scored(3)
    result = run("eval", "-", *BINARY, frame=rows)
    tp, fp, fn, tn = (result["metrics"][cell] for cell in ("tp", "fp", "fn", "tn"))
    ours = result["intervals"]
    for name, hits, misses in [
        ("precision", tp, fp),
        ("fnr", fn, tp),
        ("accuracy", tp + tn, fp + fn),
    ]:
        theirs = proportion_confint(hits, hits + misses, method="wilson")
        assert_allclose(ends(ours[name]), theirs, rtol=1e-12)
    assert_allclose(ends(ours["brier"]), t_interval((rows.p - rows.y) ** 2), rtol=1e-10)

    # DeLong's, from its definition over all pairs.
    ordered = np.sign(np.subtract.outer(*(rows.p[rows.y == y].to_numpy() for y in (1, 0)))) / 2
    variance = sum(stats.sem(ordered.mean(axis=axis)) ** 2 for axis in (0, 1))
    theirs = stats.norm.interval(0.95, ordered.mean() + 0.5, variance**0.5)
    assert_allclose(ends(ours["roc_auc"]), theirs, rtol=1e-12)


def test_a_weighted_standard_error_is_the_sandwich_estimate(run):
    rows = scored(4)
    ours = run("eval", "-", *BINARY, "--weight", "w", frame=rows)["intervals"]["brier"]
    fit = sm.WLS((rows.p - rows.y) ** 2, np.ones(len(rows)), rows.w).fit(cov_type="HC0")
    n = rows.w.sum() ** 2 / (rows.w**2).sum()
    assert_allclose(ours["effective_rows"], n, rtol=1e-12)
    assert_allclose(ours["standard_error"], fit.bse.iloc[0] * (n / (n - 1)) ** 0.5, rtol=1e-12)


def test_two_models(run):
    rows = scored(5)
    ours = run("eval", "-", *BINARY, "--versus", "q", frame=rows)
    right = [(rows[column] >= 0.5) == rows.y for column in "pq"]
    assert_allclose(ours["metrics"]["mcnemar_p"], mcnemar(pd.crosstab(*right)).pvalue, rtol=1e-10)
    theirs = stats.ttest_rel((rows.q - rows.y) ** 2, (rows.p - rows.y) ** 2).confidence_interval()
    assert_allclose(ends(ours["intervals"]["brier_difference"]), theirs, rtol=1e-10)


def test_two_states(run):
    a, b = scored(6), scored(7, skew=1.5)
    hits = []
    for name, rows in (("a", a), ("b", b)):
        run("eval", "-", *BINARY, "--save", name, frame=rows)
        hits.append(((rows.p >= 0.5) == rows.y).sum())
    ours = run("compare", "a", "b")
    theirs = confint_proportions_2indep(hits[1], len(b), hits[0], len(a), method="newcomb")
    assert_allclose(ends(ours["metrics"]["accuracy"]["interval"]), theirs, rtol=1e-10)
    drift = ours["drift"]["score"]
    assert_allclose(drift["ks"], stats.ks_2samp(a.p, b.p).statistic, rtol=1e-12)
    deciles = np.sort(a.p)[69:-1:70]
    before, after = (np.bincount(np.searchsorted(deciles, rows.p)) / 700 for rows in (a, b))
    assert_allclose(drift["psi"], stats.entropy(before, after) + stats.entropy(after, before))
