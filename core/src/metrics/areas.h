#ifndef TALLYMARK_METRICS_AREAS_H_
#define TALLYMARK_METRICS_AREAS_H_

#include "metrics/bounded.h"

namespace tallymark::internal {

// The areas under the ROC and precision-recall curves. The estimates take the
// rows of a bin as tied; the bounds allow for any order within it.
struct Areas {
  explicit Areas(const BudgetedHistogram& scores);

  Bounded roc;
  Bounded precision_recall;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_METRICS_AREAS_H_
