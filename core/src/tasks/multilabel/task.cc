// The declaration of multilabel classification.

#include <array>

#include "engine/output_names.h"
#include "tallymark/multilabel.h"
#include "tasks/binary/options.h"
#include "tasks/multilabel/metrics.h"

namespace tallymark {
namespace multilabel {
namespace {

constexpr OptionInfo kLabelNames = {
    .name = "label_names",
    .type = OptionType::kList,
    .help = "The names of the labels, in the order of their columns."};

constexpr auto kColumns = std::to_array<ColumnInfo>(
    {{.name = "truth", .type = ColumnType::kLabel, .parts = &kLabelNames},
     {.name = "prediction", .type = ColumnType::kScore, .parts = &kLabelNames}});

constexpr std::array kOptions = {
    &kLabelNames,           &internal::kScoreKindOption, &tasks::kThreshold,
    &internal::kBinsOption, &internal::kBinsFromOption,  &internal::kClipOption};

// The areas are not among the defaults, because they take a histogram for each label.
constexpr MetricTable kMetrics =
    internal::kMetricTable<11, HammingLoss, SubsetAccuracy, PrecisionMicro, PrecisionMacro,
                           PrecisionSamples, RecallMicro, RecallMacro, RecallSamples, F1Micro,
                           F1Macro, F1Samples, RocAucMacro, RocAucMacro::Low, RocAucMacro::High,
                           AveragePrecisionMacro, AveragePrecisionMacro::Low,
                           AveragePrecisionMacro::High>;

absl::Status Complete(const NamedOptions& given, Settings& settings) {
  TALLYMARK_RETURN_IF_ERROR(internal::NameOutputs("label", settings));
  return tasks::CompleteBinary(given, settings);
}

}  // namespace
}  // namespace multilabel

namespace tasks {

extern constexpr TaskInfo kMultilabel = {
    .name = "multilabel",
    .help = "The quality of a classifier that gives each row any number of labels.",
    .columns = multilabel::kColumns,
    .options = multilabel::kOptions,
    .metrics = multilabel::kMetrics,
    .complete = multilabel::Complete};

}  // namespace tasks

const TaskInfo& Multilabel::info() { return tasks::kMultilabel; }

NamedOptions ByName(const MultilabelOptions& options) {
  NamedOptions named = options.by_name;
  if (!options.label_names.empty()) named.insert({"label_names", options.label_names});
  named.insert({{"metrics", options.metrics},
                {"score_kind", Name(options.score_kind)},
                {"threshold", options.threshold},
                {"bins", internal::BinsValue(options.bins)},
                {"bins_from", options.bins_from},
                {"clip", options.clip},
                {"intervals", options.intervals},
                {"confidence", options.confidence},
                {"cluster", options.cluster}});
  return named;
}

}  // namespace tallymark
