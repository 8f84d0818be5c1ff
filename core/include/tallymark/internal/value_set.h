#ifndef TALLYMARK_INTERNAL_VALUE_SET_H_
#define TALLYMARK_INTERNAL_VALUE_SET_H_

#include <algorithm>
#include <bit>
#include <cstdint>

#include "tallymark/rejection.h"

namespace tallymark::internal {

// The values that a column takes, as one test for every type of column. A label's bits are all
// those of 1 or none; two comparisons would be branches, which labels mispredict. It looks only at
// bits, so neither the floating-point mode nor a user's -ffast-math can change its answer.
struct ValueSet {
  uint64_t mask, other, limit;

  // It may leave out minus zero, which every column takes.
  bool Has(double x) const {
    const auto bits = std::bit_cast<uint64_t>(x);
    return std::min(bits & mask, bits ^ other) <= limit;
  }
};

inline constexpr ValueSet kGoodWeights = {~uint64_t{0}, 0, std::bit_cast<uint64_t>(kMaxWeight)};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_VALUE_SET_H_
