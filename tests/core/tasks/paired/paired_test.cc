#include "tallymark/paired.h"

#include <cmath>

#include "support/laws.h"
#include "tallymark/binary.h"

namespace tallymark::test {

template <class Paired, uint32_t Bins = kDefaultBins>
struct PairOf {
  static constexpr bool kCoarsens = Bins < kDefaultBins;

  static Paired Make() { return *Paired::Create({.metrics = {"everything"}, .bins = Bins}); }
  static Paired Mismatched() {
    return *Paired::Create({.metrics = {"everything"}, .confidence = 0.9});
  }
  static std::vector<PairedRow> Rows(Spread spread, size_t count, uint64_t seed) {
    return RandomPairedRows(Make().settings(), spread, count, seed);
  }
  static void Add(Paired& state, const PairedRow& row) { AddOne(state, row); }
  static void AddBatch(Paired& state, std::span<const PairedRow> rows) {
    state = WithBatch(std::move(state), std::vector(rows.begin(), rows.end()));
  }
};

using Pairs =
    testing::Types<PairOf<PairedRegression>, PairOf<PairedBinary>, PairOf<PairedBinary, 200>>;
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
  PairedRegression trial =
      *PairedRegression::Create({.metrics = {"everything"}, .tweedie_power = 1});
  trial.Add(0, 1, 2);
  trial.Add(0, 5, -1);
  const Report report = trial.Compute();
  EXPECT_EQ(*report.Get("mean_tweedie_deviance_a"), 2);
  EXPECT_EQ(*report.Get("mean_tweedie_deviance_difference"), 2);
  EXPECT_EQ(*report.Get("mae_difference"), -1.5);
}

PairedBinary AreasOf(const std::vector<PairedRow>& rows, uint32_t bins = kDefaultBins) {
  return WithBatch(*PairedBinary::Create({.metrics = {"roc_auc"}, .bins = bins}), rows);
}

// Model b has a's noise, and `own` times as much of its own.
std::vector<PairedRow> AlikeModels(size_t count, double own) {
  Random random(7);
  const auto probability = [](double z) { return 0.5 + 0.5 * z / (1 + std::abs(z)); };
  std::vector<PairedRow> rows;
  while (rows.size() < count) {
    const auto truth = static_cast<double>(random.Below(2));
    const double z = random.Normal() + truth;
    rows.emplace_back(truth, probability(z), probability(z + own * random.Normal()));
  }
  return rows;
}

double ErrorOfDifference(const PairedBinary& trial) {
  return trial.Compute().Find("roc_auc_difference")->interval.value().standard_error;
}

TEST(Paired, EachModelHasTheFiguresOfABinaryTask) {
  const BinaryOptions options = {.metrics = {"roc_auc", "precision", "recall", "f1"},
                                 .threshold = 0.4,
                                 .bins = 300,
                                 .intervals = true};
  const auto rows = RandomPairedRows(Binary().settings(), Spread::kWeighted, 900, 3);
  const Report both = WithBatch(*PairedBinary::Create(options), rows).Compute();
  for (const auto& [suffix, score] : {std::pair("_a", &PairedRow::a), {"_b", &PairedRow::b}}) {
    Binary single = *Binary::Create(options);
    for (const PairedRow& row : rows) single.Add(row.truth, row.*score, row.weight);
    const Report alone = single.Compute();
    for (const std::string& name : options.metrics) {
      EXPECT_EQ(*both.Get(name + suffix), *alone.Get(name));
      EXPECT_DOUBLE_EQ(*both.Get(name + suffix + "_ci_lower"), *alone.Get(name + "_ci_lower"));
    }
  }
}

TEST(Paired, ThePairsAreExactUpToTheBudgetAndCloseBeyondIt) {
  const std::vector<PairedRow> rows = AlikeModels(10'000, 0.3);
  const double exact = ErrorOfDifference(AreasOf(rows));
  EXPECT_EQ(ErrorOfDifference(AreasOf(rows, 10'000)), exact);
  EXPECT_NE(ErrorOfDifference(AreasOf(rows, 9'999)), exact);
  EXPECT_NEAR(ErrorOfDifference(AreasOf(rows, 3'000)), exact, 0.05 * exact);
  EXPECT_EQ(AreasOf(rows, 3'000).Compute().Find("delong_p")->note, "");
}

TEST(Paired, ManyPairsHaveOneEncodingInAnyOrder) {
  std::vector<PairedRow> rows = AlikeModels(7'000, 0.3);
  const std::vector<PairedRow> once = rows;
  rows.insert(rows.end(), once.begin(), once.end());
  Random(1).Shuffle(rows);
  for (const uint32_t bins : {6'999U, 7'000U}) {
    PairedBinary twice = AreasOf(once, bins);
    ASSERT_TRUE(Succeeds(twice.Merge(twice)));
    EXPECT_TRUE(twice.Serialize() == AreasOf(rows, bins).Serialize());
    EXPECT_EQ(twice.Subtract(AreasOf(once, bins)).ok(), bins == 7'000);
  }
}

TEST(Paired, AGridThatIsTooCoarseForTheDifferenceIsNoted) {
  const Report report = AreasOf(AlikeModels(5'000, 0.001), 4'000).Compute();
  for (const char* name : {"roc_auc_difference", "delong_p"})
    EXPECT_NE(report.Find(name)->note.find("more than 5% off"), std::string::npos) << name;
}

TEST(Paired, ExactAndFittedBinsMendACoarseGrid) {
  std::vector<PairedRow> rows = AlikeModels(5'000, 0.3);
  std::vector<double> reference;
  for (PairedRow& row : rows) {
    for (double* score : {&row.a, &row.b})
      *score = std::round(4 * *score) / 8 + 1e-9 * *score + 0.1;
    reference.push_back(row.a);
  }
  const double exact = ErrorOfDifference(AreasOf(rows));
  EXPECT_EQ(ErrorOfDifference(AreasOf(rows, kExactBins)), exact);
  const BinaryOptions fitted = {.metrics = {"roc_auc"}, .bins = 2'000, .bins_from = reference};
  EXPECT_NEAR(ErrorOfDifference(WithBatch(*PairedBinary::Create(fitted), rows)), exact,
              0.05 * exact);
}

TEST(Paired, ModelsThatRankAlikeGetNoTest) {
  const Report report = AreasOf(AlikeModels(100, 0)).Compute();
  EXPECT_EQ(*report.Get("roc_auc_difference"), 0);
  EXPECT_FALSE(report.Find("roc_auc_difference")->interval);
  EXPECT_TRUE(FailsWith(report.Get("delong_p"), absl::StatusCode::kFailedPrecondition, "alike"));
  EXPECT_TRUE(FailsWith(AreasOf({{1, 0.5, 0.2}}).Compute().Get("delong_p"),
                        absl::StatusCode::kFailedPrecondition, "no row is negative"));
}

TEST(Paired, ADifferenceOfRatesNamesTheModelThatHasNone) {
  PairedBinary trial = *PairedBinary::Create({.metrics = {"precision", "recall"}});
  trial.Add(1, 0.9, 0.1);
  EXPECT_EQ(*trial.Compute().Get("recall_difference"), -1);
  EXPECT_TRUE(FailsWith(trial.Compute().Get("precision_difference"),
                        absl::StatusCode::kFailedPrecondition, "for model b"));
}

}  // namespace
}  // namespace tallymark::test
