#include "tallymark/explanation.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tallymark/gaps.h"
#include "tallymark/measurement.h"
#include "tallymark/render_slices.h"

namespace tallymark {
namespace {

// So many rows of a slice, whose errors are 1 below and 1 above the mean in turn.
struct ErrorRun {
  std::string key;
  int rows;
  double mean;
};

Tally TallyOfErrors(const std::vector<ErrorRun>& runs, NamedOptions options = {}) {
  options.insert({{"task", "regression"}, {"by", "k"}, {"metrics", "mae"}, {"intervals", true}});
  Tally tally = Tally::Create(options).value();
  for (const ErrorRun& run : runs) {
    for (int row = 0; row < run.rows; ++row)
      tally.Add({0, run.mean + (row % 2 == 0 ? -1 : 1)}, {.key = run.key});
  }
  return tally;
}

TEST(Explanation, AChangeInOneSliceIsAllWithinIt) {
  const Explanation why = ExplainChange(TallyOfErrors({{"x", 40, 2}, {"y", 120, 2}}),
                                        TallyOfErrors({{"x", 40, 6}, {"y", 120, 2}}))
                              .value();
  ASSERT_EQ(why.changed, 1);
  EXPECT_EQ(why.tested, 2);
  const SliceChange& slice = why.Changed().front();
  EXPECT_EQ(slice.key.values()[0], "x");
  EXPECT_EQ(slice.verdict, Verdict::kWorse);
  EXPECT_EQ(why.ShareOf(slice.within), 1);
  EXPECT_EQ(why.mix, 0);
  EXPECT_EQ(why.remainder, 0);
  EXPECT_THAT(Render(why), testing::StartsWith("mae got worse: 2 in a, 3 in b, +1 "));
}

TEST(Explanation, TellsSimpsonsParadoxApart) {
  const Explanation why = ExplainChange(TallyOfErrors({{"easy", 300, 3}, {"hard", 100, 11}}),
                                        TallyOfErrors({{"easy", 100, 2}, {"hard", 300, 10}}))
                              .value();
  EXPECT_EQ(why.verdict, Verdict::kWorse);
  EXPECT_EQ(why.within, -1);
  EXPECT_EQ(why.mix, 4);
  ASSERT_EQ(why.changed, 2);
  for (const SliceChange& slice : why.slices) EXPECT_EQ(slice.verdict, Verdict::kBetter);
}

TEST(Explanation, SlicesOfOneStateAreTurnover) {
  const Explanation why = ExplainChange(TallyOfErrors({{"kept", 40, 2}, {"old", 40, 2}}),
                                        TallyOfErrors({{"kept", 40, 2}, {"new", 40, 10}}))
                              .value();
  EXPECT_EQ(why.turnover, 4);
  EXPECT_EQ(why.within, 0);
  ASSERT_EQ(why.slices.size(), 3);
  EXPECT_EQ(why.slices[0].verdict, Verdict::kNew);
  EXPECT_EQ(why.slices[1].verdict, Verdict::kGone);
}

TEST(Explanation, ASliceThatMayBeInTheOverflowIsNotCalledNew) {
  const NamedOptions capped = {{"max_slices", 2}};
  const Explanation why =
      ExplainChange(TallyOfErrors({{"x", 40, 2}, {"y", 40, 3}, {"z", 40, 9}}, capped),
                    TallyOfErrors({{"z", 40, 9}, {"y", 40, 3}, {"x", 40, 2}}, capped))
          .value();
  ASSERT_EQ(why.slices.size(), 2);
  EXPECT_TRUE(why.slices[0].key.values().empty());
  EXPECT_EQ(why.slices[0].rows_a, 80);
  for (const SliceChange& slice : why.slices) EXPECT_EQ(slice.verdict, Verdict::kWithinChance);
  EXPECT_THAT(why.notes, testing::Contains(testing::HasSubstr("overflow")));
}

TEST(Explanation, TheNoiseOfAFewRowsIsNotMagnified) {
  const Explanation why = ExplainChange(TallyOfErrors({{"x", 2, 50}, {"y", 398, 2}}),
                                        TallyOfErrors({{"x", 200, 4}, {"y", 200, 2}}))
                              .value();
  EXPECT_NEAR(why.within, 2 * 0.005 * 0.5 / 0.505 * (4 - 50), 1e-12);
  EXPECT_EQ(why.remainder, 0);
  EXPECT_EQ(why.tested, 1);
}

TEST(Explanation, RefusesWhatItCannotRank) {
  const Tally sliced = TallyOfErrors({{"x", 4, 2}});
  EXPECT_TRUE(absl::IsFailedPrecondition(ExplainChange(sliced, Tally(sliced.Total())).status()));
  EXPECT_TRUE(absl::IsFailedPrecondition(ExplainChange(sliced, sliced.Empty()).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(ExplainChange(sliced, sliced, {.rank_by = "f1"}).status()));
  EXPECT_TRUE(
      absl::IsInvalidArgument(ExplainChange(sliced, sliced, {.false_discovery_rate = 5}).status()));
}

TEST(Explanation, AdjustsPValuesInTheirOwnOrder) {
  EXPECT_THAT(AdjustForFalseDiscoveries(std::vector{0.5, 0.03125, 0.25, 0.03125}),
              testing::Pointwise(testing::DoubleEq(), {0.5, 0.0625, 1.0 / 3, 0.0625}));
}

TEST(Gaps, NamesTheEndsAndCountsWhatIsLeftOut) {
  const Tally tally = TallyOfErrors({{"x", 40, 2}, {"y", 40, 8}, {"few", 2, 20}});
  EXPECT_EQ(FindGaps(tally).value().metrics[0].gap, 18);
  const Gaps gaps = FindGaps(tally, {.min_rows = 10}).value();
  EXPECT_EQ(gaps.metrics[0].gap, 6);
  EXPECT_EQ(gaps.metrics[0].ratio, 0.25);
  EXPECT_EQ(gaps.metrics[0].highest->key.values()[0], "y");
  EXPECT_THAT(gaps.notes, testing::ElementsAre(testing::HasSubstr("1 slice with fewer than 10")));
  EXPECT_EQ(FindGaps(tally, {.min_rows = 50}).value().metrics[0].gap, std::nullopt);
}

}  // namespace
}  // namespace tallymark
