#ifndef TALLYMARK_METRICS_AREAS_H_
#define TALLYMARK_METRICS_AREAS_H_

#include "metrics/cuts.h"

namespace tallymark::internal {

// The areas under the ROC and precision-recall curves. The estimates take the
// rows of a bin as tied; the bounds allow for any order within it.
struct Areas {
  explicit Areas(const BudgetedHistogram& scores);

  Bounded roc;
  Bounded gini;  // 2 * roc - 1
  Bounded precision_recall;
};

// The Kolmogorov-Smirnov statistic of a histogram's two sides: the widest gap
// between their distribution functions. The estimate is the gap at bin edges,
// which the true one cannot be below.
struct Separation : Bounded {
  Separation(const BudgetedHistogram& scores, const Cuts& cuts);
};

// The area under the ROC curve up to a false positive rate above 0. It is standardized as McClish
// did, so that chance gives 0.5 and a perfect order gives 1.
struct PartialArea : Bounded {
  PartialArea(const BudgetedHistogram& scores, const Cuts& cuts, double max_fpr);
};

// What a share of the weight holds, taken from the highest score down. Where it ends within a bin,
// the estimates take that part of the bin's positives.
struct TopShare {
  TopShare(const BudgetedHistogram& scores, const Cuts& cuts, double share);

  Bounded gain;  // the share of all positives
  Bounded lift;  // that over the share of the weight
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_METRICS_AREAS_H_
