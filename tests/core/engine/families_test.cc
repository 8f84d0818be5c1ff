#include <array>
#include <numeric>
#include <string>
#include <vector>

#include "support/matchers.h"
#include "support/random_queries.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/comparison.h"
#include "tallymark/metric_set.h"
#include "tallymark/multiclass.h"
#include "tallymark/ranking.h"

namespace tallymark::test {
namespace {

std::string ChosenNames(std::string_view task, const NamedOptions& options) {
  const absl::StatusOr<AnyAccumulator> state = AnyAccumulator::Create(task, options);
  if (!state.ok()) return std::string(state.status().message());
  return state->options().at("metrics").ToString();
}

TEST(Families, HaveAMemberForEachK) {
  const auto names = [](const NamedOptions& options) { return ChosenNames("ranking", options); };
  EXPECT_EQ(names({{"metrics", "ndcg"}}), "ndcg_at_10");
  EXPECT_EQ(names({{"metrics", "map,ndcg"}, {"k", "10, 5,10"}}), "ndcg_at_5,ndcg_at_10,map");
  EXPECT_EQ(names({{"metrics", "ndcg@20,recall"}}), "ndcg_at_20,recall_at_10");
  EXPECT_EQ(names({{"metrics", "ndcg_at_20,ndcg@k"}, {"k", 3}}), "ndcg_at_3,ndcg_at_20");
  EXPECT_EQ(names({{"metrics", "mrr@4294967295"}}), "mrr_at_4294967295");
  for (const char* wrong :
       {"ndcg@0", "ndcg@05", "ndcg@-1", "ndcg@1.5", "ndcg@4294967296", "gauc@5"})
    EXPECT_THAT(names({{"metrics", wrong}}), testing::HasSubstr("there is no ranking metric"));
  for (const char* wrong : {"", "0", "5,", "5,x", "2.5", "5,-1"})
    EXPECT_THAT(names({{"k", wrong}}), testing::HasSubstr("`k` must be"));
  OptionValue::Numbers many(257);
  std::iota(many.begin(), many.end(), 1);
  EXPECT_THAT(names({{"k", many}}), testing::HasSubstr("at most 256 values of k"));
}

TEST(Families, AMemberIsTheSameHoweverItWasChosen) {
  const std::vector<RandomQuery> queries = RandomQueries(Spread::kWeighted, 50, 1);
  const auto filled = [&](RankingOptions options) {
    options.intervals = true;
    return WithQueries(*Ranking::Create(options), queries);
  };
  const Ranking wide = filled({.k = {2, 5}});
  EXPECT_TRUE(SameBytes(*wide.Narrow({"ndcg@5"}), filled({{"ndcg"}, {5}})));
  EXPECT_TRUE(SameBytes(*wide.Narrow({"recall"}), filled({{"recall@5", "recall_at_2"}})));
  EXPECT_TRUE(SameBytes(*wide.Narrow({"default"}), wide));
  EXPECT_TRUE(FailsWith(wide.Narrow({"ndcg@3"}).status(), absl::StatusCode::kFailedPrecondition,
                        "made without ndcg_at_3"));
  EXPECT_TRUE(FailsWith(filled({{"ndcg"}, {5}}).Merge(filled({{"ndcg"}, {2, 5}})),
                        absl::StatusCode::kFailedPrecondition, "only one has ndcg_at_2"));
  EXPECT_EQ(Compare(wide, filled({{"ndcg@2", "ndcg@3"}}))->changes.size(), 1U);
  EXPECT_EQ(AnyAccumulator::Parse(wide.Serialize())->options().at("k").ToString(), "2,5");
}

TEST(Families, AReportOutlivesItsState) {
  const Report report = Ranking::Create({.metrics = {"ndcg@4321"}})->Compute();
  EXPECT_EQ(report.Find("ndcg@4321")->info.title, "NDCG@4321");
}

TEST(FamiliesDeathTest, UnusualMembersAreBoundedAndLeaveTheUsualOnes) {
  const auto exhaust = [] {
    std::vector<uint32_t> cutoffs(256);
    absl::Status status;
    for (uint32_t round = 1; round <= 65 && status.ok(); ++round) {
      std::iota(cutoffs.begin(), cutoffs.end(), 10'000 * round);
      status = Ranking::Create({{"ndcg"}, cutoffs}).status();
    }
    return absl::IsResourceExhausted(status) && Ranking::Create({.k = {997}}).ok();
  };
  EXPECT_EXIT(std::_Exit(exhaust() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST(Families, ShowTheirCutoffsInOptionsThatMakeTheSameState) {
  const auto shown = [](const char* top_k, const char* metrics) {
    const AnyAccumulator state = *AnyAccumulator::Create(
        "multiclass", {{"classes", "a,b,c"}, {"top_k", top_k}, {"metrics", metrics}});
    EXPECT_EQ(AnyAccumulator::Create("multiclass", state.options())->Serialize(),
              state.Serialize());
    return state.options().at("top_k").ToString();
  };
  EXPECT_EQ(shown("5,1", "default"), "1,5");
  EXPECT_EQ(shown("3", "top_1_accuracy,top_5_accuracy"), "3");
  EXPECT_EQ(shown("2", "top_k_accuracy,top_1_accuracy,top_5_accuracy"), "2");
  EXPECT_EQ(shown("2", "top_5_accuracy"), "2");
}

TEST(Families, TopKAccuracyTakesSeveralK) {
  const std::vector<std::string> classes = {"0", "1", "2", "3"};
  const auto filled = [&]<class State>(MulticlassOptions options, State /*type*/) {
    options.classes = classes;
    options.intervals = true;
    State state = *State::Create(options);
    state.AddBatch(RandomClassRows(state.settings(), Spread::kWeighted, 100, 1));
    return state;
  };
  const Multiclass several = filled({.top_ks = {3, 1}}, Multiclass());
  const Report report = Multiclass::Parse(several.Serialize())->Compute();
  EXPECT_EQ(report.Find("top_k_accuracy"), nullptr);
  EXPECT_EQ(*report.Get("accuracy@1"), *report.Get("accuracy"));
  const Multiclass single = filled({.top_k = 3}, Multiclass());
  for (const std::string end : {"", "_ci_lower"})
    EXPECT_EQ(*report.Get("top_3_accuracy" + end), *single.Compute().Get("top_k_accuracy" + end));
  EXPECT_TRUE(SameBytes(filled({.top_ks = {3}}, Multiclass()), single));
  EXPECT_EQ(several.Narrow({"top_k_accuracy"})->Serialize(),
            filled({.top_ks = {1, 3}}, MetricSet<multiclass::TopKAccuracy>()).Serialize());
  EXPECT_THAT(ChosenNames("multiclass", {{"metrics", "top_5_accuracy"}}),
              testing::HasSubstr("needs scores"));
}

}  // namespace
}  // namespace tallymark::test
