#include "tallymark/ranking.h"

#include <string>
#include <vector>

#include "frozen/frozen.h"
#include "support/random_queries.h"
#include "tallymark/multiclass.h"

namespace tallymark::test {
namespace {

void ExpectFrozenQueries(const std::string& name, const RankingOptions& options,
                         const std::vector<RandomQuery>& queries) {
  const Ranking blank = *Ranking::Create(options);
  const std::string frozen = FrozenState(name, WithQueries(blank, queries).Serialize());
  EXPECT_TRUE(Ranking::Parse(frozen).ok()) << name;
  InEveryMode([&] { EXPECT_TRUE(WithQueries(blank, queries).Serialize() == frozen) << name; });
}

TEST(SameBytes, Ranking) {
  ExpectFrozenQueries("ranking-dirty", {.metrics = {"everything"}, .k = {1, 5}, .intervals = true},
                      RandomQueries(Spread::kDirty, 60, 42, 20));
  ExpectFrozenQueries("ranking-extreme", {.gain = GainKind::kExponential},
                      RandomQueries(Spread::kExtreme, 60, 42, 20));
  ExpectFrozenQueries("ranking-long", {.k = {1200}, .gain = GainKind::kExponential},
                      RandomQueries(Spread::kWeighted, 4, 42, 1500));
}

TEST(SameBytes, TopKAccuracyAtSeveralK) {
  Multiclass state = *Multiclass::Create({.metrics = {"top_k_accuracy"},
                                          .classes = {"0", "1", "2"},
                                          .intervals = true,
                                          .top_ks = {1, 2}});
  state.AddBatch(RandomClassRows(state.settings(), Spread::kWeighted, 60, 42));
  const std::string frozen = FrozenState("multiclass-several-k", state.Serialize());
  EXPECT_TRUE(Multiclass::Parse(frozen).ok());
  EXPECT_TRUE(state.Serialize() == frozen);
}

}  // namespace
}  // namespace tallymark::test
