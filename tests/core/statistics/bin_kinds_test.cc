// Exact bins, and bins that are fitted to a reference.

#include <algorithm>
#include <array>
#include <cmath>

#include "support/matchers.h"
#include "support/random_rows.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/binary.h"
#include "tallymark/comparison.h"
#include "tallymark/curves.h"
#include "tallymark/fitted_bins.h"

namespace tallymark::test {
namespace {

constexpr auto kRankFigures = std::to_array<std::string_view>(
    {"roc_auc", "average_precision", "ks_statistic", "gini", "partial_auc", "gain", "lift"});

Binary WithBins(uint32_t bins, ScoreKind kind = ScoreKind::kProbability) {
  return *Binary::Create({.metrics = {"everything"}, .score_kind = kind, .bins = bins});
}

Binary WithEdges(std::vector<double> scores, ScoreKind kind = ScoreKind::kProbability) {
  return *Binary::Create(
      {.metrics = {"everything"}, .score_kind = kind, .bins_from = std::move(scores)});
}

std::vector<Row> RowsAmong(uint64_t distinct, size_t count, Random& random) {
  std::vector<Row> rows(count);
  for (Row& row : rows) {
    row = {static_cast<double>(random.Below(2)),
           static_cast<double>(random.Below(distinct)) / static_cast<double>(distinct)};
  }
  return rows;
}

// There are enough rows for the log to be sorted into runs, and for those to be merged.
TEST(ExactBins, HoldWhatATableOfEnoughBinsDoes) {
  Random random(1);
  const auto areas = [](uint32_t bins) {
    return *Binary::Create({.metrics = {"roc_auc", "average_precision"}, .bins = bins});
  };
  Binary exact = areas(kExactBins);
  Binary table = areas(kMaxBins);
  for (const uint64_t distinct : {50, 30'000, 1'000'000}) {
    std::vector<Row> rows = RowsAmong(distinct, 45'000, random);
    if (distinct == 30'000) rows[20'000].weight = 0.3;
    table = WithBatch(std::move(table), rows);
    Binary part = WithBatch(exact.Empty(), std::span(rows).first(5000));
    if (distinct == 50) part.Compact();
    exact = WithBatch(std::move(exact), std::span(rows).subspan(5000));
    ASSERT_TRUE(Succeeds(exact.Merge(part)));
    for (const char* name : {"roc_auc", "average_precision"})
      EXPECT_EQ(*exact.Compute().Get(name), *table.Compute().Get(name)) << distinct;
  }
  const Binary parsed = *Binary::Parse(exact.Serialize());
  EXPECT_EQ(RocCurve(parsed)->points.size(), RocCurve(table)->points.size());
}

TEST(ExactBins, OfACopyGoTheirOwnWay) {
  Random random(7);
  const std::vector<Row> rows = RowsAmong(1'000'000, 9000, random);
  const Binary empty = *Binary::Create({.metrics = {"roc_auc"}, .bins = kExactBins});
  const Binary half = WithBatch(empty, std::span(rows).first(4500));
  const std::string before = half.Serialize();
  EXPECT_TRUE(SameBytes(WithBatch(half, std::span(rows).subspan(4500)), WithBatch(empty, rows)));
  EXPECT_TRUE(half.Serialize() == before);
}

TEST(ExactBins, AreNamedByAWord) {
  const AnyAccumulator named = *AnyAccumulator::Create("binary", {{"bins", "exact"}});
  EXPECT_TRUE(SameBytes(named, AnyAccumulator(*Binary::Create({.bins = kExactBins}))));
  EXPECT_EQ(named.options().at("bins").text(), "exact");
  for (const OptionValue& bad : {OptionValue("all"), OptionValue(kExactBins)}) {
    EXPECT_TRUE(FailsWith(AnyAccumulator::Create("binary", {{"bins", bad}}),
                          absl::StatusCode::kInvalidArgument, "or exact"));
  }
}

TEST(AnyBins, BoundEveryFigureOfRanks) {
  for (uint32_t seed = 0; seed < 120; ++seed) {
    const ScoreKind kind = seed % 2 == 0 ? ScoreKind::kProbability : ScoreKind::kRaw;
    const Binary exact = WithBins(kExactBins, kind);
    Random random(seed);
    const std::vector<Row> rows = seed % 3 == 0
                                      ? RowsAmong(12, 60, random)
                                      : RandomRows(exact.settings(), Spread::kWeighted, 60, seed);
    std::vector<double> reference = Columns(rows).predictions;
    reference.resize(1 + seed % 20);
    const Report truth = WithBatch(exact, rows).Compute();
    for (const Binary& empty : {WithBins(2 + seed % 12, kind), WithEdges(reference, kind)}) {
      const Report report = WithBatch(empty, rows).Compute();
      for (const std::string_view figure : kRankFigures) {
        const std::string name(figure);
        for (const double value : {*truth.Get(name), *report.Get(name)}) {
          EXPECT_LE(*report.Get(name + "_low"), value) << name << seed;
          EXPECT_GE(*report.Get(name + "_high"), value) << name << seed;
        }
      }
    }
  }
}

TEST(FittedBins, AreExactOnTiesThatTheReferenceHas) {
  Random random(2);
  const std::vector<Row> rows = RowsAmong(40, 3000, random);
  const Report truth = WithBatch(WithBins(kExactBins), rows).Compute();
  const Report report = WithBatch(WithEdges(Columns(rows).predictions), rows).Compute();
  for (const std::string_view figure : kRankFigures) {
    for (const char* end : {"", "_low", "_high"})
      EXPECT_EQ(*report.Get(std::string(figure) + end), *truth.Get(figure)) << figure << end;
  }
}

TEST(FittedBins, SayWhenTheScoresHaveLeftTheReference) {
  Random random(3);
  const Report report = WithBatch(WithEdges({0.95, 0.99}), RowsAmong(1000, 500, random)).Compute();
  const MetricValue& area = *report.Find("roc_auc");
  EXPECT_THAT(area.note, testing::HasSubstr("a reference more like these scores"));
  ASSERT_TRUE(area.wide_bounds);
  EXPECT_EQ(area.wide_bounds.value_or(Bounds()).low, *report.Get("roc_auc_low"));
}

TEST(FittedBins, AreTheSameFromScoresFromTheirStateAndFromThemselves) {
  Random random(4);
  std::vector<Row> rows = RowsAmong(1'000'000, 8000, random);
  rows.insert(rows.end(), 100, {1, 0.3});
  const Binary of_scores = WithEdges(Columns(rows).predictions);
  const std::vector<double> edges = *FitBins(WithBatch(WithBins(kExactBins), rows));
  EXPECT_LE(edges.size(), kDefaultBins / 3);
  EXPECT_TRUE(std::ranges::binary_search(edges, 0.3));
  EXPECT_TRUE(SameBytes(WithEdges(edges), of_scores));
  EXPECT_EQ(*FitBins(of_scores), edges);
}

TEST(FittedBins, RefuseAReferenceThatCannotServe) {
  constexpr absl::StatusCode kInvalid = absl::StatusCode::kInvalidArgument;
  constexpr absl::StatusCode kUnfit = absl::StatusCode::kFailedPrecondition;
  const auto fitted = [](std::vector<double> scores) {
    return Binary::Create({.bins_from = std::move(scores)});
  };
  EXPECT_TRUE(FailsWith(fitted({}), kInvalid, "no scores"));
  EXPECT_TRUE(FailsWith(fitted({0.5, NAN}), kInvalid, "1 missing value"));
  EXPECT_TRUE(FailsWith(fitted({0.5, 3}), kInvalid, "not a probability"));
  EXPECT_TRUE(FailsWith(Binary::Create({.bins = kExactBins, .bins_from = std::vector{0.5}}),
                        kInvalid, "not both"));

  Random random(5);
  const std::vector<Row> rows = RowsAmong(1000, 100, random);
  EXPECT_TRUE(FailsWith(FitBins(WithBins(kExactBins)), kUnfit, "no rows"));
  EXPECT_TRUE(FailsWith(FitBins(WithBatch(WithBins(8), rows)), kUnfit, "`bins` exact"));
  EXPECT_TRUE(FailsWith(FitBins(*AnyAccumulator::Create("regression")), kUnfit, "regression"));
  NamedOptions options = {{"score_kind", "logit"}};
  EXPECT_TRUE(
      FailsWith(SetBinsFrom(WithBatch(WithBins(kExactBins), rows), options), kUnfit, "score_kind"));
}

TEST(FittedBins, GiveDriftAgainstTheirReference) {
  Random random(6);
  const std::vector<Row> rows = RowsAmong(1000, 500, random);
  const Binary reference = WithBatch(WithBins(kExactBins), rows);
  const Binary same = WithBatch(WithEdges({0.2, 0.4, 0.6, 0.8}), rows);
  EXPECT_EQ(Compare(reference, same)->drift.at(0).ks.value, 0);
  EXPECT_THAT(Compare(WithBatch(WithEdges({0.5}), rows), same)->drift.at(0).ks.note,
              testing::HasSubstr("do not line up"));
}

// Replaces bytes in a state's body, and mends its checksum.
std::string Altered(const Binary& state, std::string_view from, std::string_view to) {
  const std::string bytes = state.Serialize();
  std::string body(Unseal(bytes)->body);
  return Seal({"binary", body.replace(body.rfind(from), from.size(), to)});
}

TEST(FittedBins, RefuseBytesThatNoStateHas) {
  const auto doubles = [](std::initializer_list<double> values) {
    Encoder out;
    for (const double value : values) out.Double(value);
    return std::move(out).Finish();
  };
  const Binary state =
      WithBatch(*Binary::Create({.metrics = {"roc_auc"}, .bins_from = std::vector{0.25, 0.75}}),
                {{{1, 0.9}}});
  const std::string edges = doubles({0.25, 0.75});
  ASSERT_TRUE(Succeeds(Binary::Parse(Altered(state, edges, doubles({0.25, 0.8})))));
  std::vector<std::string> bad;
  for (const double second : {0.25, 0.125, 2.0, double{NAN}})
    bad.push_back(Altered(state, edges, doubles({0.25, second})));
  // The shift, the rounded rows, the number of bins, and then the only bin.
  using namespace std::string_view_literals;
  const std::string_view histogram = "\0\0\1\4\0\2"sv;
  bad.push_back(Altered(state, histogram, "\0\0\1\5\0\2"sv));
  bad.push_back(Altered(state, histogram, "\1\0\1\4\0\2"sv));
  bad.push_back(Altered(state, "\x11\2" + edges, "\1\0"sv));
  for (const std::string& bytes : bad) EXPECT_TRUE(absl::IsDataLoss(Binary::Parse(bytes).status()));
}

}  // namespace
}  // namespace tallymark::test
