#include "tallymark/gathering.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tallymark/ids.h"
#include "tallymark/ranking.h"

namespace tallymark {
namespace {

class Gathering : public testing::Test {
 protected:
  using Numbers = std::vector<double>;
  using Names = std::vector<std::string>;

  static Tally NewTally(NamedOptions options = {}) {
    options["task"] = "ranking";
    return Tally::Create(options).value();
  }
  static AnyRow Query(const Numbers& relevance, const Numbers& scores) {
    return AnyRow().AppendList(relevance).AppendList(scores);
  }
  template <class Ids>
  Items ItemsWith(const Ids& ids) const {
    return {.queries = QueryIds(ids), .columns = {relevance_, scores_}};
  }
  // That of the queries {0, 2, 4} and {1, 3}.
  static std::string Expected() {
    Tally tally = NewTally();
    tally.Add(Query({1, 2, 0}, {0.125, 0.375, 0.625}));
    tally.Add(Query({0, 1}, {0.25, 0.5}));
    return tally.Serialize();
  }
  template <class Ids>
  std::string BytesWith(const Ids& ids) const {
    Tally tally = NewTally();
    EXPECT_EQ(AddQueries(tally, ItemsWith(ids)).value(), 2);
    return tally.Serialize();
  }

  const std::vector<int> relevance_ = {1, 0, 2, 1, 0};
  const std::vector<float> scores_ = {0.125, 0.25, 0.375, 0.5, 0.625};
  const std::vector<int> apart_ = {7, -1, 7, -1, 7};
};

TEST_F(Gathering, TakesIdsOfAnyKind) {
  EXPECT_EQ(BytesWith(apart_), Expected());
  constexpr uint64_t kHuge = UINT64_MAX;  // which a double cannot tell from its neighbour
  EXPECT_EQ(BytesWith(std::vector{kHuge, kHuge - 1, kHuge, kHuge - 1, kHuge}), Expected());
  EXPECT_EQ(BytesWith(Names{"101", "0101", "101.0", "0101", "101.00"}), Expected());
  const std::vector<int32_t> codes = {0, 1, 2, 1, 0};
  const Names values = {"101", "x", "101.0"};
  EXPECT_EQ(BytesWith(TextColumn::Dictionary(codes, values).value()), Expected());
  EXPECT_EQ(QueryIds(apart_).Fingerprint(1), QueryIds(Names{"-1.0"}).Fingerprint(0));
}

TEST_F(Gathering, CopiesNothingThatIsTogether) {
  const Numbers numbers = {1, 0, 1};
  const std::vector<int> ids = {9, 9, 3};
  const Tally tally = NewTally();
  const Queries queries =
      Queries::Gather(tally.like().settings(), {QueryIds(ids), {numbers, numbers}}).value();
  EXPECT_EQ(queries.columns(0, 2)[0].numbers.doubles(), numbers.data());
  EXPECT_THAT(queries.columns(0, 2)[0].offsets, testing::ElementsAre(0, 2, 3));
}

TEST_F(Gathering, AQueryHasItsEarliestTimeAndOneWeightKeyAndCluster) {
  Tally tally = NewTally({{"by", "region"}, {"window", "1s"}, {"cluster", true}});
  Tally expected = tally;
  const Numbers weights = {2, 3, 2, 3, 2};
  const Names regions = {"eu", "us", "eu", "us", "eu"};
  const Clusters users(Names{"ann", "bo", "ann", "bo", "ann"});
  const std::vector<int64_t> times = {5'000'000, 0, 2'000'000, 9'000'000, 3'000'000};
  const Items items = {QueryIds(apart_), {relevance_, scores_, users}, weights, {regions}, times};
  EXPECT_EQ(AddQueries(tally, items).value(), 2);

  AnyRow first = Query({1, 2, 0}, {0.125, 0.375, 0.625}), second = Query({0, 1}, {0.25, 0.5});
  first.numbers.push_back(Cluster("ann"));
  second.numbers.push_back(Cluster("bo"));
  first.weight = 2;
  second.weight = 3;
  expected.Add(first, {"eu", absl::FromUnixSeconds(2)});
  expected.Add(second, {"us", absl::UnixEpoch()});
  EXPECT_EQ(tally.Serialize(), expected.Serialize());
}

TEST_F(Gathering, ItemsThatDisagreeAddNothing) {
  Tally tally = NewTally();
  Items items = ItemsWith(apart_);
  Numbers weights = {1, 1, 1, 2, 1};
  items.weights = weights;
  EXPECT_THAT(std::string(AddQueries(tally, items).status().message()),
              testing::HasSubstr("query \"-1\" differ in `weight`"));
  EXPECT_EQ(tally.Serialize(), NewTally().Serialize());

  weights = {1, -1, NAN, 2, 3};
  items.weights = weights;
  EXPECT_EQ(AddQueries(tally, items).value(), 0);
  EXPECT_EQ(tally.rejected()[Rejection::kMissing], 1);
  EXPECT_EQ(tally.rejected()[Rejection::kInvalidWeight], 1);
}

TEST_F(Gathering, RefusesItemsThatDoNotFit) {
  Tally tally = NewTally(), binary = Tally::Create({{"task", "binary"}}).value();
  EXPECT_FALSE(AddQueries(tally, ItemsWith(std::vector{1, 2})).ok());
  EXPECT_FALSE(AddQueries(binary, ItemsWith(apart_)).ok());
  EXPECT_FALSE(Gatherer(binary).Add(ItemsWith(apart_)).ok());
  const Numbers none;
  EXPECT_EQ(AddQueries(tally, {QueryIds(Names()), {none, none}}).value(), 0);
}

TEST_F(Gathering, ARankingTakesItems) {
  Ranking ranking;
  EXPECT_FALSE(ranking.AddBatch(QueryIds(apart_), relevance_, scores_, scores_).ok());
  EXPECT_EQ(ranking.AddBatch(QueryIds(apart_), relevance_, scores_).value(), 2);
  EXPECT_EQ(ranking.Serialize(), Expected());
  EXPECT_EQ(ranking.AddBatch(QueryIds(Names{"", "a", "", "b", ""}), relevance_, scores_).value(),
            2);
  EXPECT_EQ(ranking.rejected()[Rejection::kMissing], 3);
}

TEST_F(Gathering, AMonitorTakesItems) {
  Monitor monitor = Monitor::Create({{"task", "ranking"}, {"window", "1h"}}).value();
  EXPECT_EQ(AddQueries(monitor, ItemsWith(apart_)).value(), 2);
  EXPECT_EQ(monitor.Total().Serialize(), Expected());
}

TEST_F(Gathering, AGathererJoinsPiecesOrRefusesThem) {
  for (const size_t limit : {5, 2}) {
    Tally tally = NewTally();
    Gatherer gatherer(tally, {.max_gathered = limit});
    for (size_t item = 0; item < apart_.size(); ++item) {
      const auto one = [&](const auto& column) { return std::span(column).subspan(item, 1); };
      gatherer.Add({QueryIds(one(apart_)), {one(relevance_), one(scores_)}}).IgnoreError();
    }
    EXPECT_EQ(absl::IsResourceExhausted(gatherer.Finish()), limit == 2);
    EXPECT_EQ(tally.Serialize() == Expected(), limit == 5);
  }
}

TEST_F(Gathering, AMemoryKeepsTheLatest) {
  QueryMemory memory(2), resumed(2);
  for (const uint64_t fingerprint : {30, 20, 10}) memory.Remember(fingerprint);
  Encoder out;
  memory.Encode(out);
  const std::string bytes = std::move(out).Finish();
  Decoder in(bytes);
  resumed.Decode(in);
  resumed.Remember(40);
  EXPECT_TRUE(resumed.Has(10) && resumed.Has(40));
  EXPECT_FALSE(resumed.Has(20) || resumed.Has(30));
}

}  // namespace
}  // namespace tallymark
