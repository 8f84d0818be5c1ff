#include <array>
#include <cmath>

#include "support/matchers.h"
#include "support/random_rows.h"
#include "tallymark/binary.h"
#include "tallymark/regression.h"

namespace tallymark::test {
namespace {

using absl::StatusCode;
using testing::HasSubstr;
using testing::Not;

Report AllRegression(const std::vector<Row>& rows) {
  return WithBatch(*Regression::Create({.metrics = {"all"}}), rows).Compute();
}

TEST(Accumulator, TellsUndefinedFromUnknown) {
  const Report report = WithBatch(Regression(), {{{0.1, 0.1}, {0.1, 0.2}}}).Compute();
  EXPECT_TRUE(
      FailsWith(report.Get("r2"), StatusCode::kFailedPrecondition, "the truth is constant"));
  EXPECT_TRUE(FailsWith(report.Get("smape"), StatusCode::kNotFound, "smape"));
}

TEST(Accumulator, LeavesEveryRatioUndefinedWithoutRows) {
  for (const Report& report : {AllRegression({}), Binary().Compute()}) {
    for (const Report::Entry& entry : report.metrics) {
      const bool is_count = entry.info.name == "tp" || entry.info.name == "fp" ||
                            entry.info.name == "fn" || entry.info.name == "tn";
      EXPECT_EQ(entry.value, is_count ? std::optional(0.0) : std::nullopt) << entry.info.name;
    }
  }
}

TEST(Accumulator, GivesInfinityForAPositiveNumberOverZero) {
  const Report binary = WithBatch(Binary(), {{{1, 0.9}, {0, 0.1}}}).Compute();
  EXPECT_EQ(*binary.Get("lr_plus"), HUGE_VAL);
  EXPECT_EQ(binary.Find("lr_plus")->note, "infinite: no false positives");
  const Report regression = AllRegression({{0, 1}});
  EXPECT_EQ(*regression.Get("wape"), HUGE_VAL);
  EXPECT_FALSE(regression.Get("r2_8").ok());
}

TEST(Accumulator, CountsEachKindOfBadRow) {
  const std::vector<std::pair<Row, Rejection>> bad = {
      {{NAN, 0.5}, Rejection::kMissing},
      {{1, 0.5, NAN}, Rejection::kMissing},
      {{HUGE_VAL, 0.5}, Rejection::kInfinite},
      {{1, 0.5, -1e-320}, Rejection::kInvalidWeight},
      {{1, 0.5, 1.1e15}, Rejection::kInvalidWeight},
      {{1, 1.3}, Rejection::kInvalidProbability},
      {{1, HUGE_VAL}, Rejection::kInvalidProbability},
      {{-1, 0.5}, Rejection::kUnknownLabel}};
  for (const auto& [row, reason] : bad) {
    Binary expected;
    expected.Reject(reason);
    Binary single;
    EXPECT_EQ(single.Check(row.truth, row.prediction, row.weight), reason);
    EXPECT_FALSE(single.Add(row.truth, row.prediction, row.weight));
    EXPECT_TRUE(SameBytes(single, expected));
    EXPECT_TRUE(SameBytes(WithBatch(Binary(), {&row, 1}), expected));
    EXPECT_EQ(single.Compute().rejected[reason], 1);
  }
  EXPECT_EQ(Regression().Check(1, -HUGE_VAL), Rejection::kInfinite);
}

TEST(Accumulator, RejectsAllOfABatchWithUnequalColumns) {
  Regression errors;
  EXPECT_EQ(errors.AddBatch(std::vector{1.0, 2.0}, std::vector{1.0, 2.0, 3.0}), 0);
  EXPECT_EQ(errors.AddBatch(std::vector{1.0}, std::vector{1.0}, std::vector<double>()), 0);
  EXPECT_EQ(errors.rows(), 0);
  EXPECT_EQ(errors.rejected()[Rejection::kUnequalLengths], 4);
}

TEST(Accumulator, WidensEveryColumnType) {
  Binary mixed;
  EXPECT_EQ(mixed.AddBatch(std::array{true, false, true}, std::vector{0.1F, 0.7F, 0.9F},
                           std::vector<int64_t>{1, 2, 3}),
            3);
  EXPECT_TRUE(SameBytes(mixed, WithBatch(Binary(), {{{1, 0.1F, 1}, {0, 0.7F, 2}, {1, 0.9F, 3}}})));
}

TEST(Accumulator, AWeightOfOneIsNoWeight) {
  const Columns columns(RandomRows({}, Spread::kOrdinary, 1000, 1));
  Regression weighted;
  Regression plain;
  weighted.AddBatch(columns.truths, columns.predictions, columns.weights);
  plain.AddBatch(columns.truths, columns.predictions);
  EXPECT_TRUE(SameBytes(weighted, plain));
}

TEST(Accumulator, AWholeWeightEqualsRepeatsAndZeroOnlyCounts) {
  const Regression weighted = WithBatch(Regression(), {{{0.1, 0.7, 3}, {2.3, 0.9, 1}, {0, -5, 0}}});
  const Regression repeated =
      WithBatch(Regression(), {{{0.1, 0.7}, {0.1, 0.7}, {0.1, 0.7}, {2.3, 0.9}}});
  EXPECT_EQ(weighted.rows(), 3);
  const Report expected = repeated.Compute();
  for (const Report::Entry& entry : weighted.Compute().metrics) {
    EXPECT_EQ(entry.value, *expected.Get(entry.info.name));
    EXPECT_EQ(entry.note, "");
  }
}

TEST(Accumulator, LeavesARowOutOfOneMetricAlone) {
  const Report report = AllRegression({{0, 1}, {2, 3}, {-4, -3}, {0, -1}});
  EXPECT_EQ(*report.Get("mae"), 1);
  EXPECT_EQ(*report.Get("mape"), 0.375);
  EXPECT_THAT(report.Find("mape")->note, HasSubstr("left out 2 rows"));
  EXPECT_THAT(report.Find("rmsle")->note, HasSubstr("left out 2 rows"));
}

TEST(Accumulator, SquaresNeitherOverflowNorUnderflow) {
  const Report huge = AllRegression({{1e200, 0}, {-1e200, 0}});
  EXPECT_DOUBLE_EQ(*huge.Get("rmse"), 1e200);
  EXPECT_THAT(huge.Find("mse")->note, HasSubstr("beyond the range"));
  EXPECT_DOUBLE_EQ(*AllRegression({{1e-200, 0}}).Get("rmse"), 1e-200);
  EXPECT_EQ(AllRegression({{1.5e308, -1.5e308}}).Find("mae")->note,
            "infinite: a row's term is infinite");
}

TEST(Accumulator, StoresOnlyTheStatisticsNeeded) {
  const std::vector<Row> rows = RandomRows({}, Spread::kDirty, 300, 1);
  const Regression mae = WithBatch(*Regression::Create({.metrics = {"mae"}}), rows);
  EXPECT_THAT(mae.Serialize(), HasSubstr("absolute_error"));
  EXPECT_THAT(mae.Serialize(), Not(HasSubstr("squared")));
  EXPECT_TRUE(SameBytes(*WithBatch(Regression(), rows).Narrow({"mae"}), mae));
  EXPECT_TRUE(FailsWith(mae.Narrow({"rmse"}), StatusCode::kFailedPrecondition, "without rmse"));
}

TEST(Accumulator, TakesAliasesInAnyOrder) {
  EXPECT_TRUE(SameBytes(*Binary::Create({.metrics = {"hit_rate", "ppv", "tpr"}}),
                        *Binary::Create({.metrics = {"precision", "recall"}})));
  EXPECT_TRUE(SameBytes(*Binary::Create({.threshold = 0.5}), Binary()));
}

TEST(Accumulator, RefusesBadOptions) {
  const std::vector<std::pair<BinaryOptions, std::string>> bad = {
      {{.metrics = {"rmse"}}, "no binary metric \"rmse\""},
      {{.metrics = {""}}, "no binary metric"},
      {{.metrics = {"brier"}, .score_kind = ScoreKind::kRaw}, "brier needs probabilities or"},
      {{.metrics = {"roc_auc"}, .score_kind = ScoreKind::kLabel}, "roc_auc needs scores"},
      {{.score_kind = ScoreKind::kLabel, .threshold = 0.2}, "`threshold` needs scores"},
      {{.threshold = 50}, "from 0 to 1, but is 50"},
      {{.threshold = NAN}, "must be a number"},
      {{.beta = -1}, "beta"},
      {{.bins = 1}, "bins"}};
  for (const auto& [options, cause] : bad)
    EXPECT_TRUE(FailsWith(Binary::Create(options), StatusCode::kInvalidArgument, cause));
}

TEST(Accumulator, NamesTheOptionThatDiffers) {
  const std::vector<std::pair<BinaryOptions, std::string>> others = {
      {{.threshold = 0.3}, "`threshold`: 0.5 and 0.3"},
      {{.score_kind = ScoreKind::kLogit}, "`score_kind`: probability and logit"},
      {{.bins = 100}, "`bins`: 16384 and 100"},
      {{.metrics = {"f1"}}, "only one has tp"}};
  for (const auto& [options, cause] : others) {
    EXPECT_TRUE(FailsWith(Binary().Merge(*Binary::Create(options)), StatusCode::kFailedPrecondition,
                          cause));
  }
}

TEST(Accumulator, RefusesToSubtractRowsThatItPlainlyLacks) {
  Binary scores = WithBatch(Binary(), {{{1, 0.9}, {1, 0.8}}});
  EXPECT_TRUE(FailsWith(scores.Subtract(WithBatch(Binary(), {{{1, 0.85}}})),
                        StatusCode::kFailedPrecondition, "lacks"));
  Regression errors = WithBatch(Regression(), {{{1, 2}, {1, 2}}});
  EXPECT_TRUE(FailsWith(errors.Subtract(WithBatch(Regression(), {{{1, 9}}})),
                        StatusCode::kFailedPrecondition, "lacks"));
}

TEST(Accumulator, CountsFarAndRefusesToOverflow) {
  Binary scores = WithBatch(Binary(), {{{1, 0.9, 1e15}, {0, 0.2, 1e15}}});
  for (int doublings = 0; doublings < 58; ++doublings) ASSERT_TRUE(Succeeds(scores.Merge(scores)));
  EXPECT_TRUE(FailsWith(scores.Merge(scores), StatusCode::kOutOfRange, "10^18"));
  const Report report = Binary::Parse(scores.Serialize()).value().Compute();
  EXPECT_EQ(report.rows, uint64_t{1} << 59);
  EXPECT_EQ(*report.Get("tp"), 1e15 * 0x1p58);
  EXPECT_EQ(*report.Get("roc_auc"), 1);
}

}  // namespace
}  // namespace tallymark::test
