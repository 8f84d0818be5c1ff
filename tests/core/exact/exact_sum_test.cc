#include "tallymark/exact_sum.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "support/random_rows.h"

namespace tallymark::test {
namespace {

using Limits = std::numeric_limits<double>;

double SumOf(std::initializer_list<double> terms) {
  ExactSum sum;
  for (const double term : terms) sum.Add(term);
  return sum.Value();
}

TEST(ExactSum, LosesNothingBesideHugeTerms) {
  EXPECT_EQ(SumOf({1e308, Limits::denorm_min(), 1e308, -1e308, -1e308}), Limits::denorm_min());
  EXPECT_EQ(SumOf({-1, 0x1p-200, 1}), 0x1p-200);
}

TEST(ExactSum, RoundsOnceToNearestEven) {
  EXPECT_EQ(SumOf({1, 0x1p-53}), 1);
  EXPECT_EQ(SumOf({1, 0x1p-53, 0x1p-900}), 1 + 0x1p-52);
  EXPECT_EQ(SumOf({1 + 0x1p-52, 0x1p-53}), 1 + 0x1p-51);
  EXPECT_EQ(SumOf({Limits::max(), 0x1p969}), Limits::max());
  EXPECT_EQ(SumOf({-Limits::max(), -0x1p970}), -HUGE_VAL);
}

TEST(ExactSum, CountsInfinitiesSoThatTheyCanBeTakenBack) {
  EXPECT_EQ(SumOf({1, HUGE_VAL}), HUGE_VAL);
  EXPECT_TRUE(std::isnan(SumOf({-HUGE_VAL, HUGE_VAL})));
  ExactSum bad;
  bad.Add(Limits::quiet_NaN());
  ExactSum sum = bad;
  sum.Add(2);
  EXPECT_TRUE(std::isnan(sum.Value()));
  sum.Subtract(bad);
  EXPECT_EQ(sum.Value(), 2);
}

TEST(ExactSum, CarriesIntoNewLimbs) {
  for (const double term : {-1.0, 1.0, -0x1p63, 0x1.8p63}) {
    ExactSum sum;
    sum.Add(term);
    for (int doublings = 1; doublings < 400; ++doublings) {
      sum.Merge(sum);
      ASSERT_EQ(sum.Value(), std::ldexp(term, doublings));
    }
  }
}

TEST(ExactSum, DecodesWhatItEncodes) {
  Random random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const int reach = trial % 2 == 0 ? 70 : 1000;
    ExactSum sum;
    for (int terms = random.Between(0, 3); terms > 0; --terms)
      sum.Add(random.Sign() * std::ldexp(random.Between(1, 255), random.Between(-reach, reach)));
    Encoder out;
    sum.Encode(out);
    const std::string bytes = std::move(out).Finish();
    Decoder in(bytes);
    ExactSum decoded;
    decoded.Decode(in);
    ASSERT_TRUE(in.Finish().ok());
    decoded.Subtract(sum);
    ASSERT_TRUE(decoded.IsZero()) << "trial " << trial;
  }
}

}  // namespace
}  // namespace tallymark::test
