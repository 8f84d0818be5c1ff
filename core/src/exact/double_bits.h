#ifndef TALLYMARK_EXACT_DOUBLE_BITS_H_
#define TALLYMARK_EXACT_DOUBLE_BITS_H_

// Doubles as integers, which no floating-point mode can disturb.

#include <bit>
#include <cstdint>

namespace tallymark::internal {

inline constexpr int kFractionBits = 52;
inline constexpr int kExponentBias = 1023;
inline constexpr int kLowestExponent = -1074;  // of the smallest subnormal
inline constexpr uint64_t kSignBit = uint64_t{1} << 63;
inline constexpr uint64_t kInfinityBits = uint64_t{0x7ff} << kFractionBits;

constexpr uint64_t Bits(double x) { return std::bit_cast<uint64_t>(x); }
constexpr uint64_t MagnitudeBits(double x) { return Bits(x) & ~kSignBit; }
constexpr bool IsZero(double x) { return MagnitudeBits(x) == 0; }
constexpr bool IsFinite(double x) { return MagnitudeBits(x) < kInfinityBits; }
constexpr bool IsNan(double x) { return MagnitudeBits(x) > kInfinityBits; }

// Whether 0 <= x <= limit. Both zeros are; NaN is not.
constexpr bool IsBetweenZeroAnd(double limit, double x) {
  return Bits(x) <= Bits(limit) || IsZero(x);
}

// 2^exponent, for the exponent of a normal double.
constexpr double PowerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + kExponentBias) << kFractionBits);
}

// integer * 2^exponent.
struct Scaled {
  int64_t integer;
  int exponent;
};

// A finite double, exactly, with an integer below 2^53 in magnitude.
constexpr Scaled Unpack(double x) {
  constexpr uint64_t kLeadingOne = uint64_t{1} << kFractionBits;
  const int field = static_cast<int>(MagnitudeBits(x) >> kFractionBits);
  const auto integer =
      static_cast<int64_t>((Bits(x) & (kLeadingOne - 1)) | (field > 0 ? kLeadingOne : 0));
  return {(Bits(x) & kSignBit) != 0 ? -integer : integer,
          kLowestExponent + (field > 0 ? field - 1 : 0)};
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_EXACT_DOUBLE_BITS_H_
