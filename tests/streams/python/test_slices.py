"""Explanations and gaps, against NumPy, SciPy, statsmodels, scikit-learn and fairlearn."""

import json

import numpy as np
import pytest
import tallymark as tm
from fairlearn import metrics as fair
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.multitest import multipletests


def sliced(like, keys, truth, prediction, weight=None):
    state = tm.Sliced(like, by="k")
    state.add(truth, prediction, weight=weight, key=keys)
    return state


def binary_rows(rng, shares, rows=4000, broken=()):
    keys = rng.choice(len(shares), rows, p=np.array(shares) / sum(shares))
    score = rng.beta(1 + keys % 3, 2)
    truth = rng.random(rows) < np.where(np.isin(keys, broken), 1 - score, score)
    return keys.astype(str), truth.astype(int), score, rng.uniform(0.5, 3, rows)


def regression_rows(rng, shares, rows=4000):
    keys = rng.choice(len(shares), rows, p=np.array(shares) / sum(shares))
    truth = rng.poisson(1 + keys).astype(float)
    prediction = truth + rng.gamma(1 + keys, rng.uniform(0.5, 1))
    return keys.astype(str), truth, prediction, rng.uniform(0.5, 3, rows)


def test_the_split_is_kitagawas_with_weights():
    rng = np.random.default_rng(1)
    tables = binary_rows(rng, [5, 3, 2]), binary_rows(rng, [2, 3, 5], 9000, broken=[1])
    why = tm.explain_change(*(sliced(tm.Binary(intervals=True), *each) for each in tables))
    w, m = np.empty((2, 2, 3))
    for side, (keys, y, p, weight) in enumerate(tables):
        for k in range(3):
            own = keys == str(k)
            w[side, k] = weight[own].sum() / weight.sum()
            m[side, k] = sk.log_loss(y[own], p[own], sample_weight=weight[own])
    assert why.metric == "log_loss"
    assert why.within == pytest.approx(w.mean(0) @ (m[1] - m[0]))
    assert why.mix == pytest.approx((w[1] - w[0]) @ m.mean(0))
    assert [(each.key, each.verdict) for each in why.changed] == [("1", "worse")]
    assert why.changed[0].within_share == pytest.approx(
        w[:, 1].mean() * (m[1, 1] - m[0, 1]) / why.difference
    )
    assert json.loads(why.to_json())["explanation"]["mix"]["effect"] == why.mix
    assert "1 of 3 tested slices" in repr(why)
    assert "1 of 3 tested slices" in why.to_html()


