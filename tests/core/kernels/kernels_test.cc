#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "hwy/targets.h"
#include "kernels/log_exp-inl.h"
#include "kernels/summation.h"
#include "kernels/terms.h"
#include "support/random_rows.h"

namespace tallymark::test {
namespace {

namespace simd = internal::HWY_NAMESPACE;
using internal::Form;

static_assert(std::numeric_limits<long double>::digits >= 64, "The reference needs spare bits.");

double Ulps(double ours, long double exact) {
  const double size = std::abs(static_cast<double>(exact));
  return static_cast<double>(std::abs(ours - exact) / (std::nextafter(size, HUGE_VAL) - size));
}

double LogOfSum(double a, double x) {
  const simd::LogParts parts = simd::SplitForLog(simd::All(a), simd::All(x), simd::All(0));
  return simd::hn::GetLane(simd::FinishLog(parts.k, parts.f, parts.s));
}

TEST(LogExp, LogIsWithinTwoUlp) {
  Random random(1);
  double worst = 0;
  for (int i = 0; i < 300000; ++i) {
    const double any = random.Magnitude(-999, 999);
    const double near_one = random.Magnitude(-3, 2);
    const double small = random.Magnitude(i % 2 == 0 ? -1074 : -4, -1);
    for (const double x : {any, near_one, 1 - small})
      worst = std::max(worst, Ulps(LogOfSum(0, x), logl(x)));
    for (const double x : {any, near_one, small, -small})
      worst = std::max(worst, Ulps(LogOfSum(1, x), log1pl(x)));
  }
  EXPECT_LE(worst, 2);
  std::cout << "worst error: " << worst << " ulp\n";
}

TEST(LogExp, ExpIsWithinTwoUlp) {
  Random random(2);
  double worst = 0;
  for (int i = 0; i < 300000; ++i) {
    for (const double x : {-760 * random.Uniform(), -random.Magnitude(-60, 3),
                           -random.Magnitude(-1074, 1023), -HUGE_VAL}) {
      worst = std::max(worst, Ulps(simd::hn::GetLane(simd::ExpOfNegative(simd::All(x))), expl(x)));
    }
  }
  EXPECT_LE(worst, 2);
  std::cout << "worst error: " << worst << " ulp\n";
}

using BlockColumn = std::array<double, 512>;

// Half the values are at an end of the range, with as many or as few bits set as
// can be: those are the ones that fill a level or fall off the last.
BlockColumn RandomColumn(Random& random, size_t rows, bool mixed_signs) {
  const int lowest = random.Below(4) == 0 ? random.Between(-1074, 800) : random.Between(-60, 30);
  const int highest = lowest + random.Between(0, random.Below(4) == 0 ? 200 : 55);
  const bool all_largest = random.Below(8) == 0;
  BlockColumn column = {};
  for (size_t row = 0; row < rows; ++row) {
    const std::array choices = {std::ldexp(2 - 0x1p-52, highest), std::ldexp(1 + 0x1p-52, lowest),
                                random.Magnitude(lowest, highest),
                                random.Magnitude(lowest, lowest)};
    column[row] =
        (mixed_signs ? random.Sign() : 1) * choices[all_largest ? 0 : random.Below(choices.size())];
  }
  return column;
}

#if defined(__x86_64__) && !defined(__FMA__)
TEST(Kernels, TheFrozenStatesAreAlsoMadeWithoutFmaHardware) {
  EXPECT_THAT(hwy::SupportedAndGeneratedTargets(), testing::Contains(HWY_SSSE3));
}
#endif

TEST(Summation, VectorsEqualIntegerArithmetic) {
  Random random(3);
  for (int trial = 0; trial < 4000; ++trial) {
    const size_t rows = trial % 2 == 0 ? 512 : 1 + random.Below(512);
    const BlockColumn a = RandomColumn(random, rows, trial % 3 == 0);
    const BlockColumn b = RandomColumn(random, rows, trial % 5 == 0);
    const BlockColumn w = RandomColumn(random, rows, false);
    const internal::Series weights = internal::Measure(w.data(), rows);
    for (const Form form : {Form::kValue, Form::kSquare, Form::kProduct}) {
      for (const internal::Series* weighting :
           {&weights, static_cast<const internal::Series*>(nullptr)}) {
        const internal::Summand summand = {form, internal::Measure(a.data(), rows),
                                           internal::Measure(b.data(), rows)};
        ExactSum vectors;
        ExactSum integers;
        AddUp(summand, weighting, rows, vectors);
        AddUpTermByTerm(summand, weighting, rows, integers);
        vectors.Subtract(integers);
        ASSERT_TRUE(vectors.IsZero()) << "trial " << trial;
      }
    }
  }
}

}  // namespace
}  // namespace tallymark::test
