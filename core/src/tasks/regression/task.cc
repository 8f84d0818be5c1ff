// The declaration of regression.

#include "tallymark/extending/regression_metrics.h"
#include "tallymark/internal/metric_table.h"
#include "tallymark/regression.h"
#include "tasks/regression/options.h"

namespace tallymark {
namespace tasks {

constexpr auto kRegressionColumns = std::to_array<ColumnInfo>(
    {{"truth", ColumnType::kNumber}, {"prediction", ColumnType::kNumber}});

extern constexpr TaskInfo kRegression = {
    .name = "regression",
    .help = "The errors of a model that predicts a number.",
    .columns = kRegressionColumns,
    .options = kRegressionOptions,
    .metrics =
        internal::kMetricTable<7, Mse, Rmse, Mae, Mape, Rmspe, Rmsle, R2, Msle, R2Second, R2Third,
                               ExplainedVariance, R2Sixth, Pearson, R2Seventh, R2Eighth, Bias, Wape,
                               Smape, MaxError, MedianError, MedianError::Low, MedianError::High,
                               P90Error, P90Error::Low, P90Error::High, P99Error, P99Error::Low,
                               P99Error::High, PinballLoss, HuberLoss, PoissonDeviance,
                               GammaDeviance, TweedieDeviance>,
    .task = Task::kRegression};

}  // namespace tasks

const TaskInfo& Regression::info() { return tasks::kRegression; }

NamedOptions ByName(const RegressionOptions& options) {
  NamedOptions named = options.by_name;
  named.insert({{"metrics", options.metrics},
                {"quantile", options.quantile},
                {"huber_delta", options.huber_delta},
                {"tweedie_power", options.tweedie_power},
                {"bins", internal::BinsValue(options.bins)},
                {"intervals", options.intervals},
                {"confidence", options.confidence},
                {"cluster", options.cluster},
                {"ignore", options.ignore}});
  return named;
}

}  // namespace tallymark
