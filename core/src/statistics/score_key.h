#ifndef TALLYMARK_STATISTICS_SCORE_KEY_H_
#define TALLYMARK_STATISTICS_SCORE_KEY_H_

// Maps scores to 64-bit keys in the same order. Both zeros have one key.

#include <cstdint>

#include "exact/double_bits.h"

namespace tallymark::internal {

inline uint64_t ScoreKey(double score) {
  const uint64_t negative = 0 - (Bits(score) >> 63);
  return kSignBit + ((MagnitudeBits(score) ^ negative) - negative);
}

// The bits of min(p, 1 - p), mirrored above one half, so that dropping low bits
// leaves fine bins near both 0 and 1. From one half up, 1 - p is exact.
inline uint64_t ProbabilityKey(double p) {
  const uint64_t upper = 0 - ((Bits(0.5) - MagnitudeBits(p)) >> 63);
  return (MagnitudeBits(p) & ~upper) | ((2 * Bits(0.5) - Bits(1 - p)) & upper);
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_STATISTICS_SCORE_KEY_H_
