#ifndef TALLYMARK_RANKING_H_
#define TALLYMARK_RANKING_H_

// Metrics of ranked lists, such as search results or recommendations. One query is one row, with
// the relevance and the score of each of its items.
//
//   auto search = *tallymark::Ranking::Create({.k = {5, 10}});
//   search.Add(relevance, scores);  // one query; optional weight
//   search.Compute().Get("ndcg@10");
//
// An item is relevant if its relevance is above 0. Tied scores count as the mean over their orders.
// A query with a missing value or an infinite relevance is rejected whole.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tallymark/accumulator.h"
#include "tallymark/queries.h"

namespace tallymark {

// The score of an item that was not retrieved. If it is relevant, it counts in the best order, and
// in the denominators of recall and MAP. It never has a rank.
inline constexpr double kNotRetrieved = -std::numeric_limits<double>::infinity();

// What a relevant item is worth to NDCG.
enum class GainKind {
  kLinear,       // its relevance
  kExponential,  // 2^relevance - 1
};

struct RankingOptions {
  // As for regression. "ndcg" stands for NDCG at each k, and "ndcg@20" names a k of its own.
  std::vector<std::string> metrics = {};
  // How many items at the top are judged; 10 if it is empty.
  std::vector<uint32_t> k = {};
  GainKind gain = GainKind::kLinear;
  // As for regression. Intervals are over queries.
  bool intervals = false;
  std::optional<double> confidence = std::nullopt;
  NamedOptions by_name = {};
  bool cluster = false;
};

NamedOptions ByName(const RankingOptions& options);

// One query as a value, for whoever must keep it before adding it.
struct QueryRow : AnyRow {
  QueryRow(Column relevance, Column scores, Number query_weight = 1);
  explicit QueryRow(AnyRow row) : AnyRow(std::move(row)) {}

  auto Apply(auto function) const { return function(*this); }
  static QueryRow Decode(Decoder& in) { return QueryRow(AnyRow::Decode(in)); }
};

// How a ranking accumulator takes queries. The members mean the same as NumericInput's, but there
// is no buffer.
class RankingInput {
 public:
  using Row = QueryRow;
  using Options = RankingOptions;

  bool Add(Column relevance, Column scores, Number weight = 1);
  bool Add(const QueryRow& query) { return state_.Add(query); }
  // Query i has the items from offsets[i] up to offsets[i + 1], so there is one more offset than
  // there are queries. There is one weight for each query.
  size_t AddBatch(Column relevance, Column scores, std::span<const int64_t> offsets,
                  Column weights = {}) {
    return state_.AddBatch(
        {AnyColumn::Lists(relevance, offsets), AnyColumn::Lists(scores, offsets)}, weights);
  }
  std::optional<Rejection> Check(Column relevance, Column scores, Number weight = 1) const {
    return Check(QueryRow(relevance, scores, weight));
  }
  std::optional<Rejection> Check(const QueryRow& query) const { return state_.Check(query); }

  bool Add(Column relevance, Column scores, Cluster cluster, Number weight = 1);
  size_t AddBatch(Column relevance, Column scores, std::span<const int64_t> offsets,
                  const Clusters& clusters, Column weights = {}) {
    return state_.AddBatch(
        {AnyColumn::Lists(relevance, offsets), AnyColumn::Lists(scores, offsets), clusters},
        weights);
  }
  std::optional<Rejection> Check(Column relevance, Column scores, Cluster cluster,
                                 Number weight = 1) const;

  // These take flat columns, with a value for each item, and gather them as queries.h describes.
  // A call must have all the items of its queries. They fail with kInvalidArgument, and add
  // nothing, if the columns differ in length, or the items of a query differ in weight or cluster.
  absl::StatusOr<size_t> AddBatch(const QueryIds& queries, Column relevance, Column scores,
                                  Column weights = {}) {
    return AddItems({queries, {relevance, scores}, weights});
  }
  absl::StatusOr<size_t> AddBatch(const QueryIds& queries, Column relevance, Column scores,
                                  const Clusters& clusters, Column weights = {}) {
    return AddItems({queries, {relevance, scores, clusters}, weights});
  }

 protected:
  explicit RankingInput(internal::State state) : state_(std::move(state)) {}

  internal::State state_;

 private:
  absl::StatusOr<size_t> AddItems(const Items& items);
};

// accumulator.h describes the other members. Its rows() are queries.
class Ranking : public Accumulator<Ranking, Task::kOther, RankingInput> {
 public:
  using Accumulator::Accumulator;

  static const TaskInfo& info();
};

}  // namespace tallymark

#endif  // TALLYMARK_RANKING_H_
