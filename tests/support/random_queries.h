#ifndef TALLYMARK_TESTS_SUPPORT_RANDOM_QUERIES_H_
#define TALLYMARK_TESTS_SUPPORT_RANDOM_QUERIES_H_

// Seeded queries, which are the same on every platform.

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "support/random_rows.h"
#include "tallymark/ranking.h"

namespace tallymark::test {

struct RandomQuery {
  std::vector<double> relevance, scores;
  double weight = 1;
};

inline std::vector<RandomQuery> RandomQueries(Spread spread, size_t count, uint64_t seed,
                                              size_t longest = 8) {
  Random random(seed);
  const int reach = spread == Spread::kExtreme ? 1020 : spread == Spread::kWide ? 40 : 2;
  std::vector<RandomQuery> queries(count);
  for (RandomQuery& query : queries) {
    if (spread != Spread::kOrdinary) query.weight = random.Magnitude(-reach, 2);
    const bool has_ties = random.Below(2) == 0;
    for (size_t items = random.Below(longest + 1); items > 0; --items) {
      double grade = random.Between(1, 3);
      if (spread != Spread::kOrdinary) grade = random.Magnitude(-reach, reach);
      query.relevance.push_back(random.Below(2) == 0 ? grade : random.Between(-1, 0));
      const double sign = random.Sign();
      query.scores.push_back(sign * (has_ties ? random.Between(0, 1) : random.Uniform()));
      if (random.Below(8) == 0) query.scores.back() = kNotRetrieved;
    }
    if (spread != Spread::kDirty || query.scores.empty() || random.Below(3) != 0) continue;
    const std::array places = {&query.relevance.back(), &query.scores.front(), &query.weight};
    const double odd = std::array<double, 4>{NAN, HUGE_VAL, 0, -1}[random.Below(4)];
    *places[random.Below(3)] = odd;
  }
  return queries;
}

// Adds them as one batch.
inline Ranking WithQueries(Ranking state, std::span<const RandomQuery> queries) {
  std::vector<double> relevance, scores, weights;
  std::vector<int64_t> offsets = {0};
  for (const RandomQuery& query : queries) {
    relevance.insert(relevance.end(), query.relevance.begin(), query.relevance.end());
    scores.insert(scores.end(), query.scores.begin(), query.scores.end());
    offsets.push_back(static_cast<int64_t>(scores.size()));
    weights.push_back(query.weight);
  }
  state.AddBatch(relevance, scores, offsets, weights);
  return state;
}

}  // namespace tallymark::test

#endif  // TALLYMARK_TESTS_SUPPORT_RANDOM_QUERIES_H_
