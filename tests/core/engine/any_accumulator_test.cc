#include "tallymark/any_accumulator.h"

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "support/matchers.h"
#include "tallymark/binary.h"
#include "tallymark/curves.h"
#include "tallymark/errors.h"
#include "tallymark/multiclass.h"
#include "tallymark/paired.h"
#include "tallymark/regression.h"

namespace tallymark::test {
namespace {

using absl::StatusCode;

TEST(AnyAccumulator, HasTheBytesOfTheTasksOwnType) {
  const std::vector<int> labels = {1, 0, 1, 7};
  const std::vector<float> scores = {0.875F, 0.25F, 0.5F, 0.5F};
  Binary typed =
      *Binary::Create({.metrics = {"roc_auc", "f1"}, .threshold = 0.75, .intervals = true});
  typed.AddBatch(labels, scores);

  AnyAccumulator any = *AnyAccumulator::Create(
      "binary", {{"metrics", "roc_auc, f1"}, {"threshold", "0.75"}, {"intervals", "true"}});
  EXPECT_EQ(any.AddBatch({labels, scores}), 3);
  EXPECT_EQ(any.Serialize(), typed.Serialize());
  EXPECT_EQ(RocCurve(any)->points.size(), 4);
  EXPECT_EQ(AnyAccumulator(typed).Serialize(), typed.Serialize());
}

TEST(AnyAccumulator, OpensAndRemakesEveryTask) {
  for (const TaskInfo* task : Tasks()) {
    const AnyAccumulator made = *AnyAccumulator::Create(task->name, {{"metrics", "everything"}});
    const AnyAccumulator opened = *AnyAccumulator::Parse(made.Serialize());
    EXPECT_EQ(&opened.task(), task);
    EXPECT_EQ(AnyAccumulator::Create(task->name, opened.options())->Serialize(), made.Serialize());
  }
}

TEST(AnyAccumulator, HasTheDefaultsOfTheOptionStructs) {
  EXPECT_EQ(AnyAccumulator::Create("regression")->Serialize(), Regression::Create({})->Serialize());
  EXPECT_EQ(AnyAccumulator::Create("binary")->Serialize(), Binary::Create({})->Serialize());
  EXPECT_EQ(AnyAccumulator::Create("multiclass")->Serialize(), Multiclass::Create({})->Serialize());
  EXPECT_EQ(Binary::Create({.beta = 3, .by_name = {{"beta", 2}}})->settings().beta, 2);
}

TEST(AnyAccumulator, TakesClassesAsTextsDictionariesOrScores) {
  const std::vector<std::string> names = {"dog", "cat"};
  const std::array<int32_t, 3> codes = {0, 1, 1};
  const TextColumn truths = *TextColumn::Dictionary(codes, names);
  Multiclass labels;
  labels.Add("dog", "cat"), labels.Add("cat", "cat"), labels.Add("cat", "");
  AnyAccumulator any_labels = Multiclass();
  any_labels.AddBatch({truths, std::array<std::string_view, 3>{"cat", "cat", ""}});
  EXPECT_EQ(any_labels.Serialize(), labels.Serialize());

  const ScoreOrder order(names);
  const std::vector<double> scores = {0.75, 0.25, 0.5, 0.5, 0.125, 0.875};
  const std::vector<double> weights = {1, 2, 3};
  Multiclass scored = *Multiclass::Create({.classes = names});
  AnyAccumulator by_column = scored;
  AnyAccumulator by_row = scored;
  for (size_t row = 0; row < 3; ++row) {
    const ClassRow one =
        order.Row(truths[row], std::span(scores).subspan(2 * row, 2), weights[row]);
    scored.Add(one), by_row.Add(one);
  }
  EXPECT_EQ(by_column.AddBatch({truths, order.Scores(scores)}, weights), 3);
  EXPECT_EQ(by_column.Serialize(), scored.Serialize());
  EXPECT_EQ(by_row.Serialize(), scored.Serialize());
  EXPECT_TRUE(FailsWith(TextColumn::Dictionary(std::array{0, 2}, names),
                        StatusCode::kInvalidArgument, "the code 2"));
}

TEST(AnyAccumulator, CountsAndExplainsColumnsThatDoNotFit) {
  const std::vector<double> two = {1, 2};
  const std::vector<std::string> texts = {"a", "b"};
  AnyAccumulator any = PairedRegression();
  EXPECT_TRUE(FailsWith(any.CountRows({two, two}), StatusCode::kInvalidArgument,
                        "takes the columns truth, prediction, versus"));
  EXPECT_TRUE(FailsWith(any.CountRows({two, texts, two}), StatusCode::kInvalidArgument,
                        "prediction must hold numbers"));
  EXPECT_TRUE(FailsWith(any.CountRows({two, two, std::array{1.0}}), StatusCode::kOutOfRange,
                        "versus has 1 value"));
  EXPECT_EQ(any.AddBatch({two, two}) + any.AddBatch({two, two, std::array{1.0}}), 0);
  EXPECT_FALSE(any.Add({1, 2}));
  EXPECT_TRUE(any.Add({1, 2, 3}));
  EXPECT_EQ(any.rejected()[Rejection::kMalformed], 3);
  EXPECT_EQ(any.rejected()[Rejection::kUnequalLengths], 2);
  EXPECT_FALSE(AnyAccumulator(Multiclass()).Add({1, 2}));
}

TEST(AnyAccumulator, NamesWhatIsWrongWithAnOption) {
  for (const auto& [options, cause] : std::vector<std::pair<NamedOptions, std::string>>{
           {{{"treshold", 1}}, "no option \"treshold\""},
           {{{"quantile", 0.9}}, "`quantile` is for `task` regression, not binary"},
           {{{"bins", "many"}}, "`bins` must be a whole number, or exact, but is \"many\""},
           {{{"bins", 2.5}}, "`bins` must be a whole number"},
           {{{"bins", 1}}, "`bins` must be from 2 to 16777216, or exact, but is 1"},
           {{{"beta", NAN}}, "`beta` must be a number"},
           {{{"score_kind", "odds"}}, "one of probability, logit, raw, label"},
           {{{"intervals", "perhaps"}}, "true or false"}}) {
    EXPECT_TRUE(
        FailsWith(AnyAccumulator::Create("binary", options), StatusCode::kInvalidArgument, cause));
  }
  EXPECT_TRUE(FailsWith(AnyAccumulator::Create("ordinal"), StatusCode::kInvalidArgument,
                        "there are regression, binary"));
}

TEST(AnyAccumulator, FindsAnOptionThatHasNoEffect) {
  const auto check = [](std::string_view task, const NamedOptions& options) {
    return AnyAccumulator::Create(task, options)->CheckUsed(options);
  };
  EXPECT_TRUE(FailsWith(check("regression", {{"quantile", 0.9}}), StatusCode::kInvalidArgument,
                        "`quantile` is for mean_pinball_loss"));
  EXPECT_TRUE(
      FailsWith(check("multiclass", {{"top_k", 3}}), StatusCode::kInvalidArgument, "needs scores"));
  EXPECT_TRUE(
      check("paired_regression", {{"quantile", 0.9}, {"metrics", "mean_pinball_loss"}}).ok());
}

TEST(AnyRow, ReadsBackWhateverItHolds) {
  AnyRow mixed({1, 2, 3, 4}, 5);
  mixed.texts = {"a", "b"};
  for (const AnyRow& row :
       {AnyRow({1, 2}), AnyRow({1, 2, 3}, 4), AnyRow(ClassRow("a", "b")), mixed}) {
    Encoder out;
    row.Encode(out);
    const std::string bytes = std::move(out).Finish();
    Decoder in(bytes);
    const AnyRow read = AnyRow::Decode(in);
    EXPECT_TRUE(in.Finish().ok());
    EXPECT_EQ(std::tie(read.numbers, read.texts, read.weight),
              std::tie(row.numbers, row.texts, row.weight));
  }
}

TEST(Respell, RenamesOptionsAndLeavesTheUsersTextAlone) {
  const auto as_flag = [](std::string_view name) { return "--" + std::string(name); };
  EXPECT_EQ(Respell("`bins` of \"`a`\" and `top_k`; ` `` `A`", as_flag),
            "--bins of \"`a`\" and --top_k; ` `` `A`");
  EXPECT_EQ(Respell("`bins`", nullptr), "`bins`");
}

}  // namespace
}  // namespace tallymark::test
