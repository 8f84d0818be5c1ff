// The declarations of the two tasks that estimate a binary model's metrics without labels.

#include <utility>
#include <vector>

#include "engine/number_rows.h"
#include "tallymark/errors.h"
#include "tallymark/estimate.h"
#include "tallymark/text.h"
#include "tasks/binary/metric_list.h"
#include "tasks/binary/options.h"
#include "tasks/estimate/metrics.h"

namespace tallymark {
namespace tasks {
namespace {

using boost::mp11::mp_list;

// Stored states name their metrics, and in binary_with_estimate a name chooses its estimate too. So
// this list can never grow.
using Estimable =
    mp_list<TruePositives, FalsePositives, FalseNegatives, TrueNegatives, Precision,
            NegativePredictiveValue, Recall, Specificity, FalsePositiveRate, Prevalence, Accuracy,
            BalancedAccuracy, F1, FBeta, Mcc, LogLoss, Brier, RocAuc, RocAucLow, RocAucHigh,
            AveragePrecision, AveragePrecisionLow, AveragePrecisionHigh>;
constexpr size_t kEstimates = boost::mp11::mp_size<Estimable>::value;

template <class M>
using EstimateAlone = internal::EstimateOf<M, Estimate::kAlone>;
template <class M>
using EstimateBeside = internal::EstimateOf<M, Estimate::kBeside>;
template <class M>
using AndItsEstimate = boost::mp11::mp_if<boost::mp11::mp_contains<Estimable, M>,
                                          mp_list<M, EstimateBeside<M>>, mp_list<M>>;

constexpr auto kEstimateColumns =
    std::to_array<ColumnInfo>({{"truth", ColumnType::kLabel}, {"prediction", ColumnType::kScore}});

constexpr std::array kEstimateOptions = {
    &internal::kScoreKindOption, &kThreshold,           &kBeta, &internal::kBinsOption,
    &internal::kBinsFromOption,  &internal::kClipOption};

// Rows are checked as a binary task's are. Where they have no truth, 0 stands in for it.
std::optional<Rejection> CheckEstimated(const Settings& settings, const Columns& columns,
                                        double weight) {
  std::array<double, 2> values = {};
  if (columns.size() == 2) columns.front().numbers.Read(0, 1, &values.front());
  columns.back().numbers.Read(0, 1, &values.back());
  const internal::NumberRows rules(settings, kEstimateColumns);
  return rules.IsGood(values, weight) ? std::nullopt : rules.Fault(values, weight);
}

internal::Intake FeedEstimated(const Settings& settings, const Columns& columns, Column weights,
                               size_t rows, internal::Statistics& statistics) {
  const bool has_truths = columns.size() == 2;
  const std::vector<uint8_t> zeros(has_truths ? 0 : rows);
  const std::array<Column, 2> both = {has_truths ? columns.front().numbers : Column(zeros),
                                      columns.back().numbers};
  internal::Intake intake =
      internal::NumberRows(settings, kEstimateColumns).Feed(settings, both, weights, statistics);
  Rejections& counts = intake.rejected;
  if (has_truths) counts.estimated = rows - counts.total() - counts.ignored;
  return intake;
}

constexpr internal::RowRules kEstimateRules = {CheckEstimated, FeedEstimated};

absl::Status CompleteEstimate(const NamedOptions& given, Settings& settings) {
  if (settings.score_kind != ScoreKind::kProbability && settings.score_kind != ScoreKind::kLogit) {
    return absl::InvalidArgumentError(
        text::Cat("an estimate needs calibrated probabilities or logits, but the score kind is ",
                  Name(settings.score_kind)));
  }
  if (settings.cluster)
    return absl::InvalidArgumentError(
        "`cluster` does not go with an estimate; for the realized figures' intervals, leave the "
        "estimate out");
  if (settings.task_info->estimate == Estimate::kAlone && settings.confidence)
    return absl::InvalidArgumentError(
        "`intervals` is for realized figures, and an estimate has none");
  return CompleteBinary(given, settings);
}

}  // namespace

extern constexpr TaskInfo kEstimatedBinary = {
    .name = "estimated_binary",
    .help = "What a classifier's metrics should be, from its calibrated probabilities alone.",
    .columns = std::span(kEstimateColumns).last(1),
    .options = kEstimateOptions,
    .metrics = TableOf(boost::mp11::mp_transform<EstimateAlone, Estimable>(), kEstimates),
    .task = Task::kBinary,
    .always_stored = kBinaryAlwaysStored,
    .complete = CompleteEstimate,
    .rows = &kEstimateRules,
    .estimate = Estimate::kAlone};

extern constexpr TaskInfo kBinaryWithEstimate = {
    .name = "binary_with_estimate",
    .help = "The metrics of a binary task, beside what its probabilities alone would predict.",
    .columns = kEstimateColumns,
    .options = kBinaryOptions,
    .metrics =
        TableOf(boost::mp11::mp_flatten<boost::mp11::mp_transform<AndItsEstimate, BinaryMetrics>>(),
                kBinaryDefaults + kEstimates),
    .task = Task::kBinary,
    .always_stored = kBinaryAlwaysStored,
    .complete = CompleteEstimate,
    .rows = &kEstimateRules,
    .estimate = Estimate::kBeside};

}  // namespace tasks

absl::StatusOr<EstimatedBinary> EstimatedBinary::Create(const BinaryOptions& options) {
  NamedOptions named = ByName(options);
  for (const auto& [name, unset] : ByName(BinaryOptions())) {
    if (named[name] == unset) named.erase(name);
  }
  TALLYMARK_ASSIGN_OR_RETURN(state, internal::State::Create(info(), named));
  return EstimatedBinary(std::move(state));
}

const TaskInfo& EstimatedBinary::info() { return tasks::kEstimatedBinary; }
const TaskInfo& BinaryWithEstimate::info() { return tasks::kBinaryWithEstimate; }

}  // namespace tallymark
