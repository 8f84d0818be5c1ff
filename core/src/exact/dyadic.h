#ifndef TALLYMARK_EXACT_DYADIC_H_
#define TALLYMARK_EXACT_DYADIC_H_

#include <boost/multiprecision/cpp_int.hpp>
#include <utility>

#include "tallymark/exact_sum.h"

namespace tallymark::internal {

// An integer of any size times a power of two. Sums, differences and products
// are exact, so a formula cancels without loss and rounds once, at its end.
// Nothing here uses floating-point arithmetic.
class Dyadic {
 public:
  using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<512>,
                                                boost::multiprecision::et_off>;

  Dyadic() = default;
  Dyadic(Integer integer, int exponent) : integer_(std::move(integer)), exponent_(exponent) {}
  explicit Dyadic(double finite);
  // Leaves out the sum's infinite terms.
  explicit Dyadic(const ExactSum& sum);

  int sign() const { return integer_.sign(); }

  // These three give the double nearest to the exact result, ties to even.
  double Rounded() const;
  // Requires b > 0.
  friend double Quotient(const Dyadic& a, const Dyadic& b);
  // Requires a >= 0 and b > 0.
  friend double RootOfQuotient(const Dyadic& a, const Dyadic& b);

  friend Dyadic operator+(const Dyadic& a, const Dyadic& b);
  friend Dyadic operator-(const Dyadic& a, const Dyadic& b);
  friend Dyadic operator*(const Dyadic& a, const Dyadic& b);

 private:
  Integer integer_;
  int exponent_ = 0;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_EXACT_DYADIC_H_
