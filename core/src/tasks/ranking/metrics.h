#ifndef TALLYMARK_TASKS_RANKING_METRICS_H_
#define TALLYMARK_TASKS_RANKING_METRICS_H_

// The ranking metrics. Each is a weighted mean over the queries that it can judge.

#include <string_view>

#include "tallymark/extending/metric.h"
#include "tasks/ranking/options.h"
#include "tasks/ranking/statistics.h"

namespace tallymark::ranking {

MetricValue MeanOverQueries(const ExactSum& total, const statistics::Weight& weight,
                            const NothingRelevant& left_out);

// The base of a metric of the whole list, which is its own kind of term.
template <class Derived>
struct OfWholeList {
  using Sampling = intervals::MeanOfMoments<Spread<Derived>, intervals::Shape::kShare>;
  static MetricValue Compute(const Total<Derived>& sum, const statistics::Weight& weight,
                             const NothingRelevant& left_out) {
    return MeanOverQueries(sum.total, weight, left_out);
  }
};

// Likewise of a family of metrics of the top k.
template <class Derived, intervals::Shape OfShape = intervals::Shape::kShare>
struct OfTopK {
  static constexpr std::string_view kCutoffOption = kCutoffs.name;
  using Sampling = intervals::MeanOfMoments<SpreadAtK<Derived>, OfShape>;
  static MetricValue Compute(const TotalAtK<Derived>& sum, const statistics::Weight& weight,
                             const NothingRelevant& left_out) {
    return MeanOverQueries(sum.total, weight, left_out);
  }
};

struct Ndcg : OfTopK<Ndcg> {
  static constexpr MetricInfo kInfo = {
      .name = "ndcg_at_k",
      .formula = "mean sum of gain / log2(rank + 1) over the top k, over that of the best order",
      .aliases = "ndcg@k",
      .better = Better::kHigher,
      .title = "NDCG@k",
      .headline = 1,
      .group = "ndcg"};
  static constexpr std::string_view kId = "query_ndcg_at_k";
  static constexpr TermsFunction kTerms = NdcgTerms;
};

struct Precision : OfTopK<Precision> {
  static constexpr MetricInfo kInfo = {.name = "precision_at_k",
                                       .formula = "mean of the relevant items in the top k, over k",
                                       .aliases = "precision@k",
                                       .better = Better::kHigher,
                                       .title = "Precision@k",
                                       .headline = 6,
                                       .group = "precision"};
  static constexpr std::string_view kId = "query_precision_at_k";
  static constexpr TermsFunction kTerms = PrecisionTerms;
};

struct Recall : OfTopK<Recall> {
  static constexpr MetricInfo kInfo = {
      .name = "recall_at_k",
      .formula = "mean share of a query's relevant items that are in the top k",
      .aliases = "recall@k",
      .better = Better::kHigher,
      .title = "Recall@k",
      .headline = 4,
      .group = "recall"};
  static constexpr std::string_view kId = "query_recall_at_k";
  static constexpr TermsFunction kTerms = RecallTerms;
};

struct HitRate : OfTopK<HitRate, intervals::Shape::kRate> {
  static constexpr MetricInfo kInfo = {
      .name = "hit_rate_at_k",
      .formula = "the share of queries with a relevant item in the top k",
      .aliases = "hit_rate@k",
      .better = Better::kHigher,
      .title = "Hit rate@k",
      .headline = 7,
      .group = "hit_rate"};
  static constexpr std::string_view kId = "query_hit_at_k";
  static constexpr TermsFunction kTerms = HitTerms;
};

struct Map : OfWholeList<Map> {
  static constexpr MetricInfo kInfo = {
      .name = "map",
      .formula = "mean over queries of the mean precision at their relevant items",
      .aliases = "mean_average_precision",
      .better = Better::kHigher,
      .title = "MAP",
      .headline = 2};
  static constexpr std::string_view kId = "query_average_precision";
  static constexpr TermsFunction kTerms = AveragePrecisionTerms;
};

struct Mrr : OfWholeList<Mrr> {
  static constexpr MetricInfo kInfo = {.name = "mrr",
                                       .formula = "mean 1 / the rank of the first relevant item",
                                       .aliases = "mean_reciprocal_rank",
                                       .better = Better::kHigher,
                                       .title = "MRR",
                                       .headline = 3};
  static constexpr std::string_view kId = "query_reciprocal_rank";
  static constexpr TermsFunction kTerms = ReciprocalRankTerms;
};

struct Gauc {
  static constexpr MetricInfo kInfo = {
      .name = "gauc",
      .formula = "mean ROC AUC within a query, weighted by its items",
      .aliases = "group_auc",
      .better = Better::kHigher,
      .title = "GAUC",
      .headline = 5};
  using Sampling = intervals::MeanOfMoments<AucSpread, intervals::Shape::kShare>;
  static MetricValue Compute(const AucTotal& sum, const AucItems& items, const OneClass& left_out);
};

struct MapAtK : OfTopK<MapAtK> {
  static constexpr MetricInfo kInfo = {
      .name = "map_at_k",
      .formula = "map, with a precision of 0 at each relevant item past the top k",
      .aliases = "map@k",
      .better = Better::kHigher,
      .title = "MAP@k",
      .headline = 2};
  static constexpr std::string_view kId = "query_average_precision_at_k";
  static constexpr TermsFunction kTerms = AveragePrecisionTerms;
};

struct MrrAtK : OfTopK<MrrAtK> {
  static constexpr MetricInfo kInfo = {
      .name = "mrr_at_k",
      .formula = "mrr, with 0 for a query that has no relevant item in the top k",
      .aliases = "mrr@k",
      .better = Better::kHigher,
      .title = "MRR@k",
      .headline = 3};
  static constexpr std::string_view kId = "query_reciprocal_rank_at_k";
  static constexpr TermsFunction kTerms = ReciprocalRankTerms;
};

}  // namespace tallymark::ranking

#endif  // TALLYMARK_TASKS_RANKING_METRICS_H_
