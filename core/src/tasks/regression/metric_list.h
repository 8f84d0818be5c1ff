#ifndef TALLYMARK_TASKS_REGRESSION_METRIC_LIST_H_
#define TALLYMARK_TASKS_REGRESSION_METRIC_LIST_H_

// The metrics of regression, for one output or for several.

#include <boost/mp11/list.hpp>

#include "tallymark/extending/regression_metrics.h"
#include "tallymark/internal/metric_table.h"

namespace tallymark::tasks {

using RegressionMetrics = boost::mp11::mp_list<
    Mse, Rmse, Mae, Mape, Rmspe, Rmsle, R2, Msle, R2Second, R2Third, ExplainedVariance, R2Sixth,
    Pearson, R2Seventh, R2Eighth, Bias, Wape, Smape, MaxError, MedianError, MedianError::Low,
    MedianError::High, P90Error, P90Error::Low, P90Error::High, P99Error, P99Error::Low,
    P99Error::High, PinballLoss, HuberLoss, PoissonDeviance, GammaDeviance, TweedieDeviance>;

// The first seven are the default.
template <class... Metrics>
consteval MetricTable RegressionTableOf(boost::mp11::mp_list<Metrics...> /*unused*/) {
  return internal::kMetricTable<7, Metrics...>;
}

}  // namespace tallymark::tasks

#endif  // TALLYMARK_TASKS_REGRESSION_METRIC_LIST_H_
