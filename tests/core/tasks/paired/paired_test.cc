#include "tallymark/paired.h"

#include <cmath>

#include "support/laws.h"
#include "tallymark/binary.h"

namespace tallymark::test {

template <class Paired>
struct PairOf {
  static constexpr bool kCoarsens = false;

  static Paired Make() { return *Paired::Create({.metrics = {"all"}}); }
  static Paired Mismatched() { return *Paired::Create({.metrics = {"all"}, .confidence = 0.9}); }
  static std::vector<PairedRow> Rows(Spread spread, size_t count, uint64_t seed) {
    return RandomPairedRows(Make().settings(), spread, count, seed);
  }
  static void Add(Paired& state, const PairedRow& row) { AddOne(state, row); }
  static void AddBatch(Paired& state, std::span<const PairedRow> rows) {
    state = WithBatch(std::move(state), std::vector(rows.begin(), rows.end()));
  }
};

using Pairs = testing::Types<PairOf<PairedRegression>, PairOf<PairedBinary>>;
INSTANTIATE_TYPED_TEST_SUITE_P(Paired, Laws, Pairs);
INSTANTIATE_TYPED_TEST_SUITE_P(Paired, SubtractionLaws, Pairs);

namespace {

TEST(Paired, ARowThatIsBadForOneModelIsRejectedForBoth) {
  PairedBinary trial;
  EXPECT_FALSE(trial.Add(1, 0.9, 1.5));
  EXPECT_FALSE(trial.Add(1, 1.5, NAN));
  EXPECT_EQ(trial.AddBatch(std::vector{1, 0}, std::vector{0.5, 0.5}, std::vector{0.5}), 0);
  EXPECT_EQ(trial.rejected()[Rejection::kInvalidProbability], 1);
  EXPECT_EQ(trial.rejected()[Rejection::kMissing], 1);
  EXPECT_EQ(trial.rejected()[Rejection::kUnequalLengths], 2);
  EXPECT_TRUE(FailsWith(Binary::Parse(trial.Serialize()), absl::StatusCode::kFailedPrecondition,
                        "paired_binary"));
}

TEST(Paired, BothMeansAreOverTheRowsInBothDomains) {
  PairedRegression trial = *PairedRegression::Create({.metrics = {"all"}, .tweedie_power = 1});
  trial.Add(0, 1, 2);
  trial.Add(0, 5, -1);
  const Report report = trial.Compute();
  EXPECT_EQ(*report.Get("mean_tweedie_deviance_a"), 2);
  EXPECT_EQ(*report.Get("mean_tweedie_deviance_difference"), 2);
  EXPECT_EQ(*report.Get("mae_difference"), -1.5);
}

}  // namespace
}  // namespace tallymark::test
