#ifndef TALLYMARK_KERNELS_SCORE_KEY_H_
#define TALLYMARK_KERNELS_SCORE_KEY_H_

// Maps scores to 64-bit keys in the same order. Both zeros have one key.

#include <algorithm>
#include <bit>
#include <cmath>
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

// The double, not negative, that has these bits; infinity for any above its own.
inline double MagnitudeOfBits(uint64_t bits) {
  return std::bit_cast<double>(std::min(bits, kInfinityBits));
}

// The least score whose key is `key` or more; infinity if there is none.
inline double LeastScore(uint64_t key, bool probability) {
  if (!probability)
    return key >= kSignBit ? MagnitudeOfBits(key - kSignBit) : -MagnitudeOfBits(kSignBit - key);
  if (key <= Bits(0.5)) return MagnitudeOfBits(key);
  if (key > 2 * Bits(0.5)) return HUGE_VAL;
  const double p = 1 - MagnitudeOfBits(2 * Bits(0.5) - key);
  return ProbabilityKey(p) >= key ? p : MagnitudeOfBits(Bits(p) + 1);
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_KERNELS_SCORE_KEY_H_
