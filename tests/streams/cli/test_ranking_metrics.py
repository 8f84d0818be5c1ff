"""The ranking metrics against their definitions, and ndcg@5 wherever a metric is named."""

import decimal
import random
from collections import Counter
from fractions import Fraction
from itertools import chain, permutations, product

import oracle
from harness import CommandTest

RANKING = ["--task", "ranking", "--query", "q", "--truth", "y", "--score", "p"]
NOT_RETRIEVED = float("-inf")


def of_order(ranked, truths, k, gain):
    def dcg(order):
        discounts = (oracle.ln(Fraction(2)) / oracle.ln(Fraction(i + 2)) for i in range(k))
        return sum(gain(y) * each for y, each in zip(order, discounts, strict=False) if y > 0)

    ranks = [rank for rank, y in enumerate(ranked, 1) if y > 0]
    top = [rank for rank in ranks if rank <= k]
    relevant = sum(y > 0 for y in truths)
    figures = {
        f"ndcg_at_{k}": dcg(ranked) / dcg(sorted(truths, reverse=True)),
        f"precision_at_{k}": Fraction(len(top), k),
        f"recall_at_{k}": Fraction(len(top), relevant),
        f"hit_rate_at_{k}": Fraction(bool(top)),
    }
    for suffix, found in (("", ranks), (f"_at_{k}", top)):
        precisions = (Fraction(count, rank) for count, rank in enumerate(found, 1))
        figures[f"map{suffix}"] = sum(precisions, Fraction()) / relevant
        figures[f"mrr{suffix}"] = Fraction(1, found[0]) if found else Fraction()
    if others := [rank for rank in range(1, len(ranked) + 1) if rank not in ranks and ranks]:
        right = sum(rank < other for rank in ranks for other in others)
        figures["gauc"] = Fraction(right, len(ranks) * len(others))
    return figures


def of_queries(queries, k, gain):
    """Each query is its weight and its items, which are pairs of a truth and a score."""
    sums, weights = Counter(), Counter()
    for weight, items in queries:
        truths = [y for y, _ in items]
        if max(truths) <= 0:
            continue
        scores = sorted({p for _, p in items} - {NOT_RETRIEVED}, reverse=True)
        ties = [permutations(y for y, p in items if p == score) for score in scores]
        orders = [list(chain(*order)) for order in product(*ties)]
        for order in orders:
            for name, value in of_order(order, truths, k, gain).items():
                share = Fraction(weight) * (len(order) if name == "gauc" else 1) / len(orders)
                sums[name] += share * value
                weights[name] += share
    return {name: sums[name] / weights[name] for name in sums}


class RankingMetrics(CommandTest):
    def queries(self, seed, count):
        rng = random.Random(seed)
        truths, scores = [-1, 0, 0, 0.3, 1, 2.75], [NOT_RETRIEVED, -1, 0.1, 0.2, 0.3, 7]
        queries = [
            (rng.uniform(0.1, 3), [(rng.choice(truths), rng.choice(scores)) for _ in range(5)])
            for _ in range(count)
        ]
        rows = [(q, q % 2, w, *item) for q, (w, items) in enumerate(queries) for item in items]
        return queries, self.table("q,side,w,y,p", rows)

    def test_figures_follow_their_definitions(self):
        queries, data = self.queries(1, 25)
        gains = {"linear": Fraction, "exponential": lambda y: Fraction(2 ** decimal.Decimal(y) - 1)}
        for (name, gain), k in zip(gains.items(), (2, 3), strict=True):
            flags = ["--weight", "w", "--k", k, "--gain", name, "--metrics", "everything"]
            ours = self.json("eval", data, *RANKING, *flags)["metrics"]
            expected = of_queries(queries, k, gain)
            self.assertEqual(set(ours), set(expected))
            for metric, exact in expected.items():
                self.assertLessEqual(oracle.ulps(ours[metric], float(exact)), 4, metric)

    def test_a_member_of_a_family_works_wherever_a_metric_does(self):
        for seed, name in enumerate("ab"):
            flags = ["--k", "2,4", "--by", "side", "--intervals", "--save", name]
            whole = self.json("eval", self.queries(seed, 60)[1], *RANKING, *flags)["metrics"]
        narrow = self.json("merge", "b", "--metrics", "ndcg@4,recall")["metrics"]
        self.assertEqual(list(narrow), ["ndcg_at_4", "recall_at_2", "recall_at_4"])
        self.assertEqual(narrow["ndcg_at_4"], whole["ndcg_at_4"])
        self.assertEqual(
            self.json("compare", "a", "b")["metrics"]["ndcg_at_2"]["b"], whole["ndcg_at_2"]
        )
        gaps = self.json("gaps", "b", "--metrics", "ndcg,hit_rate@2")["metrics"]
        self.assertEqual(list(gaps), ["ndcg_at_2", "ndcg_at_4", "hit_rate_at_2"])
        self.run_command("report", "b", "--rank-by", "recall@4", "--output", "page.html")
        self.assertIn("NDCG@4", self.bytes("page.html").decode())
