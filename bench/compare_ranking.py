"""Ranking metrics, against scikit-learn, torchmetrics and ranx. It also runs on its own."""

from functools import partial
from typing import Any

import numba
import numpy as np
import ranx
import sklearn.metrics
import tallymark
import torch
from timing import Figures, compare, print_head
from torchmetrics import MetricCollection, retrieval

QUERIES = 20_000
FEWER_QUERIES = 1_000  # for torchmetrics, which loops over them in Python
ITEMS = 100
NDCG = ["ndcg@10"]
SIX = [*NDCG, "precision@10", "recall@10", "hit_rate@10", "map", "mrr"]

torch.set_num_threads(1)
sklearn.set_config(assume_finite=True, skip_parameter_validation=True)


def make_lists(relevant_share: float) -> tuple[Any, Any]:
    """Grades from 0 to 3, and scores without ties even as floats. Each list has a relevant item."""
    rng = np.random.default_rng(3)
    shape = (QUERIES, ITEMS)
    relevance = rng.integers(1, 4, shape) * (rng.random(shape) < relevant_share)
    relevance[:, 0] = 1
    ranks = (relevance / 2 + rng.normal(size=shape)).argsort().argsort()
    return relevance.astype(float), (ranks + 1) / 128


def flat(relevance: Any, scores: Any) -> tuple[Any, Any, Any]:
    return relevance.ravel(), scores.ravel(), np.repeat(np.arange(len(scores)), ITEMS)


def by_tallymark(metrics: list[str], relevance: Any, scores: Any, query: Any = None) -> Figures:
    state = tallymark.Ranking(metrics)
    state.add(relevance, scores, query=query)
    report = state.compute()
    return {name: report[name] for name in metrics}


def by_scikit_learn(relevance: Any, scores: Any, ignore_ties: bool) -> Figures:
    return {"ndcg@10": sklearn.metrics.ndcg_score(relevance, scores, k=10, ignore_ties=ignore_ties)}


def by_torchmetrics(metrics: list[str], relevance: Any, scores: Any, query: Any) -> Figures:
    every = {
        "ndcg@10": retrieval.RetrievalNormalizedDCG(top_k=10),
        "precision@10": retrieval.RetrievalPrecision(top_k=10),
        "recall@10": retrieval.RetrievalRecall(top_k=10),
        "hit_rate@10": retrieval.RetrievalHitRate(top_k=10),
        "map": retrieval.RetrievalMAP(),
        "mrr": retrieval.RetrievalMRR(),
    }
    chosen = MetricCollection({name: every[name] for name in metrics})
    chosen.update(*map(torch.from_numpy, (scores, relevance.astype(np.int64), query)))
    return {name: float(value) for name, value in chosen.compute().items()}


def for_ranx(relevance: Any, scores: Any) -> tuple[Any, Any]:
    """Its innermost form: the relevant items and the run, as (id, value) from the highest down."""
    qrels, run = numba.typed.List(), numba.typed.List()
    for grades, own in zip(relevance, scores, strict=True):
        best = np.argsort(-grades)[: np.count_nonzero(grades)]
        qrels.append(np.column_stack([best, grades[best]]))
        order = np.argsort(-own)
        run.append(np.column_stack([order, own[order]]))
    return qrels, run


def by_ranx(metrics: list[str], qrels: Any, run: Any) -> Figures:
    figures = ranx.evaluate(qrels, run, metrics, threads=1)
    return figures if len(metrics) > 1 else {metrics[0]: figures}


def main() -> None:
    print_head("Ranking", "ns/item", "Peer", "ns/item", "Speed ratio")
    sparse = make_lists(0.1)
    for share, lists in (("a tenth", sparse), ("half", make_lists(0.5))):
        ranked = for_ranx(*lists)
        by_ranx(SIX, *ranked)  # which compiles it
        ndcg_score = partial(by_scikit_learn, *lists)
        peers = {
            "ranx, already sorted": partial(by_ranx, NDCG, *ranked),
            "scikit-learn, `ignore_ties`": partial(ndcg_score, ignore_ties=True),
            "scikit-learn": partial(ndcg_score, ignore_ties=False),
        }
        items = QUERIES * ITEMS
        compare(f"NDCG@10, {share} relevant", partial(by_tallymark, NDCG, *lists), peers, items)
        of_six = {"ranx, already sorted": partial(by_ranx, SIX, *ranked)}
        compare(f"Six metrics, {share} relevant", partial(by_tallymark, SIX, *lists), of_six, items)

    relevance, scores, query = flat(*(each[:FEWER_QUERIES] for each in sparse))
    for work, metrics, truths in (
        ("NDCG@10, rows with query ids", NDCG, relevance),
        ("Six metrics, the same with labels", SIX, np.sign(relevance)),
    ):
        ours, theirs = (
            partial(side, metrics, truths, scores, query)
            for side in (by_tallymark, by_torchmetrics)
        )
        compare(work, ours, {"torchmetrics": theirs}, len(query), rounds=3, tolerance=1e-5)


if __name__ == "__main__":
    main()
