// The declaration of regression.

#include "tallymark/regression.h"
#include "tasks/regression/metric_list.h"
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
    .metrics = RegressionTableOf(RegressionMetrics()),
    .task = Task::kRegression,
};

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
