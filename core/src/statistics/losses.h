#ifndef TALLYMARK_STATISTICS_LOSSES_H_
#define TALLYMARK_STATISTICS_LOSSES_H_

// Steps that the losses of several tasks share.

#include <algorithm>
#include <cmath>
#include <span>

#include "statistics/workspace.h"

namespace tallymark::losses {

// Sets each loss to loss(truth, prediction).
template <class Loss>
void OfRows(const Block& block, std::span<double> losses, Loss loss) {
  std::ranges::transform(block.truths(), block.predictions(), losses.begin(), loss);
}

// The pinball loss of a prediction of the quantile at this level.
struct PinballAt {
  double operator()(double y, double p) const {
    const double slope = y >= p ? level : 1 - level;
    return slope == 0 ? 0 : slope * std::abs(y - p);  // the distance may be infinite
  }

  double level;
};

inline void Copy(const internal::Series& terms, std::span<double> losses) {
  std::copy_n(terms.values, losses.size(), losses.begin());
}

inline void Square(std::span<double> losses) {
  for (double& loss : losses) loss *= loss;
}

}  // namespace tallymark::losses

#endif  // TALLYMARK_STATISTICS_LOSSES_H_
