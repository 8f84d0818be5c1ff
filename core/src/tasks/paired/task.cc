// The declarations of the two paired tasks, which score two models on the same rows.

#include "tallymark/paired.h"

#include "tallymark/extending/binary_metrics.h"
#include "tallymark/extending/regression_metrics.h"
#include "tallymark/internal/metric_table.h"
#include "tasks/binary/options.h"
#include "tasks/paired/areas.h"
#include "tasks/paired/metrics.h"
#include "tasks/paired/rates.h"
#include "tasks/regression/options.h"

namespace tallymark {
namespace tasks {
namespace {

using internal::PairedRate;
using internal::Side;

template <class Single, class Loss, int Rank>
using A = internal::PairedMean<Single, Loss, Side::kA, Rank>;
template <class Single, class Loss, int Rank>
using B = internal::PairedMean<Single, Loss, Side::kB, Rank>;
template <class Single, class Loss, int Rank>
using Difference = internal::PairedMean<Single, Loss, Side::kDifference, Rank>;

template <ColumnType Truth, ColumnType Prediction>
constexpr auto kPairedColumns = std::to_array<ColumnInfo>(
    {{"truth", Truth},
     {"prediction", Prediction},
     {"versus", Prediction,
      "The predictions of a second model, b, to compare with the first, a."}});

// A difference means little without its interval, so intervals are always on.
absl::Status CompletePaired(const NamedOptions& given, Settings& settings) {
  settings.paired = true;
  if (!settings.confidence) settings.confidence = kDefaultConfidence;
  return settings.task == Task::kBinary ? CompleteBinary(given, settings) : absl::OkStatus();
}

}  // namespace

extern constexpr TaskInfo kPairedRegression = {
    .name = "paired_regression",
    .help = "Two regression models on the same rows: each one's errors, and the difference.",
    .columns = kPairedColumns<ColumnType::kNumber, ColumnType::kNumber>,
    .options = kRegressionOptions,
    .metrics = internal::kMetricTable<
        6, A<Mse, losses::Squared, 1>, B<Mse, losses::Squared, 1>,
        Difference<Mse, losses::Squared, 1>, A<Mae, losses::Absolute, 2>,
        B<Mae, losses::Absolute, 2>, Difference<Mae, losses::Absolute, 2>,
        A<PinballLoss, losses::Pinball, 3>, B<PinballLoss, losses::Pinball, 3>,
        Difference<PinballLoss, losses::Pinball, 3>, A<TweedieDeviance, losses::Tweedie, 4>,
        B<TweedieDeviance, losses::Tweedie, 4>, Difference<TweedieDeviance, losses::Tweedie, 4>>,
    .task = Task::kRegression,
    .complete = CompletePaired};

extern constexpr TaskInfo kPairedBinary = {
    .name = "paired_binary",
    .help =
        "Two binary classifiers on the same rows: each one's figures, the differences, and "
        "McNemar's and DeLong's tests.",
    .columns = kPairedColumns<ColumnType::kLabel, ColumnType::kScore>,
    .options = kBinaryOptions,
    .metrics = internal::kMetricTable<
        12, A<Accuracy, losses::Hit, 3>, B<Accuracy, losses::Hit, 3>,
        Difference<Accuracy, losses::Hit, 3>, internal::OnlyARight, internal::OnlyBRight,
        internal::McNemar, A<LogLoss, losses::CrossEntropy, 1>, B<LogLoss, losses::CrossEntropy, 1>,
        Difference<LogLoss, losses::CrossEntropy, 1>, A<Brier, losses::Brier, 4>,
        B<Brier, losses::Brier, 4>, Difference<Brier, losses::Brier, 4>,
        internal::PairedRocAuc<Side::kA>, internal::PairedRocAuc<Side::kB>,
        internal::RocAucDifference, internal::DeLongP, PairedRate<Precision, Side::kA, 5>,
        PairedRate<Precision, Side::kB, 5>, PairedRate<Precision, Side::kDifference, 5>,
        PairedRate<Recall, Side::kA, 6>, PairedRate<Recall, Side::kB, 6>,
        PairedRate<Recall, Side::kDifference, 6>, PairedRate<F1, Side::kA, 7>,
        PairedRate<F1, Side::kB, 7>, PairedRate<F1, Side::kDifference, 7>>.WithAllFixedAt(12),
    .task = Task::kBinary,
    .always_stored = kBinaryAlwaysStored,
    .complete = CompletePaired};

}  // namespace tasks

const TaskInfo& PairedRegression::info() { return tasks::kPairedRegression; }
const TaskInfo& PairedBinary::info() { return tasks::kPairedBinary; }

}  // namespace tallymark
