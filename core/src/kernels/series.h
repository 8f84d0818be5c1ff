#ifndef TALLYMARK_KERNELS_SERIES_H_
#define TALLYMARK_KERNELS_SERIES_H_

#include <cstddef>

namespace tallymark::internal {

// Kernels read and write whole vectors: each column has room for a multiple of
// this many values, and holds zeros past its rows.
inline constexpr size_t kMaxLanes = 8;

constexpr size_t Padded(size_t rows) { return (rows + kMaxLanes - 1) / kMaxLanes * kMaxLanes; }

// Bounds on the nonzero values of a column: 2^low <= |x| < 2^high. For a
// subnormal, `low` is only known to be below that of any normal double.
struct Range {
  int low = 0;
  int high = 0;
  // Only Measure sets these two. Minus zero is both.
  bool any_negative = false;
  bool any_zero = false;

  bool all_zero() const { return low >= high; }
  bool all_finite() const { return high <= 1024; }
};

// A column of one block.
struct Series {
  const double* values = nullptr;
  Range range;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_KERNELS_SERIES_H_
