#ifndef TALLYMARK_METRICS_SEPARATION_H_
#define TALLYMARK_METRICS_SEPARATION_H_

#include "metrics/bounded.h"
#include "metrics/cuts.h"

namespace tallymark::internal {

// The Kolmogorov-Smirnov statistic of a histogram's two sides: the widest gap
// between their distribution functions. The estimate is the gap at bin edges,
// which the true one cannot be below.
struct Separation : Bounded {
  explicit Separation(const BudgetedHistogram& scores);
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_METRICS_SEPARATION_H_
