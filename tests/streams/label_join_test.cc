#include "tallymark/label_join.h"

#include <tuple>
#include <vector>

#include "support/matchers.h"
#include "support/random_rows.h"

namespace tallymark::test {
namespace {

using absl::Seconds;
using testing::ElementsAre;
using Pair = std::tuple<int64_t, double, double>;  // time, prediction, truth

absl::Time At(int64_t second) { return absl::FromUnixSeconds(second); }

LabelJoin::Sink Into(std::vector<Pair>& pairs) {
  return [&pairs](const Prediction& prediction, double truth) {
    pairs.emplace_back(absl::ToUnixSeconds(prediction.time), prediction.value, truth);
  };
}

TEST(LabelJoin, DatesAPairByItsPredictionWhicheverComesFirst) {
  std::vector<Pair> pairs;
  LabelJoin join = *LabelJoin::Create({Seconds(30)}, Into(pairs));
  join.AddPrediction("a", {At(1), 10});
  join.AddLabel("b", At(2), 21);
  join.AddPrediction("b", {At(3), 20});
  join.AddPrediction("c", {At(4), 30});
  join.AddLabel("a", At(31), 11);
  join.AddLabel("c", At(35), 31);
  EXPECT_THAT(pairs, ElementsAre(Pair(3, 20, 21), Pair(1, 10, 11)));
  EXPECT_EQ(join.counts().predictions.expired, 1);
  EXPECT_EQ(join.counts().labels.pending, 1);
  EXPECT_EQ(join.counts().coverage(), 2.0 / 3);
}

TEST(LabelJoin, ExpiredPredictionsTakeTheDefaultLabelAndEvictedOnesDoNot) {
  std::vector<Pair> pairs;
  LabelJoin join =
      *LabelJoin::Create({.wait = Seconds(30), .max_pending = 2, .default_label = 0}, Into(pairs));
  for (const int second : {2, 1, 3}) join.AddPrediction(std::to_string(second), {At(second), 0.5});
  join.AdvanceTo(At(33));
  EXPECT_THAT(pairs, ElementsAre(Pair(2, 0.5, 0)));
  EXPECT_EQ(join.counts().predictions.evicted, 1);
  EXPECT_EQ(join.counts().predictions.pending, 1);
}

TEST(LabelJoin, LatenessAllowsDisorderButNoLongerWait) {
  std::vector<Pair> pairs;
  LabelJoin join = *LabelJoin::Create(
      {.wait = Seconds(10), .default_label = 0, .lateness = Seconds(100)}, Into(pairs));
  join.AddPrediction("soon", {At(50), 0.1});
  join.AddPrediction("slow", {At(51), 0.2});
  join.AdvanceTo(At(120));
  join.AddLabel("soon", At(60), 1);
  join.AddLabel("slow", At(62), 1);
  join.AddPrediction("straggler", {At(1), 0.3});
  join.AddLabel("straggler", At(1), 1);
  join.AddPrediction("soon", {At(110), 0.4});  // the id again, long after its match
  join.AdvanceTo(At(300));
  EXPECT_THAT(pairs,
              ElementsAre(Pair(50, 0.1, 1), Pair(1, 0.3, 1), Pair(51, 0.2, 0), Pair(110, 0.4, 0)));
  EXPECT_EQ(join.counts().labels.expired, 1);
  EXPECT_TRUE(
      FailsWith(LabelJoin::Create({}, Into(pairs)), absl::StatusCode::kInvalidArgument, "wait"));
}

TEST(LabelJoin, RepeatsCountOnceEvenAfterTheMatch) {
  std::vector<Pair> pairs;
  LabelJoin join = *LabelJoin::Create({.wait = Seconds(30), .default_label = 0}, Into(pairs));
  join.AddPrediction("a", {At(1), 0.1});
  join.AddPrediction("a", {At(1), 0.2});
  join.AddLabel("a", At(2), 1);
  join.AddPrediction("a", {At(1), 0.1});
  join.AddLabel("a", At(2), 1);
  join.AdvanceTo(At(100));
  EXPECT_THAT(pairs, ElementsAre(Pair(1, 0.1, 1)));
  EXPECT_EQ(join.counts().predictions.duplicate, 2);
  EXPECT_EQ(join.counts().labels.duplicate, 1);
}

TEST(LabelJoin, AccountsForEveryEventAndResumesExactly) {
  std::vector<Pair> unbroken_pairs;
  std::vector<Pair> resumed_pairs;
  const JoinOptions options = {.wait = Seconds(8), .max_pending = 25, .default_label = 0};
  LabelJoin unbroken = *LabelJoin::Create(options, Into(unbroken_pairs));
  LabelJoin resumed = *LabelJoin::Create(options, Into(resumed_pairs));
  Random random(1);
  uint64_t predictions = 0;
  constexpr int kEvents = 5000;
  for (int event = 0; event < kEvents; ++event) {
    const std::string id = std::to_string(event / 4 + random.Between(0, 60));
    const absl::Time time = At(event / 5 - random.Between(0, 10));
    const bool is_prediction = random.Below(2) == 0;
    predictions += is_prediction ? 1 : 0;
    for (LabelJoin* join : {&unbroken, &resumed})
      is_prediction ? join->AddPrediction(id, {time, 1.0 * event}) : join->AddLabel(id, time, 1);
    if (event % 97 == 0)
      resumed = LabelJoin::Parse(resumed.Serialize(), Into(resumed_pairs)).value();
  }
  EXPECT_EQ(resumed_pairs, unbroken_pairs);
  EXPECT_TRUE(SameBytes(resumed, unbroken));

  const JoinCounts counts = resumed.counts();
  for (const auto& [side, received] :
       {std::pair(counts.predictions, predictions), {counts.labels, kEvents - predictions}}) {
    uint64_t sum = 0;
    side.ForEachOutcome([&](const char* outcome, uint64_t count) {
      EXPECT_GT(count, 0) << outcome;
      sum += count;
    });
    EXPECT_EQ(sum, received);
    EXPECT_EQ(side.received, received);
  }
  EXPECT_LE(counts.predictions.pending + counts.labels.pending, options.max_pending);
  EXPECT_EQ(resumed_pairs.size(), counts.predictions.matched + counts.predictions.expired);
}

}  // namespace
}  // namespace tallymark::test
