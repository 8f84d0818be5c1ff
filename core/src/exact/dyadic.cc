#include "exact/dyadic.h"

#include <algorithm>
#include <bit>

#include "exact/double_bits.h"

namespace tallymark::internal {
namespace {

using Integer = Dyadic::Integer;

int BitWidth(const Integer& magnitude) {
  return magnitude.is_zero() ? 0 : static_cast<int>(msb(magnitude)) + 1;
}

// Rounds (top + a fraction, nonzero if `inexact`) * 2^exponent, where `top` has
// 55 to 63 bits.
double Round(uint64_t top, bool inexact, int exponent, bool negative) {
  const int width = static_cast<int>(std::bit_width(top));
  const int dropped = std::max(width - (kFractionBits + 1), kLowestExponent - exponent);
  uint64_t bits = 0;
  if (dropped <= width) {
    const uint64_t half = uint64_t{1} << (dropped - 1);
    const uint64_t rest = top & (2 * half - 1);
    uint64_t kept = top >> dropped;
    if (rest > half || (rest == half && (inexact || (kept & 1) != 0))) ++kept;
    // Adding the significand lets its leading one, or a carry, step the field.
    const auto field = static_cast<uint64_t>(std::min(exponent + dropped - kLowestExponent, 0x7ff));
    bits = std::min((field << kFractionBits) + kept, kInfinityBits);
  }
  return std::bit_cast<double>(bits | (negative ? kSignBit : 0));
}

struct Division {
  Integer quotient;
  Integer remainder;
};

// a * 2^shift / b.
Division Divide(const Integer& a, const Integer& b, int shift) {
  Division result;
  divide_qr(a << std::max(shift, 0), b << std::max(-shift, 0), result.quotient, result.remainder);
  return result;
}

}  // namespace

Dyadic::Dyadic(double finite)
    : integer_(Unpack(finite).integer), exponent_(Unpack(finite).exponent) {
  if (integer_.is_zero()) exponent_ = 0;
}

Dyadic::Dyadic(const ExactSum& sum) {
  const ExactSum magnitude = sum.Magnitude();
  if (magnitude.IsZero()) return;
  import_bits(integer_, magnitude.limbs_.begin(), magnitude.limbs_.end(), 64, /*msv_first=*/false);
  if (sum.IsNegative()) integer_ = -integer_;
  exponent_ = 64 * magnitude.first_;
}

double Dyadic::Rounded() const { return Quotient(*this, Dyadic(1, 0)); }

double Quotient(const Dyadic& a, const Dyadic& b) {
  if (a.sign() == 0) return 0;
  const Integer magnitude = abs(a.integer_);
  const int shift = 60 - BitWidth(magnitude) + BitWidth(b.integer_);
  const Division division = Divide(magnitude, b.integer_, shift);
  return Round(static_cast<uint64_t>(division.quotient), !division.remainder.is_zero(),
               a.exponent_ - b.exponent_ - shift, a.sign() < 0);
}

double RootOfQuotient(const Dyadic& a, const Dyadic& b) {
  if (a.sign() == 0) return 0;
  int shift = 120 - BitWidth(a.integer_) + BitWidth(b.integer_);
  shift += (a.exponent_ - b.exponent_ - shift) & 1;
  const Division division = Divide(a.integer_, b.integer_, shift);
  Integer rest;
  const Integer root = sqrt(division.quotient, rest);
  return Round(static_cast<uint64_t>(root), !division.remainder.is_zero() || !rest.is_zero(),
               (a.exponent_ - b.exponent_ - shift) / 2, /*negative=*/false);
}

Dyadic operator+(const Dyadic& a, const Dyadic& b) {
  const int exponent = std::min(a.exponent_, b.exponent_);
  return {(a.integer_ << (a.exponent_ - exponent)) + (b.integer_ << (b.exponent_ - exponent)),
          exponent};
}

Dyadic operator-(const Dyadic& a, const Dyadic& b) { return a + Dyadic(-b.integer_, b.exponent_); }

Dyadic operator*(const Dyadic& a, const Dyadic& b) {
  return {a.integer_ * b.integer_, a.exponent_ + b.exponent_};
}

}  // namespace tallymark::internal
