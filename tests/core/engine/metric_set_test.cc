#include "tallymark/metric_set.h"

#include <algorithm>
#include <cmath>

#include "support/laws.h"
#include "tallymark/regression.h"

namespace tallymark::test {

// Signed, sometimes infinite, and with a domain.
struct RelativeBias : MeanLoss<RelativeBias> {
  static constexpr MetricInfo kInfo = {"relative_bias"};
  static double Loss(double truth, double prediction) {
    return truth > 0 ? prediction / truth - 1 : NAN;
  }
};

// A statistic that cannot subtract.
struct LargestPrediction {
  static constexpr std::string_view kId = "largest_prediction";
  double value = -HUGE_VAL;

  void Add(const Block& block) {
    for (const double prediction : block.predictions()) value = std::max(value, prediction + 0.0);
  }
  void Merge(const LargestPrediction& other) { value = std::max(value, other.value); }
  void Encode(Encoder& out) const { out.Double(value); }
  void Decode(Decoder& in) { value = in.Double(); }
};

struct Peak : RegressionMetric {
  static constexpr MetricInfo kInfo = {"peak"};
  static MetricValue Compute(const LargestPrediction& largest) { return {largest.value}; }
};

struct CountedRows : statistics::MagnitudeSum {
  static constexpr std::string_view kId = "counted_rows";
  void Add(const Block& block) { total.Add(static_cast<double>(block.size())); }
};

template <int Copy>
struct RowCount : RegressionMetric {
  static constexpr MetricInfo kInfo = {Copy == 0 ? "count" : "count_again"};
  static MetricValue Compute(const CountedRows& rows) { return {rows.total.Value()}; }
};

using Custom = MetricSet<Rmse, Mae, RelativeBias, Peak, RowCount<0>, RowCount<1>>;

struct CustomSet : AccumulatorSubject<CustomSet> {
  static Custom Make() { return {}; }
  static Custom Mismatched() { return *Custom::Create({.metrics = {"peak"}}); }
};

struct CustomLoss : AccumulatorSubject<CustomLoss> {
  static Custom Make() { return *Custom::Create({.metrics = {"relative_bias", "rmse"}}); }
  static Custom Mismatched() { return {}; }
};

using Sets = testing::Types<CustomSet, CustomLoss>;
INSTANTIATE_TYPED_TEST_SUITE_P(MetricSets, Laws, Sets);
INSTANTIATE_TYPED_TEST_SUITE_P(MetricSets, SubtractionLaws, CustomLoss);

TEST(MetricSet, ComputesUserMetrics) {
  const Report report = WithBatch(Custom(), {{{2, 3, 3}, {4, 3, 1}, {0, 7, 2}}}).Compute();
  EXPECT_EQ(*report.Get("relative_bias"), (3 * 0.5 - 0.25) / 4);
  EXPECT_EQ(report.Find("relative_bias")->note, "left out 1 row whose loss is NaN");
  EXPECT_EQ(*report.Get("peak"), 7);
}

TEST(MetricSet, UpdatesASharedStatisticOnce) {
  const Report report = WithBatch(Custom(), {{{1, 2}, {3, 4}, {5, 6}}}).Compute();
  EXPECT_EQ(*report.Get("count"), 3);
  EXPECT_EQ(*report.Get("count_again"), 3);
}

TEST(MetricSet, HasTheBytesOfTheSameMetricsChosenByName) {
  const std::vector<Row> rows = RandomRows({}, Spread::kDirty, 700, 1);
  const Regression by_name = WithBatch(*Regression::Create({.metrics = {"mae", "rmse"}}), rows);
  EXPECT_TRUE(SameBytes(*WithBatch(Custom(), rows).Narrow({"rmse", "mae"}), by_name));
}

TEST(MetricSet, NamesAStatisticThatCannotSubtract) {
  Custom custom;
  EXPECT_TRUE(FailsWith(custom.Subtract(Custom()), absl::StatusCode::kFailedPrecondition,
                        "largest_prediction"));
}

TEST(MetricSet, AnotherTypeNamesTheMetricThatItLacks) {
  EXPECT_TRUE(FailsWith(Regression::Parse(Custom().Serialize()), absl::StatusCode::kUnimplemented,
                        "\"count\""));
}

struct ProbabilityGap : MeanLoss<ProbabilityGap, Task::kBinary> {
  static constexpr MetricInfo kInfo = {"gap"};
  static double Loss(double label, double probability) { return std::abs(label - probability); }
};

TEST(MetricSet, TakesBinaryOptions) {
  using Ranking = MetricSet<Precision, RocAuc, LogLoss, ProbabilityGap>;
  EXPECT_TRUE(FailsWith(Ranking::Create({.metrics = {"gap"}, .score_kind = ScoreKind::kLogit}),
                        absl::StatusCode::kInvalidArgument, "gap needs probabilities"));
  const Ranking empty = *Ranking::Create({.score_kind = ScoreKind::kRaw, .threshold = 2.5});
  const Report report = WithBatch(empty, {{{0, 1}, {1, 2}, {0, 3}, {1, 4}}}).Compute();
  EXPECT_EQ(*report.Get("ppv"), 0.5);
  EXPECT_EQ(*report.Get("roc_auc"), 0.75);
  EXPECT_EQ(report.Find("log_loss"), nullptr);
}

}  // namespace tallymark::test
