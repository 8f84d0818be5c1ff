#ifndef TALLYMARK_KERNELS_SELECTION_H_
#define TALLYMARK_KERNELS_SELECTION_H_

// Counts, weighs or copies the rows of a block that meet a condition.

#include <array>
#include <cstddef>

#include "kernels/series.h"
#include "tallymark/internal/value_set.h"

namespace tallymark::internal {

enum class Condition {
  kZeroTruth,
  kOutsideLogDomain,  // truth or prediction <= -1
  kTruePositive,      // these four compare the prediction with `limit`
  kFalsePositive,
  kFalseNegative,
  kTrueNegative,
  kGoodProbability,  // a label of 0 or 1, and a prediction in [0, 1]
  kGoodScore,        // a label, and a prediction that is not NaN
  kGoodLabels,       // two labels
  kGoodWeight,       // 0 < truth <= limit: pass the weights as truths
  kUnitWeight,       // truth = 1, likewise
};

struct Selection {
  Condition condition;
  const double* truths;
  const double* predictions;
  size_t rows;
  double limit = 0;
};

size_t CountSelected(const Selection& selection);

// The counts of the four conditions from kTruePositive on, in one pass. The truths are labels.
std::array<size_t, 4> CountConfusion(const double* truths, const double* predictions, size_t rows,
                                     double limit);

// Writes each selected row's weight to `out`, and zero for the others.
void WeighSelected(const Selection& selection, const double* weights, double* out);

// Whether the set has all the values. It copies them to `out`, which may be where they are, and
// touches nothing past their end.
bool CopyIfIn(const ValueSet& set, const double* values, size_t rows, double* out);

}  // namespace tallymark::internal

#endif  // TALLYMARK_KERNELS_SELECTION_H_
