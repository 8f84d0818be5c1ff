#ifndef TALLYMARK_METRICS_CUTS_H_
#define TALLYMARK_METRICS_CUTS_H_

#include <vector>

#include "tallymark/internal/budgeted_histogram.h"

namespace tallymark::internal {

// The weight of the rows in a bin or above it: what a threshold at the bin's
// lower edge predicts positive.
struct Cut {
  uint64_t least_key;
  FixedWeight tp, fp;
};

// All the ways in which a threshold can part a histogram of scores.
struct Cuts {
  explicit Cuts(const BudgetedHistogram& scores);

  const FixedWeight& positives() const { return falling.back().tp; }
  const FixedWeight& negatives() const { return falling.back().fp; }

  // By falling threshold. The first is above every bin.
  std::vector<Cut> falling;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_METRICS_CUTS_H_
