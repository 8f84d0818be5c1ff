#include "tallymark/quantiles.h"

#include <array>

#include "support/laws.h"
#include "support/output_rows.h"
#include "tallymark/regression.h"

namespace tallymark::test {

struct ThreeLevels : OutputsSubject<ThreeLevels, Task::kRegression> {
  static Quantiles Make() {
    return *Quantiles::Create({.levels = {0.9, 0.1, 0.5}, .intervals = true});
  }
  static Quantiles Mismatched() { return *Quantiles::Create({.levels = {0.1, 0.5, 0.9}}); }
};

INSTANTIATE_TYPED_TEST_SUITE_P(Quantiles, Laws, ThreeLevels);
INSTANTIATE_TYPED_TEST_SUITE_P(Quantiles, SubtractionLaws, ThreeLevels);

namespace {

TEST(Quantiles, ALevelHasThePinballLossOfRegression) {
  const auto rows = ThreeLevels::Rows(Spread::kWeighted, 700, 1);
  const Report report = WithOutputRows(ThreeLevels::Make(), rows).Compute();
  const Report own =
      WithBatch(*Regression::Create({.metrics = {"pinball"}, .quantile = 0.1, .intervals = true}),
                RowsOfOutput(rows, 1))
          .Compute();
  EXPECT_EQ(*report.Get("pinball[0.1]"), *own.Get("pinball"));
  EXPECT_EQ(*report.Get("pinball[0.1]_ci_upper"), *own.Get("pinball_ci_upper"));
}

TEST(Quantiles, CrossedQuantilesAreScoredAsGivenAndCounted) {
  Quantiles forecast = ThreeLevels::Make();
  forecast.Add(9, std::array{9, 1, 5});
  forecast.Add(1, std::array{1, 1, 1});
  forecast.Add(5, std::array{2, 8, 5}, 2);
  const Report report = forecast.Compute();
  EXPECT_EQ(*report.Get("coverage"), 0.5);
  EXPECT_EQ(*report.Get("interval_width"), -1);
  EXPECT_EQ(*report.Get("crossing_rate"), 0.5);
  EXPECT_EQ(*report.Get("share_under[0.1]"), 0.75);
  EXPECT_THAT(report.Find("coverage")->note, testing::HasSubstr("1 row cross"));
}

TEST(Quantiles, OneLevelHasALossButNoInterval) {
  Quantiles median;
  median.Add(3, std::array{1});
  EXPECT_EQ(*median.Compute().Get("mean_pinball_loss"), 1);
  EXPECT_TRUE(FailsWith(median.Compute().Get("coverage"), absl::StatusCode::kFailedPrecondition,
                        "two `levels`"));
  EXPECT_TRUE(Succeeds(median.Merge(*Quantiles::Create({.levels = {0.5}}))));
}

TEST(Quantiles, LevelsMustDifferAndBeShares) {
  const auto refused = [](std::vector<double> levels, const std::string& cause) {
    return FailsWith(Quantiles::Create({.levels = std::move(levels)}),
                     absl::StatusCode::kInvalidArgument, cause);
  };
  EXPECT_TRUE(refused({10, 90}, "from 0 to 1"));
  EXPECT_TRUE(refused({0.0, -0.0}, "twice"));
  EXPECT_TRUE(refused({}, "at least one"));
}

}  // namespace
}  // namespace tallymark::test
