#include <algorithm>
#include <cmath>
#include <functional>

#include "support/matchers.h"
#include "support/random_rows.h"
#include "tallymark/binary.h"

namespace tallymark::test {
namespace {

using testing::HasSubstr;

struct TrueAreas {
  double roc_auc, average_precision;
};

// By sorting every row.
TrueAreas Recompute(std::vector<Row> rows) {
  std::sort(rows.begin(), rows.end(),
            [](const Row& a, const Row& b) { return a.prediction > b.prediction; });
  long double tp = 0;
  long double fp = 0;
  long double roc = 0;
  long double precision = 0;
  for (size_t next = 0; next < rows.size();) {
    long double positive = 0;
    long double negative = 0;
    for (const double score = rows[next].prediction;
         next < rows.size() && rows[next].prediction == score; ++next) {
      (rows[next].truth == 1 ? positive : negative) += rows[next].weight;
    }
    roc += negative * (tp + positive / 2);
    tp += positive;
    fp += negative;
    precision += positive * tp / (tp + fp);
  }
  return {static_cast<double>(roc / (tp * fp)), static_cast<double>(precision / tp)};
}

double Sigmoid(double logit) { return 1 / (1 + std::exp(-logit)); }

// `score` maps a normal variable, shifted up for positive rows, to a probability.
std::vector<Row> Scored(size_t count, const std::function<double(double, Random&)>& score) {
  Random random(7);
  std::vector<Row> rows(count);
  for (Row& row : rows) {
    row.truth = static_cast<double>(random.Below(2));
    row.prediction = score(random.Normal() + 1.5 * row.truth - 0.75, random);
  }
  return rows;
}

void ExpectWithinBounds(const Report& report, const TrueAreas& truth) {
  for (const auto& [name, area] : {std::pair<std::string, double>("roc_auc", truth.roc_auc),
                                   {"average_precision", truth.average_precision}}) {
    for (const double value : {area, *report.Get(name)}) {
      EXPECT_LE(*report.Get(name + "_low"), value) << name;
      EXPECT_GE(*report.Get(name + "_high"), value) << name;
    }
  }
}

TEST(Areas, AreExactWithinTheBudget) {
  const std::vector<Row> rows =
      RandomRows({.task = Task::kBinary}, Spread::kWeighted, kDefaultBins, 1);
  const Report report = WithBatch(Binary(), rows).Compute();
  EXPECT_DOUBLE_EQ(*report.Get("roc_auc"), Recompute(rows).roc_auc);
  EXPECT_DOUBLE_EQ(*report.Get("average_precision"), Recompute(rows).average_precision);
  EXPECT_EQ(*report.Get("roc_auc_low"), *report.Get("roc_auc_high"));
  EXPECT_EQ(*report.Get("average_precision_low"), *report.Get("average_precision_high"));
}

TEST(Areas, AreCloseAtTheDefaultBudget) {
  const std::vector<std::pair<std::string, std::function<double(double, Random&)>>> shapes = {
      {"balanced", [](double z, Random&) { return Sigmoid(1.5 * z); }},
      {"tiny", [](double z, Random&) { return Sigmoid(z - 12); }},
      {"saturated", [](double z, Random&) { return Sigmoid(8 * z); }},
      {"crowded", [](double z, Random&) { return 0.5 + 1e-4 * z; }}};
  for (const auto& [name, score] : shapes) {
    SCOPED_TRACE(name);
    const std::vector<Row> rows = Scored(150000, score);
    const TrueAreas truth = Recompute(rows);
    const Report report = WithBatch(Binary(), rows).Compute();
    const double auc_error = std::abs(*report.Get("roc_auc") - truth.roc_auc);
    const double bound = (*report.Get("roc_auc_high") - *report.Get("roc_auc_low")) / 2;
    const double precision_error =
        std::abs(*report.Get("average_precision") - truth.average_precision);
    EXPECT_LE(auc_error, 5e-6);
    EXPECT_GT(bound, 0);
    EXPECT_LE(bound, 2e-4);
    EXPECT_LE(precision_error, 2e-4);
    ExpectWithinBounds(report, truth);
    std::cout << name << ": AUC error " << auc_error << ", bound " << bound << ", AP error "
              << precision_error << '\n';
  }
}

TEST(Areas, BoundsHoldAtAnyBudget) {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    const ScoreKind kind = seed % 2 == 0 ? ScoreKind::kProbability : ScoreKind::kRaw;
    const Binary empty = *Binary::Create({.score_kind = kind, .bins = 2 + seed % 12});
    const std::vector<Row> rows =
        RandomRows(empty.settings(), seed % 3 == 0 ? Spread::kWide : Spread::kWeighted, 40, seed);
    ExpectWithinBounds(WithBatch(empty, rows).Compute(), Recompute(rows));
  }
}

TEST(Areas, WideBoundsGetANote) {
  const std::vector<Row> rows = Scored(100000, [](double z, Random& random) {
    return random.Uniform() < 0.7 ? 0.3 + 1e-6 * z : Sigmoid(z);
  });
  const Report report = WithBatch(Binary(), rows).Compute();
  EXPECT_THAT(report.Find("roc_auc")->note, HasSubstr("`bins`"));
  ExpectWithinBounds(report, Recompute(rows));
}

TEST(Areas, HoldWeightsFromTinyToHugeExactly) {
  const Report report =
      WithBatch(Binary(), {{{1, 0.9, 1e-12}, {0, 0.5, 1e15}, {1, 0.1, 2 * 1e-12}}}).Compute();
  EXPECT_EQ(*report.Get("roc_auc"), 1.0 / 3);
  EXPECT_EQ(report.Find("roc_auc")->note, "");
}

TEST(Areas, RoundedWeightsGetANoteAndWiderBounds) {
  const std::vector<Row> rows = {{1, 0.9, 1e-300}, {0, 0.5, 1}, {1, 0.1, 9e-300}};
  const Report report = WithBatch(Binary(), rows).Compute();
  EXPECT_THAT(report.Find("roc_auc")->note, HasSubstr("rounded up the weight of 2 rows"));
  ExpectWithinBounds(report, Recompute(rows));
}

TEST(Areas, CountPastThirtyTwoBits) {
  Binary counted = WithBatch(Binary(), {{{1, 0.9, 0x1p32 - 1}, {0, 0.5}}});
  counted.AddBatch(std::vector{1, 1, 1}, std::vector{0.9, 0.9, 0.1});
  EXPECT_EQ(*counted.Compute().Get("roc_auc"), (0x1p32 + 1) / (0x1p32 + 2));
}

TEST(Areas, BothZerosTieAndInfinitiesRank) {
  const Binary raw = *Binary::Create({.score_kind = ScoreKind::kRaw});
  EXPECT_EQ(*WithBatch(raw, {{{1, 0.0}, {0, -0.0}}}).Compute().Get("roc_auc"), 0.5);
  EXPECT_EQ(*WithBatch(Binary(), {{{1, 0.0}, {0, -0.0}}}).Compute().Get("roc_auc"), 0.5);
  EXPECT_EQ(*WithBatch(raw, {{{1, HUGE_VAL}, {0, 1e308}, {1, -1e308}, {0, -HUGE_VAL}}})
                 .Compute()
                 .Get("roc_auc"),
            0.75);
}

// Rows without weights move their bins about, and each bin's fractions must move with it.
TEST(Areas, FractionalWeightsStayWithTheirScores) {
  Random random(7);
  std::vector<Row> weighted;
  std::vector<Row> whole;
  for (int i = 0; i < 400; ++i) {
    const Row row = {static_cast<double>(random.Below(2)), random.Uniform(), random.Uniform()};
    weighted.push_back(row);
    whole.insert(whole.end(), random.Below(20), {row.truth, row.prediction});
  }
  random.Shuffle(whole);
  EXPECT_EQ(WithBatch(WithBatch(Binary(), weighted), whole).Serialize(),
            WithBatch(WithBatch(Binary(), whole), weighted).Serialize());
}

}  // namespace
}  // namespace tallymark::test
