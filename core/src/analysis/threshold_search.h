#ifndef TALLYMARK_ANALYSIS_THRESHOLD_SEARCH_H_
#define TALLYMARK_ANALYSIS_THRESHOLD_SEARCH_H_

#include <optional>
#include <string>

#include "analysis/snapshot.h"
#include "exact/dyadic.h"
#include "tallymark/extending/binary_statistics.h"
#include "tallymark/thresholds.h"

namespace tallymark::internal {

struct ChosenThreshold {
  MetricValue threshold;  // undefined if none meets the rule
  statistics::Confusion confusion = {};
};

// The rule's numbers must be in range, and a beta must be set.
absl::StatusOr<ChosenThreshold> ChooseThreshold(const Snapshot& snapshot,
                                                const ThresholdRule& rule);

// The total cost of these mistakes.
Dyadic Cost(const threshold::LeastCost& costs, const Dyadic& fp, const Dyadic& fn);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ANALYSIS_THRESHOLD_SEARCH_H_
