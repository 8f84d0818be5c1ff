#include "tallymark/ranking.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "support/laws.h"
#include "support/random_queries.h"
#include "tallymark/measurement.h"

namespace tallymark::test {

struct RankingSubject {
  static constexpr bool kCoarsens = false;

  static Ranking Make(GainKind gain = GainKind::kExponential) {
    return *Ranking::Create({{"ndcg", "hit_rate@2", "map", "gauc"}, {3}, gain, /*intervals=*/true});
  }
  static Ranking Mismatched() { return Make(GainKind::kLinear); }
  static std::vector<RandomQuery> Rows(Spread spread, size_t count, uint64_t seed) {
    return RandomQueries(spread, std::min<size_t>(count, 600), seed);
  }
  static void Add(Ranking& state, const RandomQuery& query) {
    state.Add(query.relevance, query.scores, query.weight);
  }
  static void AddBatch(Ranking& state, std::span<const RandomQuery> queries) {
    state = WithQueries(std::move(state), queries);
  }
};
INSTANTIATE_TYPED_TEST_SUITE_P(Ranking, Laws, RankingSubject);
INSTANTIATE_TYPED_TEST_SUITE_P(Ranking, SubtractionLaws, RankingSubject);

namespace {

using Items = std::vector<double>;
using QueryFigures = std::map<std::string, double>;

// The textbook's figures for the retrieved items in one order. Something must be relevant.
QueryFigures FiguresOfOrder(const Items& ranked, Items all, size_t k, GainKind kind) {
  const auto dcg = [&](const Items& list) {
    double sum = 0;
    for (size_t i = 0; i < std::min(k, list.size()); ++i) {
      const double truth = std::max(list[i], 0.0);
      sum += (kind == GainKind::kLinear ? truth : std::exp2(truth) - 1) /
             std::log2(static_cast<double>(i + 2));
    }
    return sum;
  };
  std::ranges::sort(all, std::greater());
  const auto relevant =
      static_cast<double>(std::ranges::count_if(all, [](double y) { return y > 0; }));
  const std::string at = "@" + std::to_string(k);
  QueryFigures figures = {{"ndcg" + at, dcg(ranked) / dcg(all)}};
  double found = 0;
  double misses = 0;
  double ordered = 0;
  for (size_t i = 0; i < ranked.size(); ++i) {
    const double hit = ranked[i] > 0 ? 1 : 0;
    const double top = i < k ? hit : 0;
    const double first = found == 0 ? 1 : 0;
    const auto rank = static_cast<double>(i + 1);
    found += hit;
    misses += 1 - hit;
    ordered += (1 - hit) * found;
    figures["precision" + at] += top / static_cast<double>(k);
    figures["recall" + at] += top / relevant;
    figures["hit_rate" + at] += top * first;
    figures["map"] += hit * found / rank / relevant;
    figures["map" + at] += top * found / rank / relevant;
    figures["mrr"] += hit * first / rank;
    figures["mrr" + at] += top * first / rank;
  }
  if (found * misses > 0) figures["gauc"] = ordered / (found * misses);
  return figures;
}

// Their mean over every order that the scores allow.
QueryFigures FiguresOfAllOrders(const RandomQuery& query, size_t k, GainKind kind) {
  std::map<double, std::vector<size_t>, std::greater<>> ties;
  for (size_t i = 0; i < query.scores.size(); ++i) {
    if (query.scores[i] != kNotRetrieved) ties[query.scores[i]].push_back(i);
  }
  QueryFigures sums;
  double orders = 0;
  do {
    Items ranked;
    for (const auto& [score, items] : ties) {
      for (const size_t item : items) ranked.push_back(query.relevance[item]);
    }
    for (const auto& [name, value] : FiguresOfOrder(ranked, query.relevance, k, kind))
      sums[name] += value;
    ++orders;
  } while (std::ranges::any_of(
      ties, [](auto& tie) { return std::ranges::next_permutation(tie.second).found; }));
  for (auto& [name, sum] : sums) sum /= orders;
  return sums;
}

void ExpectAllOrders(const RandomQuery& query, uint32_t k, GainKind kind) {
  Ranking state = *Ranking::Create({{"everything"}, {k}, kind});
  state.Add(query.relevance, query.scores);
  const Report report = state.Compute();
  const bool judged = std::ranges::any_of(query.relevance, [](double y) { return y > 0; });
  EXPECT_EQ(report.Get("map").ok(), judged);
  if (!judged) return;
  const QueryFigures expected = FiguresOfAllOrders(query, k, kind);
  EXPECT_EQ(report.Get("gauc").ok(), expected.contains("gauc"));
  for (const auto& [name, value] : expected) EXPECT_NEAR(*report.Get(name), value, 1e-12) << name;
}

TEST(Ranking, TiesAreTheMeanOverTheirOrders) {
  uint32_t turn = 0;
  for (const Spread spread : {Spread::kOrdinary, Spread::kWeighted}) {
    for (const RandomQuery& query : RandomQueries(spread, 200, 1, 7)) {
      ++turn;
      ExpectAllOrders(query, 1 + turn % 7,
                      turn % 2 == 0 ? GainKind::kLinear : GainKind::kExponential);
    }
  }
}

TEST(Ranking, LongListsAgreeWithTheTextbook) {
  Random random(2);
  for (const size_t size : {63, 64, 65, 250, 3000}) {
    RandomQuery query;
    for (size_t i = 0; i < size; ++i) {
      query.relevance.push_back(random.Between(-2, 3));
      query.scores.push_back(i % 50 == 9 ? kNotRetrieved : random.Normal());
    }
    query.scores[1] = query.scores[0];
    query.scores[2] = HUGE_VAL;
    for (const uint32_t k : {10, 2000}) ExpectAllOrders(query, k, GainKind::kLinear);
  }
}

TEST(Ranking, TheOrderOfItemsChangesNoByte) {
  Random random(3);
  const Ranking blank = *Ranking::Create({.metrics = {"everything"}, .k = {4, 300}});
  for (const Spread spread : kSpreads) {
    std::vector<RandomQuery> queries = RandomQueries(spread, 20, 4, 400);
    const Ranking before = WithQueries(blank, queries);
    for (RandomQuery& query : queries) {
      for (size_t i = query.scores.size(); i > 1; --i) {
        const size_t other = random.Below(i);
        std::swap(query.scores[i - 1], query.scores[other]);
        std::swap(query.relevance[i - 1], query.relevance[other]);
      }
    }
    EXPECT_TRUE(SameBytes(WithQueries(blank, queries), before));
  }
}

// Without a metric of the whole list, only the top of each list is ranked.
TEST(Ranking, TheTopAloneGivesTheSameBytes) {
  for (const uint32_t k : {1, 10, 40}) {
    for (const Spread spread : kSpreads) {
      const std::vector<RandomQuery> queries = RandomQueries(spread, 20, k, 400);
      const std::vector<std::string> top = {"ndcg", "recall", "hit_rate", "map@k", "mrr@k"};
      const Ranking whole = WithQueries(*Ranking::Create({{"everything"}, {k, 200}}), queries);
      std::vector<std::string> names;
      const Ranking alone = WithQueries(*Ranking::Create({top, {k}}), queries);
      for (const Report::Entry& entry : alone.Compute().metrics)
        names.emplace_back(entry.info.name);
      EXPECT_TRUE(SameBytes(*whole.Narrow(names), alone));
    }
  }
}

TEST(Ranking, AHugeTieIsChance) {
  constexpr int kItems = 100'000;
  Items relevance(kItems);
  relevance[77] = 1;
  Ranking state;
  state.Add(relevance, Items(kItems, 0.5));
  double harmonic = 0;
  for (int rank = kItems; rank > 0; --rank) harmonic += 1.0 / rank;
  const Report report = state.Compute();
  EXPECT_NEAR(*report.Get("mrr") * kItems, harmonic, 1e-9);
  EXPECT_NEAR(*report.Get("map") * kItems, harmonic, 1e-9);
  EXPECT_DOUBLE_EQ(*report.Get("hit_rate@10"), 10.0 / kItems);
  EXPECT_EQ(*report.Get("gauc"), 0.5);
}

TEST(Ranking, NoGainOverflowsOrVanishes) {
  for (const GainKind gain : {GainKind::kLinear, GainKind::kExponential}) {
    for (const double truth : {5e-324, 1e-20, 5000.0, 1.7e308}) {
      Ranking state = *Ranking::Create({.k = {2}, .gain = gain});
      state.Add(Items{truth, truth, 0}, Items{3, 1, 2});
      EXPECT_DOUBLE_EQ(*state.Compute().Get("ndcg@2"), 1 / (1 + 1 / std::log2(3))) << truth;
    }
  }
}

TEST(Ranking, CountsTheQueriesThatItCannotJudge) {
  Ranking state;
  state.Add(Items{}, Items{});
  state.Add(Items{0, -1}, Items{1, 2});
  EXPECT_TRUE(FailsWith(state.Compute().Get("map").status(), absl::StatusCode::kFailedPrecondition,
                        "no queries that it can judge"));
  state.Add(Items{1, 1}, Items{1, 2}, 3);
  state.Add(Items{1, 0, 1}, Items{1, 2, kNotRetrieved});
  const Report report = state.Compute();
  EXPECT_EQ(report.rows, 4U);
  EXPECT_EQ(*report.Get("recall@10"), 3.5 / 4);
  EXPECT_EQ(report.Find("mrr")->note, "left out 2 queries with nothing relevant");
  EXPECT_EQ(report.Find("gauc")->note, "left out 3 queries with items of one class");
  EXPECT_EQ(Measure(state, "ndcg@10")->weight, 4);
  EXPECT_EQ(Measure(state, "gauc")->weight, 2);
}

TEST(Ranking, RejectsAQueryWhole) {
  Ranking state;
  EXPECT_EQ(state.Check(Items{1, 0}, Items{1, NAN}), Rejection::kMissing);
  EXPECT_EQ(state.Check(Items{1, HUGE_VAL}, Items{1, 2}), Rejection::kInfinite);
  EXPECT_EQ(state.Check(Items{1, 0}, Items{1}), Rejection::kUnequalLengths);
  EXPECT_EQ(state.AddBatch(Items{1, NAN, 0, 1}, Items{2, 1, 2, 1}, std::vector<int64_t>{0, 2, 4}),
            1U);
  EXPECT_EQ(*state.Compute().Get("mrr"), 0.5);
  EXPECT_EQ(state.rejected()[Rejection::kMissing], 1U);
}

TEST(Ranking, ClustersGiveEachMetricAnIntervalWithinItsRange) {
  Ranking state = *Ranking::Create({.metrics = {"everything"}, .k = {1, 3}, .cluster = true});
  int user = 0;
  for (const RandomQuery& query : RandomQueries(Spread::kOrdinary, 30, 5))
    ASSERT_TRUE(state.Add(query.relevance, query.scores, Cluster(++user % 4)));
  for (const Report::Entry& entry : state.Compute().metrics) {
    ASSERT_TRUE(entry.interval) << entry.info.name;
    EXPECT_EQ(entry.interval_method, "jackknife");
    EXPECT_GT(entry.interval->lower, 0) << entry.info.name;
    EXPECT_LT(entry.interval->upper, 1) << entry.info.name;
  }
}

// Each 95% interval must hold the population's value in 93% to 97% of samples. A sample is a merge
// of parts of the population, drawn with replacement, which is far quicker than adding its queries.
TEST(Ranking, IntervalsCoverThePopulation) {
  constexpr int kRankingTrials = 1000;
  const Ranking blank = *Ranking::Create({.k = {2}, .intervals = true});
  std::vector<RandomQuery> queries = RandomQueries(Spread::kOrdinary, 6000, 6, 12);
  Random random(7);
  for (RandomQuery& query : queries) {
    query.weight = query.scores.size() > 8 ? 3 : 1;
    // Wilson's interval is wider than it need be for the fractional hits of ties.
    for (double& score : query.scores) score += random.Uniform();
  }
  std::vector<Ranking> parts;
  for (size_t first = 0; first < queries.size(); first += 6)
    parts.push_back(WithQueries(blank, std::span(queries).subspan(first, 6)));
  const Report truth = WithQueries(blank, queries).Compute();
  std::map<std::string_view, int> covered;
  for (int trial = 0; trial < kRankingTrials; ++trial) {
    Ranking sample = blank;
    for (int part = 0; part < 40; ++part)
      ASSERT_TRUE(sample.Merge(parts[random.Below(parts.size())]).ok());
    for (const Report::Entry& entry : sample.Compute().metrics) {
      const double value = *truth.Get(entry.info.name);
      covered[entry.info.name] += entry.interval->lower <= value && value <= entry.interval->upper;
    }
  }
  EXPECT_EQ(covered.size(), 7U);
  for (const auto& [name, count] : covered) {
    std::cout << name << " covers " << 100.0 * count / kRankingTrials << "%\n";
    EXPECT_NEAR(100.0 * count / kRankingTrials, 95, 2) << name;
  }
}

}  // namespace
}  // namespace tallymark::test
