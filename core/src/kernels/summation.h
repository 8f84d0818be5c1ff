#ifndef TALLYMARK_KERNELS_SUMMATION_H_
#define TALLYMARK_KERNELS_SUMMATION_H_

// Adds a block's terms to an ExactSum.

#include <cstddef>

#include "kernels/series.h"
#include "tallymark/exact_sum.h"

namespace tallymark::internal {

enum class Form {
  kValue,    // a
  kSquare,   // a * a, rounded to 53 bits but without overflow or underflow
  kProduct,  // a * b, exactly; both must be finite
};

// It refers to its series. To copy one, a processor would have to wait for the kernel that made it.
struct Summand {
  Form form;
  const Series& a;
  const Series& b = a;
};

// Adds the sum of weight * summand, exactly. The weights are positive and
// finite, or null for all 1. At most 512 rows.
void AddUp(const Summand& summand, const Series* weights, size_t rows, ExactSum& sum);

// The same sum in integer arithmetic, a row at a time. AddUp uses it for a few
// rows, and for blocks too wide or too near the ends of the range of doubles.
void AddUpTermByTerm(const Summand& summand, const Series* weights, size_t rows, ExactSum& sum);

}  // namespace tallymark::internal

#endif  // TALLYMARK_KERNELS_SUMMATION_H_
