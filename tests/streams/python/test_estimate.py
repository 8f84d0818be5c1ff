"""Estimates without labels, against scikit-learn on doubled rows, and beside realized figures."""

import json
import time

import numpy as np
import pytest
import tallymark
from numpy.testing import assert_allclose
from scipy import special
from sklearn import metrics
from tallymark import Binary, BinaryWithEstimate, EstimatedBinary, Monitor

RNG = np.random.default_rng(1)
LOGITS = RNG.normal(-0.5, 2, 600)
P = special.expit(LOGITS)
TRUTH = RNG.random(600) < P
WEIGHT = RNG.gamma(2, 1, 600)
OF_SCORES = {
    "roc_auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
    "log_loss": metrics.log_loss,
    "brier": metrics.brier_score_loss,
}
OF_LABELS = {
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "f1": metrics.f1_score,
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "mcc": metrics.matthews_corrcoef,
}


def filled(state, *columns, **more):
    state.add(*columns, **more)
    return state


def estimates_in(report):
    return {name: value for name, value in report.items() if name.startswith("estimated_")}


@pytest.mark.parametrize(("kind", "scores"), [("probability", P), ("logit", LOGITS)])
def test_against_scikit_learn(kind, scores):
    ours = filled(EstimatedBinary(score_kind=kind), scores, weight=WEIGHT).compute()
    truth, p = np.repeat([1, 0], len(P)), np.tile(P, 2)
    weight = np.concatenate([WEIGHT * P, WEIGHT * (1 - P)])
    for name, theirs in (OF_SCORES | OF_LABELS).items():
        expected = theirs(truth, p if name in OF_SCORES else p >= 0.5, sample_weight=weight)
        assert_allclose(ours[f"estimated_{name}"], expected, rtol=1e-12)


def test_it_is_marked_everywhere():
    state = filled(EstimatedBinary(["roc_auc", "prevalence"]), P)
    report = state.compute()
    assert report.estimated
    assert not filled(Binary(), TRUTH, P).compute().estimated
    assert list(report) == ["estimated_prevalence", "estimated_roc_auc"]
    assert report["roc_auc"] == report["estimated_roc_auc"]
    assert json.loads(report.to_json())["estimated"] is True
    assert ",estimated_roc_auc," in report.to_csv()
    assert "ROC AUC (estimated)" in state.to_html()
    with pytest.raises(ValueError, match="task"):
        tallymark.compare(state, filled(Binary(), TRUTH, P))


def test_a_truth_is_never_taken_for_the_score():
    like = EstimatedBinary()
    for state in (like, tallymark.LastRows(like, 10), Monitor(like, window="1h")):
        for row in ((TRUTH, P), (1, 0.8)):
            with pytest.raises(TypeError):
                state.add(*row)


def test_the_realized_figures_have_thresholds():
    both, alone = (filled(kind(), TRUTH, P) for kind in (BinaryWithEstimate, Binary))
    assert dict(both.at_threshold(best="f1")) == dict(alone.at_threshold(best="f1"))


def test_containers_take_the_scores_alone():
    whole, like = filled(EstimatedBinary(), P), EstimatedBinary()
    assert filled(like.empty(), np.column_stack([1 - P, P])) == whole
    assert tallymark.evaluate({"p": P}, like, prediction="p") == whole
    windows = tallymark.Windowed(tallymark.Sliced(like, "k"), "1h")
    windows.add(P[1:], key=TRUTH[1:], time=0)
    windows.add(prediction=P[0], key=True, time=1)
    assert dict(windows.compute()) == dict(whole.compute())
    assert dict(filled(tallymark.LastRows(like, 600), P).compute()) == dict(whole.compute())
    with pytest.raises(TypeError, match="takes no truth"):
        windows.add(TRUTH, P, key=1, time=0)
    with pytest.raises(TypeError, match="needs truth"):
        tallymark.evaluate({"p": P}, Binary(), prediction="p")


@pytest.fixture(params=["memory", "store"])
def place(request, tmp_path):
    return {"store": f"sqlite:///{tmp_path}/q.db", "name": "m"} if request.param == "store" else {}


def test_a_monitor_of_estimates_alone(place):
    with Monitor(EstimatedBinary(), window="1d", **place) as monitor:
        monitor.add(P[0])
        monitor.add(P[1:])
        monitor.flush()
        assert monitor.total() == filled(EstimatedBinary(), P)
    with pytest.raises(ValueError, match="binary_with_estimate"):
        Monitor(EstimatedBinary(), window="1d", wait="1h", **place)


def test_a_prediction_is_estimated_once_and_before_its_label(place):
    ids, now = np.arange(600), time.time()
    expected = dict(filled(EstimatedBinary(), P).compute())
    with Monitor(BinaryWithEstimate(), window="1d", wait="1h", by="k", **place) as monitor:
        monitor.add_label(ids[:10], TRUTH[:10], time=now)
        for _ in range(2):
            monitor.add_prediction(ids, P, key=ids % 2, time=now)
        for labeled in (10, 600):
            monitor.add_label(ids[:labeled], TRUTH[:labeled], time=now)
            monitor.flush()
            report = monitor.total().compute()
            assert (report.rows, report.estimated_rows) == (labeled, 600)
            assert estimates_in(report) == expected
            assert (
                dict(filled(Binary(), TRUTH[:labeled], P[:labeled]).compute()).items()
                <= dict(report).items()
            )
        whole = filled(tallymark.Sliced(BinaryWithEstimate(), "k"), TRUTH, P, key=ids % 2)
        assert monitor.total() == whole


def test_a_corrected_label_leaves_the_estimates(tmp_path):
    ids, now, like = np.arange(600), time.time(), BinaryWithEstimate(bins=64)
    store = f"sqlite:///{tmp_path}/q.db"
    with Monitor(like, window="1d", wait="1h", store=store, name="m") as monitor:
        monitor.add_prediction(ids, P, time=now)
        for labels in (~TRUTH, TRUTH):
            monitor.add_label(ids, labels, time=now, replace=True)
            monitor.flush()
        assert monitor.total() == filled(like, TRUTH, P)
