#include "tallymark/estimate.h"

#include <cmath>

#include "support/laws.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/binary.h"
#include "tallymark/curves.h"

namespace tallymark::test {

template <class First>
concept EstimateTakesFirst = requires(EstimatedBinary state, First first) {
  state.Add(first, 0.5);
};
template <class First>
concept EstimateTakesBatchOf = requires(EstimatedBinary state, std::vector<First> first) {
  state.AddBatch(first, std::vector<double>());
};
// A label and a score do not pass for a score and a weight.
static_assert(EstimateTakesFirst<float> && !EstimateTakesFirst<int> && !EstimateTakesFirst<bool>);
static_assert(EstimateTakesBatchOf<double> && !EstimateTakesBatchOf<uint8_t>);

template <uint32_t Bins>
struct EstimateAloneOf {
  static constexpr bool kCoarsens = Bins < kDefaultBins;

  static EstimatedBinary Make() { return *EstimatedBinary::Create({.bins = Bins}); }
  static EstimatedBinary Mismatched() { return *EstimatedBinary::Create({.threshold = 0.3}); }
  static std::vector<Row> Rows(Spread spread, size_t count, uint64_t seed) {
    return RandomRows(Binary().settings(), spread, count, seed);
  }
  static void Add(EstimatedBinary& state, const Row& row) { state.Add(row.prediction, row.weight); }
  static void AddBatch(EstimatedBinary& state, std::span<const Row> rows) {
    std::vector<double> scores;
    std::vector<double> weights;
    for (const Row& row : rows) {
      scores.push_back(row.prediction);
      weights.push_back(row.weight);
    }
    state.AddBatch(scores, weights);
  }
};

// Single rows come in halves, as a monitor gives them, and must make the state of whole ones.
struct EstimateInHalves {
  static constexpr bool kCoarsens = false;

  static AnyAccumulator Make() {
    return *BinaryWithEstimate::Create({.score_kind = ScoreKind::kLogit, .intervals = true});
  }
  static AnyAccumulator Mismatched() { return BinaryWithEstimate(); }
  static std::vector<Row> Rows(Spread spread, size_t count, uint64_t seed) {
    return RandomRows(Make().settings(), spread, count, seed);
  }
  static void Add(AnyAccumulator& state, const Row& whole) {
    AnyRow row({whole.truth, whole.prediction}, whole.weight);
    if (!state.Check(row)) {
      row.part = RowPart::kEstimated;
      state.Add(row);
      row.part = RowPart::kRealized;
    }
    state.Add(row);
  }
  static void AddBatch(AnyAccumulator& state, std::span<const Row> rows) {
    std::array<std::vector<double>, 3> columns;
    for (const Row& row : rows) {
      columns[0].push_back(row.truth);
      columns[1].push_back(row.prediction);
      columns[2].push_back(row.weight);
    }
    state.AddBatch({columns[0], columns[1]}, columns[2]);
  }
};

using Estimates = testing::Types<EstimateAloneOf<200>, EstimateInHalves>;
INSTANTIATE_TYPED_TEST_SUITE_P(Estimate, Laws, Estimates);
INSTANTIATE_TYPED_TEST_SUITE_P(Estimate, SubtractionLaws, Estimates);

namespace {

TEST(Estimate, ARowCountsAsBothTruths) {
  EstimatedBinary estimate;
  Binary doubled;
  for (const auto& [p, weight] : {std::pair(0.0, 1.0), {0.25, 2}, {0.5, 1}, {0.875, 3}, {1, 1}}) {
    estimate.Add(p, weight);
    doubled.Add(1, p, weight * p);
    doubled.Add(0, p, weight * (1 - p));
  }
  const Report report = estimate.Compute();
  EXPECT_TRUE(report.IsEstimated());
  EXPECT_EQ(report.rows, 5);
  for (const Report::Entry& entry : report.metrics) {
    EXPECT_TRUE(IsEstimate(entry.info.name));
    EXPECT_EQ(*report.Get(entry.info.group), *doubled.Compute().Get(entry.info.group));
  }
}

TEST(Estimate, TinyProbabilitiesAreNotRoundedWeights) {
  EstimatedBinary estimate;
  estimate.AddBatch(std::array{1e-30, 1e-300, 0.5, 0.75});
  EXPECT_EQ(estimate.Compute().Find("roc_auc")->note, "");
  EXPECT_EQ(*estimate.Compute().Get("roc_auc_low"), *estimate.Compute().Get("roc_auc_high"));
}

TEST(Estimate, BadScoresAreCountedByReason) {
  EstimatedBinary estimate = *EstimatedBinary::Create({.clip = true});
  EXPECT_EQ(estimate.AddBatch(std::array{1.001, 1.5, std::nan(""), 0.5}, std::array{1, 1, 1, -1}),
            1);
  const std::map<std::string_view, uint64_t> expected = {
      {"invalid_probability", 1}, {"invalid_weight", 1}, {"missing", 1}};
  EXPECT_EQ(estimate.rejected().Nonzero(), expected);
  EXPECT_EQ(estimate.Compute().clipped, 1);
  EXPECT_EQ(estimate.Check(AnyRow({1, 0.5})), Rejection::kMalformed);
}

TEST(Estimate, ItNeverPassesForARealizedState) {
  AnyAccumulator realized = Binary();
  for (const AnyAccumulator& other : {AnyAccumulator(EstimatedBinary()), {BinaryWithEstimate()}}) {
    EXPECT_TRUE(FailsWith(realized.Merge(other), absl::StatusCode::kFailedPrecondition, "task"));
    EXPECT_FALSE(Binary::Parse(other.Serialize()).ok());
  }
  EXPECT_TRUE(FailsWith(RocCurve(EstimatedBinary()), absl::StatusCode::kFailedPrecondition,
                        "is an estimate"));
  for (const ScoreKind kind : {ScoreKind::kRaw, ScoreKind::kLabel}) {
    EXPECT_TRUE(FailsWith(EstimatedBinary::Create({.score_kind = kind}),
                          absl::StatusCode::kInvalidArgument, "calibrated"));
  }
}

TEST(Estimate, BesideItTheRealizedFiguresAreThoseOfBinary) {
  const auto rows = RandomRows(Binary().settings(), Spread::kDirty, 700, 5);
  const Report realized = WithBatch(Binary(), rows).Compute();
  const Report both = WithBatch(BinaryWithEstimate(), rows).Compute();
  for (const Report::Entry& entry : realized.metrics)
    EXPECT_EQ(both.Find(entry.info.name)->value, entry.value) << entry.info.name;
  EXPECT_EQ(both.rows, realized.rows);
  EXPECT_EQ(both.estimated_rows, realized.rows);
  EXPECT_NE(*both.Get("estimated_roc_auc"), *both.Get("roc_auc"));
}

TEST(Estimate, AnAliasChoosesAFigureAndItsEstimate) {
  const BinaryWithEstimate chosen = *BinaryWithEstimate::Create({.metrics = {"sensitivity"}});
  EXPECT_NE(chosen.Compute().Find("estimated_recall"), nullptr);
  EXPECT_TRUE(Succeeds(BinaryWithEstimate::Parse(chosen.Serialize())));
}

}  // namespace
}  // namespace tallymark::test
