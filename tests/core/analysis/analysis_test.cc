// Curves, thresholds and comparisons.

#include <gmock/gmock.h>

#include <cmath>

#include "support/matchers.h"
#include "support/random_rows.h"
#include "tallymark/binary.h"
#include "tallymark/comparison.h"
#include "tallymark/curves.h"
#include "tallymark/regression.h"
#include "tallymark/thresholds.h"

namespace tallymark::test {
namespace {

using absl::StatusCode;
using testing::Contains;
using testing::HasSubstr;

// Calls check(options, rows, state) for every kind of score, with and without shared bins.
template <class Check>
void ForAllScores(Check check) {
  for (const ScoreKind kind : {ScoreKind::kProbability, ScoreKind::kLogit, ScoreKind::kRaw}) {
    for (const uint32_t bins : {kDefaultBins, 40U, 2U}) {
      for (const Spread spread : kSpreads) {
        SCOPED_TRACE(testing::Message() << Name(kind) << " " << bins << " " << int(spread));
        const BinaryOptions options = {.metrics = {"all"}, .score_kind = kind, .bins = bins};
        const Binary empty = *Binary::Create(options);
        std::vector<Row> rows = RandomRows(empty.settings(), spread, 150, 3);
        // Bins round smaller weights, with a note.
        std::erase_if(rows, [](const Row& row) { return row.weight < 1e-20; });
        check(options, rows, WithBatch(empty, rows));
      }
    }
  }
}

Report Again(BinaryOptions options, const std::vector<Row>& rows, double threshold) {
  options.threshold = threshold;
  return WithBatch(Binary::Create(options).value(), rows).Compute();
}

TEST(Thresholds, AReportedOneGivesTheReportedFigures) {
  ForAllScores([](const BinaryOptions& options, const auto& rows, const Binary& state) {
    using namespace threshold;
    for (const ThresholdRule& rule : std::vector<ThresholdRule>{
             Own(), Near{0}, Near{0.37}, Near{1 - 1e-15}, Near{1}, BestFBeta(), BestInformedness(),
             LeastCost{1, 5}, LeastCost{1, 0}, MinPrecision{0.3}, MaxFpr{0.6}, MaxFpr{1}}) {
      SCOPED_TRACE(rule.index());
      const Report report = AtThreshold(state, rule).value();
      const absl::StatusOr<double> at = report.Get("threshold");
      if (!at.ok()) {
        EXPECT_THAT(at.status().ToString(), HasSubstr("no threshold gives"));
        continue;
      }
      const Report again = Again(options, rows, *at);
      const Report from_state = AtThreshold(state, Near{*at}).value();
      EXPECT_EQ(*from_state.Get("threshold"), *at);
      for (const Report::Entry& entry : std::span(from_state.metrics).subspan(1)) {
        EXPECT_EQ(report.Find(entry.info.name)->value, entry.value) << entry.info.name;
        EXPECT_EQ(again.Find(entry.info.name)->value, entry.value) << entry.info.name;
      }
    }
  });
}

TEST(Thresholds, NoScoreIsBetterThanTheBest) {
  std::vector<Row> rows = RandomRows(Binary().settings(), Spread::kWeighted, 120, 5);
  Random random(6);
  for (Row& row : rows) row.truth = random.Uniform() < row.prediction ? 1 : 0;
  double f2 = 0, informedness = 0, cost = HUGE_VAL, by_precision = 0, by_fpr = 0;
  for (const Row& row : rows) {
    const Report at = Again({.beta = 2}, rows, row.prediction);
    f2 = std::max(f2, *at.Get("fbeta"));
    informedness = std::max(informedness, *at.Get("informedness"));
    cost = std::min(cost, *at.Get("fp") + 3 * *at.Get("fn"));
    if (*at.Get("precision") >= 0.8) by_precision = std::max(by_precision, *at.Get("recall"));
    if (*at.Get("fpr") <= 0.1) by_fpr = std::max(by_fpr, *at.Get("recall"));
  }
  const Binary state = WithBatch(Binary(), rows);
  const auto best = [&](const ThresholdRule& rule, const char* name) {
    return AtThreshold(state, rule)->Get(name).value();
  };
  EXPECT_EQ(best(threshold::BestFBeta{2}, "fbeta"), f2);
  EXPECT_EQ(best(threshold::BestInformedness(), "informedness"), informedness);
  EXPECT_EQ(best(threshold::LeastCost{1, 3}, "fp") + 3 * best(threshold::LeastCost{1, 3}, "fn"),
            cost);
  EXPECT_EQ(best(threshold::MinPrecision{0.8}, "recall"), by_precision);
  EXPECT_EQ(best(threshold::MaxFpr{0.1}, "recall"), by_fpr);
}

TEST(Thresholds, WithinASharedBinTheNearerEdgeIsTaken) {
  const Binary state = WithBatch(*Binary::Create({.score_kind = ScoreKind::kRaw, .bins = 2}),
                                 {{{0, 1}, {1, 1.2}, {0, 1.5}, {1, 1.7}}});
  // The bins are [1, 1.25) and [1.5, 1.75).
  EXPECT_EQ(*AtThreshold(state, threshold::Near{1.1})->Get("threshold"), 1);
  EXPECT_EQ(*AtThreshold(state, threshold::Near{1.2})->Get("threshold"), 1.25);
  EXPECT_EQ(*AtThreshold(state, threshold::Near{1.3})->Get("threshold"), 1.3);
}

TEST(Thresholds, AtAnotherPrevalence) {
  const Binary state = WithBatch(*Binary::Create({.score_kind = ScoreKind::kLabel}),
                                 {{{1, 1, 9}, {1, 0, 1}, {0, 1, 2}, {0, 0, 8}}});
  const Report report = AtThreshold(state, threshold::Own(), 0.25).value();
  EXPECT_DOUBLE_EQ(*report.Get("precision_at_prevalence"), 0.225 / (0.225 + 0.15));
  EXPECT_DOUBLE_EQ(*report.Get("npv_at_prevalence"), 0.6 / (0.6 + 0.025));
}

TEST(Thresholds, RefusalsNameTheirCause) {
  const auto invalid = [](const ThresholdRule& rule, double prevalence, const char* cause) {
    return FailsWith(AtThreshold(Binary(), rule, prevalence), StatusCode::kInvalidArgument, cause);
  };
  EXPECT_TRUE(invalid(threshold::Near{2}, 0, "must be a probability"));
  EXPECT_TRUE(invalid(threshold::BestFBeta{-1}, 0, "beta"));
  EXPECT_TRUE(invalid(threshold::LeastCost{NAN, 1}, 0, "cost"));
  EXPECT_TRUE(invalid(threshold::MinPrecision{90}, 0, "precision"));
  EXPECT_TRUE(invalid(threshold::Own(), 2, "prevalence"));
  EXPECT_TRUE(FailsWith(AtThreshold(*Binary::Create({{"f1"}}), threshold::MaxFpr{0.1}),
                        StatusCode::kFailedPrecondition, "roc_auc"));
  EXPECT_TRUE(FailsWith(AtThreshold(Regression(), threshold::Own()),
                        StatusCode::kFailedPrecondition, "regression"));
}

TEST(Curves, EachPointIsTheFiguresAtItsThreshold) {
  ForAllScores([](BinaryOptions options, const auto& rows, const Binary& state) {
    options.metrics = {"fpr", "recall", "precision"};
    const std::vector<RocPoint> roc = RocCurve(state)->points;
    const std::vector<PrecisionRecallPoint> pr = PrecisionRecallCurve(state)->points;
    ASSERT_GT(roc.size(), 1);
    ASSERT_EQ(pr.size(), roc.size());
    for (size_t i = 1; i < roc.size(); i += 3) {
      const Report at = Again(options, rows, roc[i].threshold);
      EXPECT_EQ(roc[i].fpr, *at.Get("fpr"));
      EXPECT_EQ(roc[i].tpr, *at.Get("recall"));
      EXPECT_EQ(pr[i].precision, *at.Get("precision"));
    }
  });
}

TEST(Curves, AreUndefinedForOneClassAndSeeBufferedRows) {
  Binary state;
  for (int row = 0; row < 200; ++row) state.Add(0, 0.25);
  EXPECT_TRUE(RocCurve(state)->points.empty());
  EXPECT_THAT(RocCurve(state)->note, HasSubstr("no row is positive"));
  state.Add(1, 0.5);
  EXPECT_EQ(RocCurve(state)->points.size(), 3);
  EXPECT_TRUE(FailsWith(CalibrationCurve(state), StatusCode::kFailedPrecondition, "calibration"));
}

TEST(Bounds, HoldTheExactKsAndQuantiles) {
  const auto expect_within = [](const Report& coarse, const Report& exact,
                                const std::string& name) {
    EXPECT_LE(*coarse.Get(name + "_low"), *exact.Get(name)) << name;
    EXPECT_GE(*coarse.Get(name + "_high"), *exact.Get(name)) << name;
  };
  ForAllScores([&](BinaryOptions options, const auto& rows, const Binary& state) {
    options.bins = kDefaultBins;
    expect_within(state.Compute(), Again(options, rows, 0.5), "ks_statistic");
  });
  for (const Spread spread : kSpreads) {
    const std::vector<Row> rows = RandomRows({}, spread, 1000, 9);
    const auto report = [&](uint32_t bins) {
      return WithBatch(*Regression::Create({.metrics = {"all"}, .bins = bins}), rows).Compute();
    };
    for (const char* name : {"median_absolute_error", "p90_absolute_error", "p99_absolute_error"})
      expect_within(report(50), report(kDefaultBins), name);
  }
}

TEST(Compare, AStateHasNotDriftedFromItselfAtAnyBudget) {
  ForAllScores([](BinaryOptions options, const auto& rows, const Binary& state) {
    options.bins = 100;
    const Comparison comparison = *Compare(state, WithBatch(*Binary::Create(options), rows));
    ASSERT_EQ(comparison.drift.size(), 1);
    EXPECT_EQ(comparison.drift[0].psi.value, 0);
    EXPECT_EQ(comparison.drift[0].ks.value, 0);
    EXPECT_THAT(comparison.notes, Contains(HasSubstr("differ in `bins`")));
  });
}

TEST(Compare, SaysWhatItCannotCompare) {
  const Comparison comparison = *Compare(Binary(), *Binary::Create({{"f1", "ece"}}));
  EXPECT_EQ(comparison.changes.size(), 1);
  for (const char* note : {"only one state has", "`intervals`", "drift needs"})
    EXPECT_THAT(comparison.notes, Contains(HasSubstr(note)));
  EXPECT_TRUE(FailsWith(Compare(Binary(), Regression()), StatusCode::kFailedPrecondition, "task"));
}

}  // namespace
}  // namespace tallymark::test
