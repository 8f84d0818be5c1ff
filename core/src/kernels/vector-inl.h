// What all kernels share, compiled once for each instruction set.

#if defined(TALLYMARK_KERNELS_VECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TALLYMARK_KERNELS_VECTOR_INL_H_
#undef TALLYMARK_KERNELS_VECTOR_INL_H_
#else
#define TALLYMARK_KERNELS_VECTOR_INL_H_
#endif

#include <algorithm>
#include <array>
#include <cmath>

#include "exact/double_bits.h"
#include "hwy/highway.h"
#include "kernels/series.h"

HWY_BEFORE_NAMESPACE();
namespace tallymark::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<double, kMaxLanes> kDoubles;
inline constexpr hn::CappedTag<uint64_t, kMaxLanes> kWords;
inline constexpr size_t kLanes = hn::MaxLanes(kDoubles);

using Doubles = decltype(hn::Zero(kDoubles));
using Words = decltype(hn::Zero(kWords));
using Flags = decltype(hn::FirstN(kDoubles, 0));

HWY_INLINE Doubles All(double x) { return hn::Set(kDoubles, x); }
HWY_INLINE Words AllWords(uint64_t x) { return hn::Set(kWords, x); }
HWY_INLINE Doubles At(const double* column, size_t row) {
  return hn::LoadU(kDoubles, column + row);
}
HWY_INLINE Words AsWords(Doubles x) { return hn::BitCast(kWords, x); }
HWY_INLINE Doubles AsDoubles(Words x) { return hn::BitCast(kDoubles, x); }

template <class Tag, class Vector>
HWY_INLINE auto Spill(Tag tag, Vector vector) {
  std::array<hn::TFromD<Tag>, kLanes> lanes;
  hn::StoreU(vector, tag, lanes.data());
  return lanes;
}

// Wraps around.
HWY_INLINE uint64_t Total(Words x) { return hn::GetLane(hn::SumOfLanes(kWords, x)); }

// a * b + c with one rounding on every target, which hn::MulAdd does not give.
HWY_INLINE Doubles Fma(Doubles a, Doubles b, Doubles c) {
#if HWY_NATIVE_FMA
  return hn::MulAdd(a, b, c);
#else
  const auto x = Spill(kDoubles, a);
  const auto y = Spill(kDoubles, b);
  auto z = Spill(kDoubles, c);
  for (size_t i = 0; i < kLanes; ++i) z[i] = std::fma(x[i], y[i], z[i]);
  return At(z.data(), 0);
#endif
}

// a * b - c, likewise.
HWY_INLINE Doubles Fms(Doubles a, Doubles b, Doubles c) {
#if HWY_NATIVE_FMA
  return hn::MulSub(a, b, c);
#else
  return Fma(a, b, hn::Neg(c));
#endif
}

// Finds the Range of magnitudes. It compares their bits as integers, and only
// the upper halves matter, for which every target has a one-cycle instruction.
class RangeFinder {
 public:
  // A constructor that the compiler writes would lack the target's attributes.
  HWY_INLINE RangeFinder() : least_(AllWords(~uint64_t{0})), most_(AllWords(0)) {}

  HWY_INLINE void See(Doubles magnitudes) {
    const Words bits = AsWords(magnitudes);
    // Less one, so that a zero wraps to the top and is never the least.
    least_ = hn::BitCast(kWords, hn::Min(Halves(least_), Halves(bits - AllWords(1))));
    most_ = hn::BitCast(kWords, hn::Max(Halves(most_), Halves(bits)));
  }

  HWY_INLINE Range Finish() const {
    uint64_t least = ~uint64_t{0};
    uint64_t most = 0;
    for (const uint64_t lane : Spill(kWords, least_)) least = std::min(least, lane);
    for (const uint64_t lane : Spill(kWords, most_)) most = std::max(most, lane);
    return {.low = static_cast<int>(least >> kFractionBits) - kExponentBias,
            .high = static_cast<int>(most >> kFractionBits) - kExponentBias + 1};
  }

 private:
#if HWY_TARGET == HWY_SCALAR
  using HalfTag = hn::CappedTag<uint64_t, kMaxLanes>;
#else
  using HalfTag = hn::CappedTag<uint32_t, 2 * kMaxLanes>;
#endif
  static HWY_INLINE hn::Vec<HalfTag> Halves(Words x) { return hn::BitCast(HalfTag(), x); }

  Words least_;
  Words most_;
};

// Stores term(row), a vector of values without sign bits, for all rows.
template <class Term>
HWY_INLINE Series Tabulate(size_t rows, double* out, Term term) {
  RangeFinder range;
  size_t row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
    const Doubles terms = term(row);
    range.See(terms);
    hn::StoreU(terms, kDoubles, out + row);
  }
  if (row < rows) {
    const Doubles terms = hn::IfThenElseZero(hn::FirstN(kDoubles, rows - row), term(row));
    range.See(terms);
    hn::StoreU(terms, kDoubles, out + row);
  }
  return {out, range.Finish()};
}

}  // namespace tallymark::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TALLYMARK_KERNELS_VECTOR_INL_H_