@pytest.mark.parametrize(
    ("like", "make_rows", "exact", "approximate"),
    [
        (
            tm.Binary(beta=2, bins=64),
            binary_rows,
            "precision fdr npv false_omission_rate recall fnr specificity fpr prevalence accuracy "
            "threat_score f1 fbeta log_loss brier",
            "roc_auc mcc average_precision",
        ),
        (
            tm.Regression(metrics="all", bins=64),
            regression_rows,
            "mse rmse mae mape rmspe msle rmsle bias wape smape huber gamma_deviance r2_7 r2_8",
            "r2 max_error median_absolute_error",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:.*wide bounds")
def test_only_what_is_no_ratio_of_sums_leaves_a_remainder(like, make_rows, exact, approximate):
    rng = np.random.default_rng(2)
    a = sliced(like, *make_rows(rng, [5, 3, 2, 0.02, 1, 0]))
    b = sliced(like, *make_rows(rng, [2, 3, 5, 1, 0, 1]))
    before, after = a.compute(), b.compute()
    for metric in f"{exact} {approximate}".split():
        why = tm.explain_change(a, b, rank_by=metric)
        assert (why.remainder == 0) == (metric in exact.split()), metric
        assert any("not a mean" in note for note in why.notes) == (why.remainder != 0)
        effects = sum((each.within or 0) + (each.mix or 0) for each in why.slices)
        assert effects + why.remainder == pytest.approx(after[metric] - before[metric])
        verdicts = {each.key: each.verdict for each in why.slices}
        assert (verdicts["4"], verdicts["5"]) == ("gone", "new")


def test_r2_has_no_remainder_while_the_truths_stay():
    rng = np.random.default_rng(3)
    keys, truth, prediction, weight = regression_rows(rng, [1, 1, 1])
    a = sliced(tm.Regression(), keys, truth, prediction, weight)
    b = sliced(tm.Regression(), keys, truth, prediction + (keys == "2"), weight)
    why = tm.explain_change(a, b, rank_by="r2")
    assert (why.slices[0].key, why.remainder) == ("2", 0)
    assert why.slices[0].within_share == pytest.approx(1)


def test_p_values_are_scipys_and_q_values_are_statsmodels():
    rng = np.random.default_rng(4)
    shares = rng.uniform(1, 4, 25)
    tables = binary_rows(rng, shares)[:3], binary_rows(rng, shares, 9000, broken=range(6))[:3]
    a, b = (sliced(tm.Binary(intervals=True), *each) for each in tables)

    def of_mean(key):
        losses = [((y - p) ** 2)[keys == key] for keys, y, p in tables]
        return max(stats.ttest_ind(*losses, equal_var=equal).pvalue for equal in (False, True))

    def of_rate(key):
        hits = [(y == (p >= 0.5))[keys == key] for keys, y, p in tables]
        pooled = stats.chi2_contingency([[each.sum(), (~each).sum()] for each in hits]).pvalue
        distance = abs(hits[0].mean() - hits[1].mean()) - sum(0.5 / len(each) for each in hits)
        error = np.sqrt(sum(each.var() / len(each) for each in hits))
        return max(pooled, 2 * stats.norm.sf(max(distance, 0) / error))

    for metric, reference in [("brier", of_mean), ("accuracy", of_rate)]:
        why = tm.explain_change(a, b, rank_by=metric, false_discovery_rate=0.1)
        p_values = [reference(each.key) for each in why.slices]
        rejected, q_values, *_ = multipletests(p_values, 0.1, "fdr_bh")
        assert [each.p_value for each in why.slices] == pytest.approx(p_values, rel=1e-8, abs=0)
        assert [each.q_value for each in why.slices] == pytest.approx(q_values, rel=1e-8, abs=0)
        assert [each in why.changed for each in why.slices] == list(rejected)
        assert 0 < len(why.changed) < why.tested == 25
        effects = [abs(each.within) for each in why.changed]
        assert effects == sorted(effects, reverse=True)


def test_false_discoveries_are_rare_with_skewed_losses_and_unequal_states():
    rng = np.random.default_rng(5)

    def state(rows):
        keys = np.repeat(np.array(list("abcdefghij")), rows)
        like = tm.Regression(metrics="mse", intervals=True)
        return sliced(like, keys, np.zeros(len(keys)), rng.normal(size=len(keys)))

    # Nothing has changed, so any discovery is false. At a rate of 5%, 5 runs would have one.
    assert sum(bool(tm.explain_change(state(600), state(30)).changed) for _ in range(100)) <= 5


def test_gaps_are_fairlearns():
    keys, y, p, weight = binary_rows(np.random.default_rng(6), [5, 3, 2, 1])
    gaps = tm.gaps(sliced(tm.Binary(), keys, y, p, weight))
    called = (p >= 0.5).astype(int)
    for name, function, predicted in [
        ("selection_rate", fair.selection_rate, called),
        ("tpr", fair.true_positive_rate, called),
        ("fpr", fair.false_positive_rate, called),
        ("f1", sk.f1_score, called),
        ("roc_auc", sk.roc_auc_score, p),
    ]:
        frame = fair.MetricFrame(
            metrics=function,
            y_true=y,
            y_pred=predicted,
            sensitive_features=keys,
            sample_params={"sample_weight": weight},
        )
        gap = gaps[name]
        assert (gap.gap, gap.ratio) == pytest.approx((frame.difference(), frame.ratio()))
        assert (gap.gap_to_overall, gap.ratio_to_overall) == pytest.approx(
            (frame.difference(method="to_overall"), frame.ratio(method="to_overall"))
        )
        assert gap.lowest.key == frame.by_group.idxmin()
        assert gap.highest.key == frame.by_group.idxmax()
    given = {"sensitive_features": keys, "sample_weight": weight}
    odds = gaps["recall"], gaps["fpr"]
    assert gaps["selection_rate"].ratio == pytest.approx(
        fair.demographic_parity_ratio(y, called, **given)
    )
    assert max(each.gap for each in odds) == pytest.approx(
        fair.equalized_odds_difference(y, called, **given)
    )
    assert min(each.ratio for each in odds) == pytest.approx(
        fair.equalized_odds_ratio(y, called, **given)
    )


def test_a_slice_without_positives_has_no_recall_and_makes_no_gap():
    state = sliced(tm.Binary(), list("aabbc"), [1, 1, 1, 1, 0], [0.9, 0.1, 0.9, 0.9, 0.2])
    gap = tm.gaps(state, metrics="recall")["recall"]
    assert (gap.gap, gap.ratio, gap.slices) == (0.5, 0.5, 2)
    assert "undefined in 1 slice" in gap.note


def test_refusals_name_the_keyword():
    state = sliced(tm.Binary(), ["a", "b"], [1, 0], [0.9, 0.2])
    with pytest.raises(ValueError, match=r"rank_by=.*count"):
        tm.explain_change(state, state, rank_by="tp")
    with pytest.raises(ValueError, match="the same by="):
        tm.explain_change(state, state.total())
    with pytest.raises(ValueError, match="top="):
        tm.compare_html(state, state, top=0)
    with pytest.raises(TypeError, match="takes states"):
        tm.gaps(state.compute())
    assert "<h1>May</h1>" in tm.compare_html(state.total(), state.total(), title="May")
