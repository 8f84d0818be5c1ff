#ifndef TALLYMARK_EXACT_DYADIC_H_
#define TALLYMARK_EXACT_DYADIC_H_

#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <concepts>
#include <cstdint>
#include <span>
#include <utility>

#include "exact/limbs.h"
#include "tallymark/exact_sum.h"

namespace tallymark::internal {

// An integer of any size times a power of two. Sums, differences and products
// are exact, so a formula cancels without loss and rounds once, at its end.
// Nothing here uses floating-point arithmetic, and nothing allocates while the
// numbers fit in Limbs::kFixed limbs.
class Dyadic {
 public:
  using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<512>,
                                                boost::multiprecision::et_off>;

  Dyadic() : first_(0) {}
  // These two give integer * 2^exponent.
  Dyadic(const Integer& integer, int exponent);
  template <std::integral Word>
  requires(sizeof(Word) <= sizeof(uint64_t)) Dyadic(Word integer, int exponent)
      : negative_(std::cmp_less(integer, 0)) {
    const auto bits = static_cast<uint64_t>(integer);
    SetMagnitude(std::array{negative_ ? 0 - bits : bits}, exponent);
  }
  explicit Dyadic(double finite);
  // Leaves out the sum's infinite terms.
  explicit Dyadic(const ExactSum& sum);

  // The integer with these limbs, times 2^exponent.
  static Dyadic FromLimbs(std::span<const uint64_t> limbs, int exponent);

  int sign() const { return limbs_.size() == 0 ? 0 : negative_ ? -1 : 1; }
  // The magnitude is these limbs, of which the last is not 0, times 2^exponent().
  std::span<const uint64_t> limbs() const {
    return {limbs_.data(), static_cast<size_t>(limbs_.size())};
  }
  int exponent() const { return kLimbBits * first_; }

  // These three give the double nearest to the exact result, ties to even.
  double Rounded() const;
  // Requires b > 0.
  friend double Quotient(const Dyadic& a, const Dyadic& b);
  // Requires a >= 0 and b > 0.
  friend double RootOfQuotient(const Dyadic& a, const Dyadic& b);

  friend Dyadic operator+(const Dyadic& a, const Dyadic& b) { return Sum(a, b, b.negative_); }
  friend Dyadic operator-(const Dyadic& a, const Dyadic& b) { return Sum(a, b, !b.negative_); }
  friend Dyadic operator*(const Dyadic& a, const Dyadic& b);

  // The sign of |a| - |b|.
  friend int CompareMagnitudes(const Dyadic& a, const Dyadic& b);

 private:
  // a + |b|, or a - |b| if `minus`.
  static Dyadic Sum(const Dyadic& a, const Dyadic& b, bool minus);

  void SetMagnitude(std::span<const uint64_t> limbs, int exponent);
  uint64_t LimbAt(int place) const { return limbs_.At(place - first_); }
  int end() const { return first_ + limbs_.size(); }

  // Limb i has the unit 2^(64 * (first_ + i)), so no sum has to shift bits.
  Limbs limbs_;
  int first_;
  bool negative_ = false;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_EXACT_DYADIC_H_
