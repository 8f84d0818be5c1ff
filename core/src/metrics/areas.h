#ifndef TALLYMARK_METRICS_AREAS_H_
#define TALLYMARK_METRICS_AREAS_H_

#include "metrics/cuts.h"

namespace tallymark::internal {

// The areas under the ROC and precision-recall curves. The estimates take the
// rows of a bin as tied; the bounds allow for any order within it.
struct Areas {
  explicit Areas(const BudgetedHistogram& scores);

  Bounded roc;
  Bounded precision_recall;
};

// The Kolmogorov-Smirnov statistic of a histogram's two sides: the widest gap
// between their distribution functions. The estimate is the gap at bin edges,
// which the true one cannot be below.
struct Separation : Bounded {
  explicit Separation(const BudgetedHistogram& scores);
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_METRICS_AREAS_H_
