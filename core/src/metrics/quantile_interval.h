#ifndef TALLYMARK_METRICS_QUANTILE_INTERVAL_H_
#define TALLYMARK_METRICS_QUANTILE_INTERVAL_H_

#include <utility>

#include "tallymark/internal/budgeted_histogram.h"

namespace tallymark::internal {

// Woodruff's interval for a quantile of the absolute errors. A quantile moves in jumps as rows are
// left out, which misleads a jackknife. The share of the rows up to it moves smoothly, so that gets
// the interval, whose ends are then turned back into errors.
class QuantileInterval {
 public:
  // `quantile` is the error at the share `level` of the histogram, which must outlive this.
  QuantileInterval(const BudgetedHistogram& errors, double level, double quantile);

  // The share that is at most the quantile, in a histogram of some of the same rows.
  double ShareIn(const BudgetedHistogram& part) const;
  // The errors at the shares that are `reach` from the level, either way.
  std::pair<double, double> Ends(double reach) const;

 private:
  const BudgetedHistogram* errors_;
  double level_;
  double quantile_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_METRICS_QUANTILE_INTERVAL_H_
