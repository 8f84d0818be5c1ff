#include "tallymark/multiclass.h"

#include <array>
#include <cmath>

#include "support/laws.h"
#include "tallymark/binary.h"

namespace tallymark::test {

template <ScoreKind Kind, uint32_t Bins = kDefaultBins>
struct MulticlassOf {
  static constexpr bool kCoarsens = Bins < 100;

  static Multiclass Make(uint32_t top_k = 2) {
    const auto classes = Kind == ScoreKind::kLabel ? std::vector<std::string>()
                                                   : std::vector<std::string>{"2", "0", "1"};
    return *Multiclass::Create({{"all"}, classes, Kind, top_k, Bins, 5, /*intervals=*/true});
  }
  static Multiclass Mismatched() { return Make(1); }
  static std::vector<ClassRow> Rows(Spread spread, size_t count, uint64_t seed) {
    return RandomClassRows(Make().settings(), spread, count, seed);
  }
  static void Add(Multiclass& state, const ClassRow& row) { state.Add(row); }
  static void AddBatch(Multiclass& state, std::span<const ClassRow> rows) { state.AddBatch(rows); }
};

using Kinds =
    testing::Types<MulticlassOf<ScoreKind::kLabel>, MulticlassOf<ScoreKind::kProbability, 40>,
                   MulticlassOf<ScoreKind::kLogit>, MulticlassOf<ScoreKind::kRaw, 9>>;
INSTANTIATE_TYPED_TEST_SUITE_P(Multiclass, Laws, Kinds);
INSTANTIATE_TYPED_TEST_SUITE_P(Multiclass, SubtractionLaws, Kinds);

namespace {

using testing::HasSubstr;

TEST(Multiclass, CountsAnUndefinedFigureAsZeroWithANote) {
  Multiclass labels;
  labels.Add("a", "a");
  labels.Add("b", "c", 3);
  labels.Add("z", "z", 0);
  const Report report = labels.Compute();
  EXPECT_EQ(*report.Get("precision_macro"), 1.0 / 3);
  EXPECT_THAT(report.Find("precision_macro")->note, HasSubstr("class \"b\""));
  EXPECT_EQ(*report.Get("balanced_accuracy"), 0.5);
  const ClassTable& table = report.classes.value();
  ASSERT_EQ(table.classes.size(), 3);
  EXPECT_EQ(table.classes[1].precision, std::nullopt);
  EXPECT_EQ(table.classes[1].support, 3);
  ASSERT_EQ(table.cells.size(), 2);
  EXPECT_EQ(table.cells[1].prediction, 2);
}

TEST(Multiclass, LeavesEveryMetricUndefinedWithoutRows) {
  for (const Report::Entry& entry :
       MulticlassOf<ScoreKind::kProbability>::Make().Compute().metrics) {
    EXPECT_EQ(entry.value, std::nullopt) << entry.info.name;
  }
}

TEST(Multiclass, ScoresInAnyOrderGiveOneStateAndTiesGoToTheFirstName) {
  const std::vector<std::string> forwards = {"a", "b", "c"};
  const std::vector<std::string> rotated = {"c", "a", "b"};
  Multiclass one = *Multiclass::Create({.classes = forwards, .top_k = 1});
  Multiclass other = *Multiclass::Create({.classes = rotated, .top_k = 1});
  one.Add(ScoreOrder(forwards).Row("c", std::array{0.25, 0.375, 0.375}));
  other.Add(ScoreOrder(rotated).Row("c", std::array{0.375F, 0.25F, 0.375F}));
  EXPECT_TRUE(SameBytes(one, other));
  EXPECT_EQ(*one.Compute().Get("accuracy"), 0);
  EXPECT_EQ(*one.Compute().Get("top_k_accuracy"), 0);
  EXPECT_TRUE(FailsWith(one.Merge(*Multiclass::Create({.classes = {"a", "b", "d"}, .top_k = 1})),
                        absl::StatusCode::kFailedPrecondition, "classes"));
}

TEST(Multiclass, TwoClassesAgreeWithTheBinaryTask) {
  Multiclass two = *Multiclass::Create({{"all"}, {"0", "1"}, ScoreKind::kLogit});
  Binary binary = *Binary::Create({.score_kind = ScoreKind::kLogit});
  const ScoreOrder order({"0", "1"});
  for (const Row& row : RandomRows(binary.settings(), Spread::kWeighted, 500, 1)) {
    two.Add(
        order.Row(static_cast<int>(row.truth), std::array{0.0, row.prediction - 5}, row.weight));
    binary.Add(row.truth, row.prediction - 5, row.weight);
  }
  for (const char* name : {"accuracy", "balanced_accuracy", "mcc", "kappa", "log_loss", "brier"}) {
    EXPECT_DOUBLE_EQ(*two.Compute().Get(name), *binary.Compute().Get(name)) << name;
  }
  EXPECT_DOUBLE_EQ(*two.Compute().Get("roc_auc_macro"), *binary.Compute().Get("roc_auc"));
}

TEST(Multiclass, LogitsAreNotClipped) {
  const ScoreOrder order({"0", "1", "2"});
  const auto loss = [&](std::array<double, 3> logits) {
    Multiclass one = MulticlassOf<ScoreKind::kLogit>::Make();
    one.Add(order.Row(0, logits));
    return *one.Compute().Get("log_loss");
  };
  EXPECT_DOUBLE_EQ(loss({0, 1000, 1000}), 1000 + std::log(2));
  EXPECT_DOUBLE_EQ(loss({1, 2, 3}), std::log(1 + std::exp(1) + std::exp(2)));
  EXPECT_EQ(loss({0, -HUGE_VAL, -HUGE_VAL}), 0);
  EXPECT_EQ(loss({0, HUGE_VAL, 1}), HUGE_VAL);
}

TEST(Multiclass, CountsBadRowsAndNotesProbabilitiesThatDoNotAddUp) {
  Multiclass scores = *Multiclass::Create({.classes = {"a", "b"}});
  const ScoreOrder order({"a", "b"});
  EXPECT_EQ(scores.Check(order.Row("c", std::array{0.5, 0.5})), Rejection::kUnknownLabel);
  EXPECT_EQ(scores.Check(order.Row("", std::array{0.5, 0.5})), Rejection::kMissing);
  EXPECT_EQ(scores.Check(order.Row("a", std::array{1.5, 0.5})), Rejection::kInvalidProbability);
  EXPECT_EQ(scores.Check(order.Row("a", std::array{1.0})), Rejection::kUnequalLengths);
  EXPECT_FALSE(scores.Add("a", "b"));
  EXPECT_TRUE(scores.Add(order.Row("a", std::array{0.5, 0.1})));
  EXPECT_THAT(scores.Compute().Find("log_loss")->note, HasSubstr("1 row do not add up"));
}

TEST(Multiclass, StoresOnlyTheCellsSeen) {
  Multiclass labels;
  for (int k = 0; k < 1000; ++k) labels.Add(k, k % 2 == 0 ? k : k - 1);
  EXPECT_EQ(*labels.Compute().Get("balanced_accuracy"), 0.5);
  EXPECT_LT(labels.Serialize().size(), 20000);
}

}  // namespace
}  // namespace tallymark::test
