#ifndef TALLYMARK_INTERNAL_FIXED_WEIGHT_H_
#define TALLYMARK_INTERNAL_FIXED_WEIGHT_H_

#include <cstdint>

#include "absl/numeric/int128.h"
#include "tallymark/encoding.h"

namespace tallymark::internal {

// A sum of weights in fixed point: whole + fraction / 2^128. It holds every
// double from 2^-76 (about 1.3e-23) to kMaxWeight exactly.
struct FixedWeight {
  static constexpr int kFractionBits = 128;

  absl::uint128 whole = 0;
  absl::uint128 fraction = 0;

  // For a positive weight. Rounds up, so that no row vanishes, and says if so.
  static FixedWeight From(double weight, bool& rounded);

  bool IsZero() const { return whole == 0 && fraction == 0; }

  // Within an ulp or two.
  double Approximate() const;

  FixedWeight& operator+=(const FixedWeight& other) {
    fraction += other.fraction;
    whole += other.whole + (fraction < other.fraction ? 1 : 0);
    return *this;
  }

  FixedWeight& operator-=(const FixedWeight& other) {
    whole -= other.whole + (fraction < other.fraction ? 1 : 0);
    fraction -= other.fraction;
    return *this;
  }

  friend FixedWeight operator+(FixedWeight a, const FixedWeight& b) { return a += b; }
  friend FixedWeight operator-(FixedWeight a, const FixedWeight& b) { return a -= b; }
  friend bool operator==(const FixedWeight&, const FixedWeight&) = default;
  friend bool operator<(const FixedWeight& a, const FixedWeight& b) {
    return a.whole != b.whole ? a.whole < b.whole : a.fraction < b.fraction;
  }

  void Encode(Encoder& out) const;
  static FixedWeight Decode(Decoder& in);
};

// For code that takes a weight as either type.
inline FixedWeight Widened(uint64_t weight) { return {weight, 0}; }
inline FixedWeight Widened(const FixedWeight& weight) { return weight; }

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_FIXED_WEIGHT_H_
