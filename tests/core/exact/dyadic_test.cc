#include "exact/dyadic.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "exact/double_bits.h"
#include "support/random_rows.h"

namespace tallymark::test {
namespace {

using internal::Dyadic;
using internal::Limbs;
using Integer = Dyadic::Integer;

// Lengths cluster where an operand or a product outgrows the fixed width, and limbs that are empty
// or full make the longest carries.
Integer RandomInteger(Random& random) {
  const std::array lengths = {1, 2, Limbs::kFixed / 2, Limbs::kFixed, 2 * Limbs::kFixed};
  Integer integer = 0;
  for (int left = lengths[random.Below(lengths.size())] + random.Between(-1, 1); left > 0; --left) {
    const std::array<uint64_t, 4> limbs = {0, UINT64_MAX, random.Below(UINT64_MAX),
                                           uint64_t{1} << random.Below(64)};
    integer = integer << 64 | limbs[random.Below(limbs.size())];
  }
  return integer;
}

// x / 2^exponent, which must be whole.
Integer InUnits(const Dyadic& x, int exponent) {
  Integer integer = 0;
  for (size_t i = 0; i < x.limbs().size(); ++i) integer |= Integer(x.limbs()[i]) << 64 * i;
  if (x.sign() == 0) return integer;
  const int shift = x.exponent() - exponent;
  return x.sign() * (shift >= 0 ? integer << shift : integer >> -shift);
}

TEST(Dyadic, AgreesWithBoostOnBothSidesOfTheFixedWidth) {
  Random random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const Integer a = RandomInteger(random) * static_cast<int>(random.Sign());
    const Integer b = trial % 8 == 0 ? a : RandomInteger(random) * static_cast<int>(random.Sign());
    const int exponent = random.Between(-200, 200);
    const int gap = trial % 2 == 0 ? 0 : random.Between(0, 300);
    const Dyadic x(a, exponent);
    Dyadic y = x;
    y = Dyadic(b, exponent + gap);
    const Integer shifted = b * (Integer(1) << gap);
    ASSERT_EQ(InUnits(x + y, exponent), a + shifted);
    ASSERT_EQ(InUnits(x - y, exponent), a - shifted);
    ASSERT_EQ(InUnits(y - x, exponent), shifted - a);
    ASSERT_EQ(InUnits(x * y, 2 * exponent + gap), a * b);
    ASSERT_EQ(CompareMagnitudes(x, y), (abs(a) - abs(shifted)).sign());
  }
}

TEST(Dyadic, TakesIntegersOfAnyType) {
  EXPECT_EQ(Dyadic(INT64_MIN, -63).Rounded(), -1);
  EXPECT_EQ(Dyadic(UINT64_MAX, -64).Rounded(), 1);
  EXPECT_EQ(Dyadic(-3, 63).Rounded(), -0x3p63);
  EXPECT_EQ(Dyadic(0, 5).sign(), 0);
}

// Halfway between a double and the next.
Dyadic TieAbove(double x) {
  const internal::Scaled scaled = internal::Unpack(x);
  return {2 * scaled.integer + 1, scaled.exponent - 1};
}

TEST(Dyadic, RoundsQuotientsAndRootsAtTiesAndJustBesideThem) {
  Random random(2);
  for (int trial = 0; trial < 5000; ++trial) {
    const double low = trial % 4 == 0 ? random.Magnitude(-1074, -1020) : random.Magnitude(-9, 1023);
    const double high = std::nextafter(low, HUGE_VAL);
    const double even = internal::Bits(low) % 2 == 0 ? low : high;
    const Dyadic tie = TieAbove(low);
    const Dyadic b(RandomInteger(random) + 1, random.Between(-200, 200));
    const Dyadic one(1, 0);
    const Dyadic hair(1, -random.Between(56, trial % 2 == 0 ? 70 : 1200));
    for (const auto& [factor, nearest] :
         {std::pair(one - hair, low), {one, even}, {one + hair, high}}) {
      ASSERT_EQ((tie * factor).Rounded(), nearest);
      ASSERT_EQ(Quotient(tie * b * factor, b), nearest);
      ASSERT_EQ(Quotient(Dyadic() - tie * b * factor, b), -nearest);
      ASSERT_EQ(RootOfQuotient(tie * tie * b * factor, b), nearest);
    }
  }
}

TEST(Dyadic, RoundsQuotientsAndRootsOfLongNumbersToNearest) {
  Random random(3);
  for (int trial = 0; trial < 5000; ++trial) {
    const Integer top = RandomInteger(random) + 1;
    const Integer bottom = RandomInteger(random) + 1;
    const Dyadic a(top, random.Between(-300, 300) - static_cast<int>(msb(top)));
    const Dyadic b(bottom, -static_cast<int>(msb(bottom)));
    for (const bool root : {false, true}) {
      const double result = root ? RootOfQuotient(a, b) : Quotient(a, b);
      const auto undone = [&](const Dyadic& x) { return root ? x * x * b : x * b; };
      ASSERT_GE((a - undone(TieAbove(std::nextafter(result, 0)))).sign(), 0);
      ASSERT_LE((a - undone(TieAbove(result))).sign(), 0);
    }
  }
}

// IEEE operations are correctly rounded too, so they must agree to the bit.
TEST(Dyadic, AgreesWithEachHardwareOperation) {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const double a = random.Sign() * random.Magnitude(-1074, 1023);
    const double b = i % 2 == 0 ? random.Magnitude(-1074, 1023) : random.Magnitude(-60, 60);
    ExactSum sum;
    sum.Add(a);
    sum.Add(b);
    ASSERT_EQ(Dyadic(sum).Rounded(), a + b);
    ASSERT_EQ((Dyadic(a) - Dyadic(b)).Rounded(), a - b);
    ASSERT_EQ((Dyadic(a) * Dyadic(b)).Rounded(), a * b);
    ASSERT_EQ(Quotient(Dyadic(a), Dyadic(b)), a / b);
    ASSERT_EQ(RootOfQuotient(Dyadic(b) * Dyadic(3.0), Dyadic(3.0)), std::sqrt(b));
  }
}

}  // namespace
}  // namespace tallymark::test
