#ifndef TALLYMARK_MEASUREMENT_H_
#define TALLYMARK_MEASUREMENT_H_

// One metric of some rows, with what it takes to weigh it against the same metric of other rows,
// and to test whether the two differ. docs/interpret/slices.md has the formulas.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tallymark/accumulator.h"
#include "tallymark/report.h"

namespace tallymark {

struct Measurement : MetricValue {
  MetricInfo info;
  uint64_t rows = 0;
  // How much these rows count when they are pooled with others. That is the metric's denominator,
  // such as the positives' weight for recall, or else the rows' weight. It is absent if the state
  // keeps no sum of weights.
  std::optional<double> weight = std::nullopt;
  // Whether it is the root of a mean, as rmse is, so that its square is what pools.
  bool is_root = false;
  // The effective size of the sample behind its standard error. For ROC AUC, the rarer class's.
  double sample_size = 0;
};

// Fails with kNotFound if the accumulator has no metric of this name or alias.
absl::StatusOr<Measurement> Measure(AccumulatorView accumulator, std::string_view metric);

// Whether the metric is a count, such as tp, which grows with the rows whatever the model does.
bool IsCount(const MetricInfo& metric);

// The two-sided p-value of the difference between two independent measurements of one metric. It is
// undefined, with the reason, unless both have intervals.
MetricValue TestChange(const Measurement& a, const Measurement& b);

// Benjamini and Hochberg's adjusted p-values, in the same order. Of those at or below some rate, no
// more than that share is expected to be false discoveries.
std::vector<double> AdjustForFalseDiscoveries(std::span<const double> p_values);

}  // namespace tallymark

#endif  // TALLYMARK_MEASUREMENT_H_
