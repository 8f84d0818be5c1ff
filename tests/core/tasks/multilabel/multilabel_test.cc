#include "tallymark/multilabel.h"

#include <array>
#include <cmath>

#include "support/laws.h"
#include "support/output_rows.h"
#include "tallymark/binary.h"
#include "tallymark/comparison.h"
#include "tallymark/curves.h"

namespace tallymark::test {

struct ThreeLabels : OutputsSubject<ThreeLabels, Task::kBinary> {
  static constexpr bool kCoarsens = true;

  static Multilabel Make() {
    return *Multilabel::Create(
        {.metrics = {"all"}, .label_names = {"b", "a", "c"}, .bins = 100, .intervals = true});
  }
  static Multilabel Mismatched() { return *Multilabel::Create({.label_names = {"a", "b", "c"}}); }
};

INSTANTIATE_TYPED_TEST_SUITE_P(Multilabel, Laws, ThreeLabels);
INSTANTIATE_TYPED_TEST_SUITE_P(Multilabel, SubtractionLaws, ThreeLabels);

namespace {

TEST(Multilabel, ALabelHasTheFiguresAndCurvesOfItsBinaryTask) {
  const auto rows = ThreeLabels::Rows(Spread::kWeighted, 700, 1);
  const Multilabel labels = WithOutputRows(ThreeLabels::Make(), rows);
  const Report report = labels.Compute();
  const Binary alone =
      WithBatch(*Binary::Create({.bins = 100, .intervals = true}), RowsOfOutput(rows, 1));
  const Report own = alone.Compute();
  for (const std::string name : {"precision", "recall", "f1", "roc_auc"}) {
    EXPECT_EQ(*report.Get(name + "[a]"), *own.Get(name)) << name;
    EXPECT_EQ(*report.Get(name + "[a]_ci_lower"), *own.Get(name + "_ci_lower")) << name;
  }
  EXPECT_EQ(*report.Get("average_precision_high[a]"), *own.Get("average_precision_high"));
  EXPECT_EQ(RocCurve(labels, "a")->points[5].tpr, RocCurve(alone)->points[5].tpr);
  EXPECT_TRUE(FailsWith(report.Get("f1[d]"), absl::StatusCode::kNotFound, "for each label"));

  const std::optional<Bounds> wide = report.Find("roc_auc_macro")->wide_bounds;
  ASSERT_TRUE(wide);
  EXPECT_EQ(wide->low, *report.Get("roc_auc_macro_low"));
  EXPECT_EQ(wide->high, *report.Get("roc_auc_macro_high"));
}

TEST(Multilabel, AnUndefinedLabelOrRowCountsAsZeroWithANote) {
  Multilabel tags = *Multilabel::Create({.metrics = {"all"}, .label_names = {"cat", "dog"}});
  EXPECT_FALSE(tags.Compute().Get("f1_macro").ok());
  tags.Add(std::array{1, 0}, std::array{0.5, 0.2});
  EXPECT_FALSE(tags.Compute().Get("roc_auc_macro").ok());
  tags.Add(std::array{0, 0}, std::array{0.1, 0.2});
  const Report report = tags.Compute();
  EXPECT_FALSE(report.Get("f1[dog]").ok());
  for (const char* name : {"f1_macro", "roc_auc_macro"}) {
    EXPECT_EQ(*report.Get(name), 0.5);
    EXPECT_EQ(report.Find(name)->note, "counts as 0 the undefined figure of label \"dog\"");
  }
  EXPECT_EQ(*report.Get("recall_samples"), 0.5);
  EXPECT_THAT(report.Find("recall_samples")->note, testing::HasSubstr("1 row with no true label"));
  EXPECT_EQ(*report.Get("subset_accuracy"), 1);
}

TEST(Multilabel, OneBadNumberRejectsItsRow) {
  Multilabel tags = *Multilabel::Create({.label_names = {"cat", "dog"}});
  EXPECT_EQ(tags.Check(std::array{1, 2}, std::array{0.5, 0.5}), Rejection::kUnknownLabel);
  EXPECT_EQ(tags.Check(std::array{1, 0}, std::array{0.5, 1.5}), Rejection::kInvalidProbability);
  EXPECT_EQ(tags.Check(std::array{1, 0}, std::array{0.5F, NAN}), Rejection::kMissing);
  EXPECT_FALSE(tags.Add(std::array{1}, std::array{0.0, 0.5, 0.5}));
  EXPECT_EQ(tags.rejected()[Rejection::kUnequalLengths], 1);
}

TEST(Multilabel, NamesMustDifferAndBeWithinTheLimit) {
  const auto refused = [](std::vector<std::string> names, const std::string& cause) {
    return FailsWith(Multilabel::Create({.label_names = std::move(names)}),
                     absl::StatusCode::kInvalidArgument, cause);
  };
  EXPECT_TRUE(refused({"a", "b", "a"}, "\"a\" twice"));
  EXPECT_TRUE(refused({"a", ""}, "empty"));
  EXPECT_TRUE(refused(std::vector<std::string>(kMaxOutputs + 1, "a"), "at most 10000 labels"));
}

TEST(Multilabel, AComparisonMatchesLabelsByName) {
  Multilabel a = *Multilabel::Create({.metrics = {"f1_macro"}, .label_names = {"x", "y"}});
  Multilabel b = *Multilabel::Create({.metrics = {"f1_macro"}, .label_names = {"z", "x"}});
  a.Add(std::array{1, 1}, std::array{1, 1});
  b.Add(std::array{1, 1}, std::array{1, 0});
  const Comparison compared = *Compare(a, b);
  ASSERT_EQ(compared.of_outputs.size(), 2);
  EXPECT_EQ(compared.of_outputs.back().first, "f1[x]");
  EXPECT_EQ(compared.of_outputs.back().second.difference.value, -1);
}

}  // namespace
}  // namespace tallymark::test
