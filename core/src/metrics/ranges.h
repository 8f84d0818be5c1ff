#ifndef TALLYMARK_METRICS_RANGES_H_
#define TALLYMARK_METRICS_RANGES_H_

// What the name of a metric, in any task, says about its values.

#include <limits>
#include <optional>
#include <string_view>
#include <utility>

namespace tallymark::internal {

// The values that a metric can take.
struct MetricRange {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();

  // The ends of value ± reach, taken on a scale that has no limits: the logarithm of the distance
  // from one limit, or the logit between two. So they stay in range, and lean as the metric does.
  std::pair<double, double> Around(double value, double reach) const;
};

// A metric that is not known here may take any value.
MetricRange RangeOfMetric(std::string_view name);

// Whether it is a sum of the rows' weights, as tp is.
bool IsTotal(std::string_view name);

// For a quantile of the absolute errors, or a bound of one, the share of the rows up to it.
std::optional<double> QuantileLevel(std::string_view name);

// For a p-value, the difference that it tests. It is empty for any other metric.
std::string_view TestedBy(std::string_view name);

}  // namespace tallymark::internal

#endif  // TALLYMARK_METRICS_RANGES_H_
