// The declaration of ranking, and its typed class.

#include <array>

#include "tallymark/internal/metric_table.h"
#include "tallymark/ranking.h"
#include "tasks/ranking/metrics.h"
#include "tasks/ranking/options.h"

namespace tallymark {
namespace ranking {
namespace {

constexpr auto kColumns = std::to_array<ColumnInfo>(
    {{.name = "truth", .type = ColumnType::kNumber, .is_list = true},
     {.name = "prediction", .type = ColumnType::kScore, .is_list = true}});

constexpr std::array kOptions = {&kCutoffs, &kGain};

constexpr MetricTable kMetrics =
    internal::kMetricTable<7, Ndcg, Precision, Recall, HitRate, Map, Mrr, Gauc, MapAtK, MrrAtK>.WithAllFixedAt(
        7);

// Only the order of the scores matters.
absl::Status Complete(const NamedOptions& /*given*/, Settings& settings) {
  settings.score_kind = ScoreKind::kRaw;
  return absl::OkStatus();
}

QueryRow InCluster(QueryRow query, Cluster cluster) {
  query.numbers.push_back(cluster);
  return query;
}

}  // namespace
}  // namespace ranking

namespace tasks {

extern constexpr TaskInfo kRanking = {
    .name = "ranking",
    .help =
        "The quality of ranked lists, such as search results or recommendations, as a mean over "
        "queries.",
    .columns = ranking::kColumns,
    .options = ranking::kOptions,
    .metrics = ranking::kMetrics,
    .complete = ranking::Complete};

}  // namespace tasks

const TaskInfo& Ranking::info() { return tasks::kRanking; }

NamedOptions ByName(const RankingOptions& options) {
  NamedOptions named = options.by_name;
  if (!options.k.empty())
    named.emplace("k", OptionValue::Numbers(options.k.begin(), options.k.end()));
  named.insert({{"metrics", options.metrics},
                {"gain", options.gain == GainKind::kLinear ? "linear" : "exponential"},
                {"intervals", options.intervals},
                {"confidence", options.confidence},
                {"cluster", options.cluster}});
  return named;
}

QueryRow::QueryRow(Column relevance, Column scores, Number query_weight) {
  AppendList(relevance).AppendList(scores);
  weight = query_weight.value();
}

bool RankingInput::Add(Column relevance, Column scores, Number weight) {
  return Add(QueryRow(relevance, scores, weight));
}

bool RankingInput::Add(Column relevance, Column scores, Cluster cluster, Number weight) {
  return Add(ranking::InCluster({relevance, scores, weight}, cluster));
}

absl::StatusOr<size_t> RankingInput::AddItems(const Items& items) {
  const absl::StatusOr<Queries> queries = Queries::Gather(state_.settings(), items);
  if (!queries.ok()) return queries.status();
  if (!queries->agreement().ok()) return queries->agreement();
  size_t accepted = 0;
  queries->ForEachRun(
      [&](size_t first, size_t count) {
        accepted += state_.AddBatch(queries->columns(first, count), queries->weights(first, count));
        return true;
      },
      [&](size_t query) { state_.Reject(*queries->fault(query)); });
  return accepted;
}

std::optional<Rejection> RankingInput::Check(Column relevance, Column scores, Cluster cluster,
                                             Number weight) const {
  return Check(ranking::InCluster({relevance, scores, weight}, cluster));
}

}  // namespace tallymark
