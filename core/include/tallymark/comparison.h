#ifndef TALLYMARK_COMPARISON_H_
#define TALLYMARK_COMPARISON_H_

// What changed between two states of different rows, such as last week's and this
// week's. For two models on the same rows, paired.h is sharper.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "tallymark/accumulator.h"

namespace tallymark {

struct Comparison {
  struct Change {
    MetricInfo info;
    std::optional<double> a, b;
    // b less a. It has an interval if both have, at one confidence.
    MetricValue difference;
  };

  // How far a distribution moved, whatever the labels were.
  struct Drift {
    // "score", "absolute_error", or one of those, a colon and a class, label or output.
    std::string of;
    // The population stability index, over the deciles of a.
    MetricValue psi;
    // The two-sample Kolmogorov-Smirnov statistic, and its certain bounds.
    MetricValue ks, ks_low, ks_high;
  };

  uint64_t rows_a = 0;
  uint64_t rows_b = 0;
  std::optional<double> confidence;  // of the intervals, if there are any
  std::vector<Change> changes;       // for the metrics that both have
  std::vector<Drift> drift;          // for the histograms that both have
  // Options in which the two differ, and what could not be compared.
  std::vector<std::string> notes;
  // For the figures of each output that both have, under names such as "f1[cat]".
  std::vector<std::pair<std::string, Change>> of_outputs = {};

  // Calls visit(name, change) for each metric, and then for each figure of each output.
  void ForEachChange(absl::FunctionRef<void(std::string_view, const Change&)> visit) const;
};

// The two need not have the same options. Fails with kFailedPrecondition if they
// differ in task, or have no metric in common.
absl::StatusOr<Comparison> Compare(AccumulatorView a, AccumulatorView b);

}  // namespace tallymark

#endif  // TALLYMARK_COMPARISON_H_
