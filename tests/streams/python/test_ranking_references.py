"""The ranking metrics against scikit-learn and trec_eval, and families of metrics in Python."""

import numpy as np
import pytest
import pytrec_eval
import sklearn.metrics as sk
import tallymark
from numpy.testing import assert_allclose


def make_lists(seed, queries=60, items=25):
    rng = np.random.default_rng(seed)
    relevance = rng.integers(1, 5, (queries, items)) * (rng.random((queries, items)) < 0.25)
    relevance[:, 0], relevance[:, 1] = 2, 0
    return relevance, relevance / 4 + rng.normal(size=relevance.shape), rng.uniform(1, 3, queries)


def report_of(state, relevance, scores, weights=None):
    items = scores.shape[1]
    weights = None if weights is None else weights.repeat(items)
    state.add(relevance.ravel(), scores.ravel(), weights, query=np.arange(scores.size) // items)
    return state.compute()


@pytest.mark.parametrize("gain", ["linear", "exponential"])
@pytest.mark.parametrize("decimals", [15, 0], ids=["distinct", "tied"])
def test_ndcg_and_gauc_agree_with_scikit_learn(gain, decimals):
    relevance, scores, weights = make_lists(1)
    scores = scores.round(decimals)
    report = report_of(tallymark.Ranking(k=[1, 5, 100], gain=gain), relevance, scores, weights)
    gains = relevance if gain == "linear" else 2.0**relevance - 1
    for k in (1, 5, 100):
        theirs = sk.ndcg_score(gains, scores, k=k, sample_weight=weights)
        assert_allclose(report[f"ndcg@{k}"], theirs, rtol=1e-13)
    areas = [sk.roc_auc_score(y > 0, p) for y, p in zip(relevance, scores, strict=True)]
    assert_allclose(report["gauc"], np.average(areas, weights=weights), rtol=1e-13)


def test_agrees_with_trec_eval_where_some_items_were_not_retrieved():
    relevance, scores, _ = make_lists(2)
    relevance[:, 2] = -1
    scores[np.random.default_rng(3).random(scores.shape) < 0.3] = -np.inf
    qrels = {str(q): {str(i): int(y) for i, y in enumerate(row)} for q, row in enumerate(relevance)}
    run = {
        str(q): {str(i): float(p) for i, p in enumerate(row) if p > -np.inf}
        for q, row in enumerate(scores)
    }
    names = {"ndcg_cut": "ndcg", "P": "precision", "recall": "recall", "success": "hit_rate"}
    names["map_cut"] = "map"
    measures = {f"{name}.3,10,30" for name in names} | {"map", "recip_rank"}
    theirs = pytrec_eval.RelevanceEvaluator(qrels, measures).evaluate(run).values()

    report = report_of(tallymark.Ranking("everything", k=[3, 10, 30]), relevance, scores)
    pairs = {f"{name}_{k}": f"{own}@{k}" for name, own in names.items() for k in (3, 10, 30)}
    for name, own in (pairs | {"map": "map", "recip_rank": "mrr"}).items():
        mean = np.mean([query[name] for query in theirs])
        assert_allclose(report[own], mean, rtol=1e-13, err_msg=own)


def test_top_k_accuracy_takes_several_k():
    rng = np.random.default_rng(4)
    truths, scores = rng.integers(0, 7, 200), rng.dirichlet(np.ones(7), 200)
    state = tallymark.Multiclass(classes=range(7), top_k=[5, 1])
    state.add(truths, scores)
    report = state.compute()
    assert report["top_1_accuracy"] == report["accuracy"]
    assert_allclose(report["accuracy@5"], sk.top_k_accuracy_score(truths, scores, k=5))


def test_k_is_one_whole_number_or_several():
    for k in ([10, 5], (5, 10), np.array([5, 10]), range(5, 11, 5)):
        assert tallymark.Ranking("ndcg", k=k).metrics == ("ndcg_at_5", "ndcg_at_10")
    assert tallymark.Ranking("ndcg", k=np.int64(3)).metrics == ("ndcg_at_3",)
    with pytest.raises(TypeError, match="k must be an integer"):
        tallymark.Ranking(k=[2.5])
    with pytest.raises(ValueError, match="at least 1"):
        tallymark.Ranking(k=[5, 0])
