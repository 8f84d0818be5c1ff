// The options `ignore` and `clip`.

#include <cmath>
#include <vector>

#include "support/matchers.h"
#include "support/random_rows.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/binary.h"
#include "tallymark/multiclass.h"
#include "tallymark/paired.h"
#include "tallymark/regression.h"
#include "tallymark/thresholds.h"

namespace tallymark::test {
namespace {

// However the rows come, they give one state, with the figures of `clean`.
template <class Model, class Rows>
void ExpectTheFiguresOf(const Model& clean, const Model& empty, const Rows& rows, uint64_t ignored,
                        std::optional<uint64_t> clipped) {
  const Model whole = WithBatch(empty, rows);
  Model single = empty;
  for (const auto& row : rows) AddOne(single, row);
  EXPECT_TRUE(SameBytes(single, whole));
  Model batched = empty;
  Model merged = empty;
  for (auto first = rows.begin(); first != rows.end(); first += 20) {
    const Rows part(first, first + 20);
    batched = WithBatch(std::move(batched), part);
    ASSERT_TRUE(Succeeds(merged.Merge(*Model::Parse(WithBatch(empty, part).Serialize()))));
  }
  EXPECT_TRUE(SameBytes(batched, whole));
  EXPECT_TRUE(SameBytes(merged, whole));

  const Report report = whole.Narrow({"all"})->Compute();
  EXPECT_EQ(report.rows, clean.rows());
  EXPECT_EQ(report.rejected.total(), 0);
  EXPECT_EQ(report.ignored, ignored);
  EXPECT_EQ(report.clipped, clipped);
  for (const Report::Entry& entry : clean.Compute().metrics)
    EXPECT_EQ(report.Find(entry.info.name)->value, entry.value) << entry.info.name;

  EXPECT_FALSE(Model(empty).Subtract(whole).ok());
  ASSERT_TRUE(Succeeds(merged.Subtract(whole)));
  EXPECT_TRUE(SameBytes(merged, empty));
}

TEST(Ignore, LeavesOutRegressionRowsWhoseTruthIsAnyGoodNumber) {
  for (const double label : {-999.0, 0.0}) {
    std::vector<Row> rows;
    Regression clean;
    for (int row = 1; row <= 600; ++row) {
      rows.push_back({label == 0 && row % 2 == 0 ? -0.0 : label, row == 7 ? NAN : 1.0});
      rows.push_back({row * 0.5, 3});
      clean.Add(row * 0.5, 3);
    }
    ExpectTheFiguresOf(clean, *Regression::Create({.ignore = label}), rows, 600, std::nullopt);
  }
}

TEST(IgnoreAndClip, ServeBinaryAndPairedRows) {
  std::vector<Row> rows;
  std::vector<PairedRow> pairs;
  Binary clean;
  PairedBinary clean_pairs;
  for (int row = 0; row < 300; ++row) {
    const double p = (row + 1) / 400.0;
    rows.insert(rows.end(), {{-100, 7}, {1, 1.00001}, {0, -1e-7}, {row % 2 * 1.0, p}});
    pairs.insert(pairs.end(), {{-100, 7, NAN}, {1, p, 1.01}, {0, -0.01, -1e-7}, {1, p, p}});
    clean.Add(1, 1), clean.Add(0, 0), clean.Add(row % 2, p);
    clean_pairs.Add(1, p, 1), clean_pairs.Add(0, 0, 0), clean_pairs.Add(1, p, p);
  }
  const BinaryOptions options = {.ignore = -100, .clip = true};
  ExpectTheFiguresOf(clean, *Binary::Create(options), rows, 300, 600);
  ExpectTheFiguresOf(clean_pairs, *PairedBinary::Create(options), pairs, 300, 600);
  EXPECT_EQ(AtThreshold(WithBatch(*Binary::Create(options), rows), threshold::Own())->clipped, 600);
}

TEST(IgnoreAndClip, ServeClassesWithScoresAndWithout) {
  const std::vector<std::string> classes = {"a", "b"};
  const ScoreOrder order(classes);
  std::vector<ClassRow> scored;
  std::vector<ClassRow> labels;
  Multiclass clean = *Multiclass::Create({.classes = classes});
  Multiclass clean_labels;
  for (int row = 0; row < 400; ++row) {
    const ClassRow good = order.Row("b", std::array{0.75, 0.25});
    scored.insert(scored.end(), {order.Row("pad", std::array{9.0, 9.0}), good,
                                 order.Row("a", std::array{1.001, -0.001})});
    clean.Add(good), clean.Add(order.Row("a", std::array{1.0, 0.0}));
    labels.insert(labels.end(), {{-100, 1}, {"-100.0", ""}, {row % 3, -100}});
    clean_labels.Add(row % 3, -100);
  }
  ExpectTheFiguresOf(clean,
                     *Multiclass::Create({.classes = classes, .ignore = "pad", .clip = true}),
                     scored, 400, 400);
  ExpectTheFiguresOf(clean_labels, *Multiclass::Create({.ignore = -100}), labels, 800,
                     std::nullopt);
}

TEST(Clip, StillRejectsWhatIsFarOut) {
  Binary model = *Binary::Create({.clip = true});
  for (const double p : {7.0, 1.0101, -0.0101, double{INFINITY}}) {
    EXPECT_EQ(model.Check(1, p), Rejection::kInvalidProbability);
    EXPECT_FALSE(model.Add(1, p));
  }
  EXPECT_EQ(model.Check(1, 1.001), std::nullopt);
  EXPECT_FALSE(model.Add(2, 1.001));
  EXPECT_EQ(model.rejected()[Rejection::kUnknownLabel], 1);
  EXPECT_EQ(model.Compute().clipped, 0);
  EXPECT_EQ(Binary().Check(1, 1.001), Rejection::kInvalidProbability);
}

TEST(Ignore, IsNoFaultAndHasOneSpelling) {
  AnyAccumulator model = *AnyAccumulator::Create("binary", {{"ignore", "-1e2"}});
  EXPECT_TRUE(SameBytes(model, *Binary::Create({.ignore = -100})));
  EXPECT_EQ(model.Check({-100, 0.5}), std::nullopt);
  EXPECT_TRUE(model.Add({-100, 0.5}));
  EXPECT_EQ(model.rows(), 0);
  EXPECT_THAT(model.ComputeSums().totals, testing::Contains(testing::Pair("ignored_rows", 1)));
  EXPECT_TRUE(model.settings().Ignores("-100.00"));
  EXPECT_FALSE(model.settings().Ignores("-10"));

  Binary worded = *Binary::Create({.ignore = "unsure"});
  EXPECT_TRUE(worded.Add(*worded.settings().IgnoredNumber(), 0.5));
  EXPECT_EQ(worded.rejected().ignored, 1);
}

TEST(IgnoreAndClip, RefuseWhatCannotBeMeant) {
  constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
  EXPECT_TRUE(FailsWith(Binary::Create({.ignore = "1.0"}), kInvalid, "cannot be 0 or 1"));
  EXPECT_TRUE(FailsWith(Multiclass::Create({.ignore = ""}), kInvalid, "needs a label"));
  EXPECT_TRUE(FailsWith(Multiclass::Create({.clip = true}), kInvalid, "for probabilities"));
  EXPECT_TRUE(FailsWith(Binary::Create({.score_kind = ScoreKind::kLogit, .clip = true}), kInvalid,
                        "for probabilities"));
  EXPECT_TRUE(FailsWith(Binary().Merge(*Binary::Create({.clip = true})),
                        absl::StatusCode::kFailedPrecondition, "`clip`"));
}

}  // namespace
}  // namespace tallymark::test
