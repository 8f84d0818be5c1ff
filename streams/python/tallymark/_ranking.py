"""The accumulator of ranked lists. docs/tasks/ranking.md is the guide."""

from typing import Any

from ._accumulators import _NO_CLUSTER, _cluster_column, _OfTask
from ._rows import add_rows


class Ranking(_OfTask, kind="ranking"):
    """NDCG, precision, recall and hit rate at each k, MAP, MRR and GAUC, as means over queries.

    One query is one row, so `rows` and `rejected` count queries.
    """

    def add(
        self,
        relevance: Any,
        score: Any,
        weight: Any = None,
        cluster: Any = _NO_CLUSTER,
        *,
        query: Any = None,
    ) -> int:
        """Adds whole queries, and returns how many were accepted.

        Without `query`, the relevance and the scores are 2-D arrays or columns of lists, with a row
        for each query, or two 1-D arrays for one query. The score of an item that was not
        retrieved is -inf.

        Args:
            weight, cluster: One for each query. With `query` there is one for each item, and those
                of a query must be equal.
            query: The id of each item's query, which makes all columns flat. The items may come in
                any order, but this call must have all those of its queries: an id from an earlier
                call raises ValueError. `tallymark.evaluate` gathers queries across chunks.
        """
        columns = {"truth": relevance, "prediction": score, "query": query}
        columns |= _cluster_column(cluster)
        return add_rows(self._native, self._shape, self._spelling, columns, weight)
