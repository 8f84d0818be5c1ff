#include "tallymark/paired.h"

#include <cmath>

#include "support/frozen.h"
#include "support/laws.h"
#include "tallymark/binary.h"

namespace tallymark::test {

template <class Paired>
struct PairOf {
  static constexpr bool kCoarsens = false;

  static Paired Make() { return *Paired::Create({.metrics = {"all"}}); }
  static Paired Mismatched() { return *Paired::Create({.metrics = {"all"}, .confidence = 0.9}); }
  static std::vector<PairedRow> Rows(Spread spread, size_t count, uint64_t seed) {
    const std::vector<Row> rivals = RandomRows(Make().settings(), spread, count, seed + 100);
    std::vector<PairedRow> rows;
    for (const Row& row : RandomRows(Make().settings(), spread, count, seed))
      rows.emplace_back(row.truth, row.prediction, rivals[rows.size()].prediction, row.weight);
    return rows;
  }
  static void Add(Paired& state, const PairedRow& row) {
    state.Add(row.truth, row.a, row.b, row.weight);
  }
  static void AddBatch(Paired& state, std::span<const PairedRow> rows) {
    const auto column = [&](double PairedRow::*part) {
      std::vector<double> values;
      for (const PairedRow& row : rows) values.push_back(row.*part);
      return values;
    };
    state.AddBatch(column(&PairedRow::truth), column(&PairedRow::a), column(&PairedRow::b),
                   column(&PairedRow::weight));
  }
};

using Pairs = testing::Types<PairOf<PairedRegression>, PairOf<PairedBinary>>;
INSTANTIATE_TYPED_TEST_SUITE_P(Paired, Laws, Pairs);
INSTANTIATE_TYPED_TEST_SUITE_P(Paired, SubtractionLaws, Pairs);

namespace {

template <class Paired>
void ExpectFrozen(const std::string& name) {
  Paired state;
  PairOf<Paired>::AddBatch(state, PairOf<Paired>::Rows(Spread::kDirty, 603, 42));
  EXPECT_TRUE(state.Serialize() == FrozenState(name, state.Serialize())) << name;
}

TEST(Paired, KeepsItsBytes) {
  ExpectFrozen<PairedRegression>("paired-regression");
  ExpectFrozen<PairedBinary>("paired-binary");
}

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
