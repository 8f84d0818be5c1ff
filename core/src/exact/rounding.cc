// The double nearest to a Dyadic, to a quotient of two, or to the root of that.
//
// The leading 64 bits of the operands give an estimate with eight bits to spare. Nearly always,
// every number that close to it rounds to the same double. If not, one exact comparison tells on
// which side of the tie the result lies. So nothing long is ever divided.

#include <algorithm>
#include <bit>

#include "absl/numeric/int128.h"
#include "exact/double_bits.h"
#include "exact/dyadic.h"

namespace tallymark::internal {
namespace {

// About bits * 2^exponent.
struct Approximation {
  uint64_t bits;
  int exponent;
};

// An estimate has 61 or 62 bits, and is less than this many units from the exact result.
constexpr uint64_t kEstimateError = 3;

// Rounds (top + a fraction, nonzero if `inexact`) * 2^exponent, where `top` has
// 55 to 63 bits. Returns the bits of the double.
uint64_t NearestBits(uint64_t top, bool inexact, int exponent) {
  const int width = static_cast<int>(std::bit_width(top));
  const int dropped = std::max(width - (kFractionBits + 1), kLowestExponent - exponent);
  if (dropped > width) return 0;
  // Just under a half rounds a tie down. One more rounds it up.
  const uint64_t half = uint64_t{1} << (dropped - 1);
  const uint64_t kept = (top + half - 1 + (inexact ? 1 : (top >> dropped) & 1)) >> dropped;
  // Adding the significand lets its leading one, or a carry, step the field.
  const auto field = static_cast<uint64_t>(std::min(exponent + dropped - kLowestExponent, 0x7ff));
  return std::min((field << kFractionBits) + kept, kInfinityBits);
}

// compare(x) is the sign of the exact result less x.
template <class Compare>
uint64_t NearestBits(Approximation estimate, Compare compare) {
  const auto [bits, exponent] = estimate;
  const uint64_t low = NearestBits(bits - kEstimateError, /*inexact=*/true, exponent);
  const uint64_t high = NearestBits(bits + kEstimateError - 1, /*inexact=*/true, exponent);
  if (low == high) return low;
  // Ties are multiples of 64 units, and only one can be this near.
  const uint64_t tie = (bits + kEstimateError) & ~uint64_t{63};
  const int side = compare(Dyadic(tie, exponent));
  return side < 0 ? low : side > 0 ? high : NearestBits(tie, /*inexact=*/false, exponent);
}

double WithSignOf(const Dyadic& x, uint64_t magnitude) {
  return std::bit_cast<double>(magnitude | (x.sign() < 0 ? kSignBit : 0));
}

// The first 64 bits of a magnitude that is not 0.
Approximation LeadingBits(const Dyadic& x) {
  const std::span<const uint64_t> limbs = x.limbs();
  const size_t last = limbs.size() - 1;
  const int zeros = std::countl_zero(limbs[last]);
  return {ShiftedLimb(limbs[last], last > 0 ? limbs[last - 1] : 0, zeros),
          x.exponent() + kLimbBits * static_cast<int>(last) - zeros};
}

// The operands' other bits move the quotient by less than half a unit, and the division drops less
// than one.
Approximation EstimateQuotient(const Dyadic& a, const Dyadic& b) {
  constexpr int kShift = 61;
  const Approximation x = LeadingBits(a);
  const Approximation y = LeadingBits(b);
  return {absl::Uint128Low64((absl::uint128(x.bits) << kShift) / y.bits),
          x.exponent - y.exponent - kShift};
}

// Newton's method. From 2^31, five steps come within 1 of the root of any integer of 61 to 63 bits,
// and a sixth gives 30 more bits to within one unit. The error of `square` adds less than 1.1.
Approximation EstimateRoot(Approximation square) {
  constexpr int kMoreBits = 30;
  const int odd = square.exponent & 1;
  const uint64_t integer = square.bits << odd;
  uint64_t root = (uint64_t{1} << 30) + (integer >> 32);
  for (int step = 1; step < 5; ++step) root = (root + integer / root) / 2;
  const uint64_t quotient = absl::Uint128Low64((absl::uint128(integer) << kMoreBits) / root);
  return {((root << kMoreBits) + quotient) / 2, (square.exponent - odd) / 2 - kMoreBits};
}

}  // namespace

double Dyadic::Rounded() const {
  if (sign() == 0) return 0;
  const Approximation leading = LeadingBits(*this);
  const int unit = leading.exponent + 1;  // of the first 63 bits
  bool inexact = (LimbAt(LimbOf(unit)) & ((uint64_t{1} << PlaceInLimb(unit)) - 1)) != 0;
  for (int place = first_; place < LimbOf(unit); ++place) inexact |= LimbAt(place) != 0;
  return WithSignOf(*this, NearestBits(leading.bits >> 1, inexact, unit));
}

double Quotient(const Dyadic& a, const Dyadic& b) {
  if (a.sign() == 0) return 0;
  const auto compare = [&](const Dyadic& x) { return CompareMagnitudes(a, x * b); };
  return WithSignOf(a, NearestBits(EstimateQuotient(a, b), compare));
}

double RootOfQuotient(const Dyadic& a, const Dyadic& b) {
  if (a.sign() == 0) return 0;
  const auto compare = [&](const Dyadic& x) { return CompareMagnitudes(a, x * x * b); };
  return WithSignOf(a, NearestBits(EstimateRoot(EstimateQuotient(a, b)), compare));
}

}  // namespace tallymark::internal
