// The declaration of multiclass classification.

#include <algorithm>

#include "engine/settings.h"
#include "tallymark/extending/multiclass_metrics.h"
#include "tallymark/internal/metric_table.h"
#include "tallymark/multiclass.h"
#include "tallymark/text.h"

namespace tallymark {
namespace multiclass {

// rows.cc defines them.
extern const internal::RowRules kRowRules;

namespace {

constexpr auto kColumns = std::to_array<ColumnInfo>(
    {{"truth", ColumnType::kClass}, {"prediction", ColumnType::kClassScores}});

constexpr OptionInfo kClasses = {
    .name = "classes",
    .type = OptionType::kList,
    .help = "The classes that the model gives scores for. Leave it out if it predicts labels.",
    .field = &Settings::classes};

constexpr OptionInfo kTopK = {
    .name = "top_k",
    .type = OptionType::kWhole,
    .help =
        "A row counts as right if its true class has one of this many highest scores. Several "
        "numbers, such as 1,5, give top_1_accuracy and top_5_accuracy.",
    .default_value = 2.0,
    .min = 1,
    .metrics = "top_k_accuracy",
    .harmless_if_unused = true,
    .needs_scores = true,
    .field = &Settings::top_k,
    .several = true};

constexpr std::array kOptions = {&kClasses,
                                 &internal::kScoreKindOption,
                                 &kTopK,
                                 &internal::kBinsOption,
                                 &internal::kCalibrationBinsOption,
                                 &internal::kIgnoreOption,
                                 &internal::kClipOption};

// The areas are not among the defaults, because they take a histogram for each class.
constexpr MetricTable kMetrics = internal::kMetricTable<
    16, Accuracy, BalancedAccuracy, Mcc, Kappa, PrecisionMacro, PrecisionMicro, PrecisionWeighted,
    RecallMacro, RecallMicro, RecallWeighted, F1Macro, F1Micro, F1Weighted, LogLoss, Brier,
    TopKAccuracy, RocAucMacro, RocAucMacroLow, RocAucMacroHigh, AveragePrecisionMacro,
    AveragePrecisionMacroLow, AveragePrecisionMacroHigh, MajorityAccuracy, CalibrationError,
    JaccardMacro>;

absl::Status Complete(const NamedOptions& given, Settings& settings) {
  std::vector<std::string>& classes = settings.classes;
  std::ranges::sort(classes);
  if (!given.contains(internal::kScoreKindOption.name))
    settings.score_kind = classes.empty() ? ScoreKind::kLabel : ScoreKind::kProbability;
  if (settings.score_kind == ScoreKind::kLabel && !classes.empty())
    return absl::InvalidArgumentError("classes are listed only for scores, not predicted labels");
  if (settings.score_kind != ScoreKind::kLabel && classes.size() < 2)
    return absl::InvalidArgumentError("scores need at least 2 classes");
  if (classes.size() > kMaxClasses) {
    return absl::InvalidArgumentError(text::Cat("the number of classes must be at most ",
                                                kMaxClasses, ", but is ", classes.size()));
  }
  if (!classes.empty() && classes.front().empty())
    return absl::InvalidArgumentError("a class has no name");
  if (const auto twice = std::ranges::adjacent_find(classes); twice != classes.end())
    return absl::InvalidArgumentError(
        text::Cat("the class ", text::Quoted(*twice), " is named twice"));
  return absl::OkStatus();
}

}  // namespace
}  // namespace multiclass

namespace tasks {

extern constexpr TaskInfo kMulticlass = {
    .name = "multiclass",
    .help =
        "The quality of a classifier with any number of classes, from its scores or its "
        "predicted labels.",
    .columns = multiclass::kColumns,
    .options = multiclass::kOptions,
    .metrics = multiclass::kMetrics.WithAllFixedAt(24),
    .task = Task::kMulticlass,
    .always_stored = "classes score_kind top_k bins",
    .complete = multiclass::Complete,
    .rows = &multiclass::kRowRules};

}  // namespace tasks

const TaskInfo& Multiclass::info() { return tasks::kMulticlass; }

NamedOptions ByName(const MulticlassOptions& options) {
  NamedOptions named = options.by_name;
  named.insert({{"metrics", options.metrics},
                {"classes", options.classes},
                {"score_kind", options.score_kind ? Name(*options.score_kind) : OptionValue()},
                {"top_k", options.top_ks.empty()
                              ? OptionValue(options.top_k)
                              : OptionValue::Numbers(options.top_ks.begin(), options.top_ks.end())},
                {"bins", internal::BinsValue(options.bins)},
                {"calibration_bins", options.calibration_bins},
                {"intervals", options.intervals},
                {"confidence", options.confidence},
                {"cluster", options.cluster},
                {"ignore", options.ignore},
                {"clip", options.clip}});
  return named;
}

}  // namespace tallymark
