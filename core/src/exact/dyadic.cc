// The exact arithmetic of Dyadic. How it becomes a double is in rounding.cc.

#include "exact/dyadic.h"

#include <algorithm>
#include <iterator>

#include "absl/container/inlined_vector.h"
#include "absl/numeric/int128.h"
#include "exact/double_bits.h"

namespace tallymark::internal {

Dyadic::Dyadic(const Integer& integer, int exponent) : negative_(integer.sign() < 0) {
  absl::InlinedVector<uint64_t, Limbs::kFixed> limbs;
  export_bits(integer, std::back_inserter(limbs), kLimbBits, /*msv_first=*/false);
  SetMagnitude(limbs, exponent);
}

Dyadic::Dyadic(double finite) : Dyadic(Unpack(finite).integer, Unpack(finite).exponent) {}

Dyadic::Dyadic(const ExactSum& sum) : first_(sum.first_), negative_(sum.IsNegative()) {
  const uint64_t* from = sum.limbs_.data();
  int size = static_cast<int>(sum.limbs_.size());
  for (; size > 0 && *from == 0; --size, ++from) ++first_;
  uint64_t* to = limbs_.Reset(size);
  // -x = ~x + 1, and the 1 stays in the lowest limb, since that is not 0.
  const uint64_t flip = negative_ ? ~uint64_t{0} : 0;
  for (int i = 0; i < size; ++i) to[i] = from[i] ^ flip;
  if (negative_) ++to[0];
  limbs_.Trim();
}

Dyadic Dyadic::FromLimbs(std::span<const uint64_t> limbs, int exponent) {
  Dyadic result;
  result.SetMagnitude(limbs, exponent);
  return result;
}

void Dyadic::SetMagnitude(std::span<const uint64_t> limbs, int exponent) {
  const int shift = PlaceInLimb(exponent);
  first_ = LimbOf(exponent);
  // Zeros at the bottom would only lengthen every product.
  uint64_t below = 0;
  for (; !limbs.empty() && ShiftedLimb(limbs[0], below, shift) == 0; ++first_) {
    below = limbs[0];
    limbs = limbs.subspan(1);
  }
  uint64_t* to = limbs_.Reset(static_cast<int>(limbs.size()) + 1);
  for (const uint64_t limb : limbs) *to++ = ShiftedLimb(limb, std::exchange(below, limb), shift);
  *to = ShiftedLimb(0, below, shift);
  limbs_.Trim();
}

int CompareMagnitudes(const Dyadic& a, const Dyadic& b) {
  if (a.sign() == 0 || b.sign() == 0) return (a.sign() != 0 ? 1 : 0) - (b.sign() != 0 ? 1 : 0);
  const int first = std::min(a.first_, b.first_);
  for (int place = std::max(a.end(), b.end()) - 1; place >= first; --place) {
    if (a.LimbAt(place) != b.LimbAt(place)) return a.LimbAt(place) < b.LimbAt(place) ? -1 : 1;
  }
  return 0;
}

Dyadic Dyadic::Sum(const Dyadic& a, const Dyadic& b, bool minus) {
  const bool opposed = a.negative_ != minus;
  const bool swapped = a.sign() == 0 || (opposed && CompareMagnitudes(a, b) < 0);
  const Dyadic& x = swapped ? b : a;
  const Dyadic& y = swapped ? a : b;
  // A zero may have any exponent, which must not widen the result.
  const Dyadic& other = y.sign() != 0 ? y : x;
  const int first = std::min(x.first_, other.first_);
  const int size = std::max(x.end(), other.end()) - first;

  Dyadic sum;
  sum.first_ = first;
  sum.negative_ = swapped ? minus : a.negative_;
  uint64_t* to = sum.limbs_.Reset(size + 1);
  const uint64_t flip = opposed ? ~uint64_t{0} : 0;  // -y = ~y + 1
  uint64_t carry = flip & 1;
  for (int i = 0; i < size; ++i)
    to[i] = AddWithCarry(x.LimbAt(first + i), y.LimbAt(first + i) ^ flip, carry);
  to[size] = flip + carry;
  sum.limbs_.Trim();
  return sum;
}

Dyadic operator*(const Dyadic& a, const Dyadic& b) {
  const std::span<const uint64_t> x = a.limbs();
  const std::span<const uint64_t> y = b.limbs();
  Dyadic product;
  if (x.empty() || y.empty()) return product;
  product.first_ = a.first_ + b.first_;
  product.negative_ = a.negative_ != b.negative_;
  uint64_t* to = product.limbs_.Reset(static_cast<int>(x.size() + y.size()));
  for (size_t i = 0; i < x.size(); ++i) {
    uint64_t carry = 0;
    for (size_t j = 0; j < y.size(); ++j) {
      const absl::uint128 term = absl::uint128(x[i]) * y[j] + carry + (i > 0 ? to[i + j] : 0);
      to[i + j] = absl::Uint128Low64(term);
      carry = absl::Uint128High64(term);
    }
    to[i + y.size()] = carry;
  }
  product.limbs_.Trim();
  return product;
}

}  // namespace tallymark::internal
