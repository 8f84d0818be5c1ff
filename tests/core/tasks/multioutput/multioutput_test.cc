#include "tallymark/multioutput.h"

#include <array>

#include "support/laws.h"
#include "support/output_rows.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/regression.h"

namespace tallymark::test {

struct TwoOutputs : OutputsSubject<TwoOutputs, Task::kRegression> {
  static MultioutputRegression Make() {
    return *MultioutputRegression::Create(
        {{"w", "h"}, {.metrics = {"mae", "mape", "r2", "p90_absolute_error"}, .intervals = true}});
  }
  static MultioutputRegression Mismatched() { return *MultioutputRegression::Create({{"h", "w"}}); }
};

INSTANTIATE_TYPED_TEST_SUITE_P(Multioutput, Laws, TwoOutputs);
INSTANTIATE_TYPED_TEST_SUITE_P(Multioutput, SubtractionLaws, TwoOutputs);

namespace {

void ExpectSameFigures(const Report::Output& output, const Report& alone) {
  ASSERT_EQ(output.metrics.size(), alone.metrics.size());
  for (const Report::Entry& figure : output.metrics) {
    SCOPED_TRACE(output.NameOf(figure));
    const Report::Entry& own = *alone.Find(figure.info.name);
    EXPECT_EQ(figure.value, own.value);
    EXPECT_EQ(figure.note, own.note);
    ASSERT_EQ(figure.interval.has_value(), own.interval.has_value());
    if (!own.interval) continue;
    EXPECT_EQ(figure.interval->lower, own.interval->lower);
  }
}

TEST(Multioutput, TheOptionChoosesTheTaskAtRunTime) {
  const NamedOptions options = {{"outputs", "w,h"}};
  EXPECT_EQ(AnyAccumulator::Create("regression", options).value().Serialize(),
            MultioutputRegression::Create({{"w", "h"}})->Serialize());
  EXPECT_EQ(AnyAccumulator::Create("paired_regression", options).status().message(),
            "the task paired_regression takes no `outputs`");
}

TEST(Multioutput, EachOutputHasAllThatRegressionWouldGiveIt) {
  const RegressionOptions each = {.metrics = {"everything"}, .bins = 64, .intervals = true};
  const auto rows = TwoOutputs::Rows(Spread::kWeighted, 700, 1);
  const Report report =
      WithOutputRows(*MultioutputRegression::Create({{"w", "h"}, each}), rows).Compute();
  for (const size_t output : {0, 1}) {
    ExpectSameFigures(report.outputs[output],
                      WithBatch(*Regression::Create(each), RowsOfOutput(rows, output)).Compute());
  }
  EXPECT_DOUBLE_EQ(*report.Get("rmse"), (*report.Get("rmse[w]") + *report.Get("rmse[h]")) / 2);
  EXPECT_TRUE(report.Find("mse")->interval);
  EXPECT_FALSE(report.Find("rmse")->interval);
}

TEST(Multioutput, WithClustersEachOutputHasItsOwnJackknife) {
  const RegressionOptions each = {.metrics = {"r2", "max_error", "median_absolute_error"},
                                  .cluster = true};
  MultioutputRegression both = *MultioutputRegression::Create({{"w", "h"}, each});
  Regression second = *Regression::Create(each);
  for (int i = 0; const RowOfOutputs& row : TwoOutputs::Rows(Spread::kWeighted, 300, 2)) {
    const Cluster cluster(i++ % 40);
    both.Add(row.truths, row.predictions, cluster, row.weight);
    second.Add(row.truths[1], row.predictions[1], cluster, row.weight);
  }
  const Report report = both.Compute();
  ExpectSameFigures(report.outputs[1], second.Compute());
  EXPECT_TRUE(report.Find("r2")->interval);
  EXPECT_FALSE(report.Find("max_error")->interval);
}

TEST(Multioutput, AnUndefinedOutputLeavesTheMeanUndefined) {
  MultioutputRegression errors = TwoOutputs::Make();
  errors.Add(std::array{0, 5}, std::array{1, 4});
  errors.Add(std::array{2, 5}, std::array{2, 6});
  const Report report = errors.Compute();
  EXPECT_EQ(*report.Get("r2[w]"), 0.5);
  EXPECT_EQ(report.Find("r2")->note, "undefined: the truth is constant, for output \"h\"");
  EXPECT_EQ(report.Find("mape")->note, "for output \"w\": left out 1 row whose truth is 0");
}

}  // namespace
}  // namespace tallymark::test
