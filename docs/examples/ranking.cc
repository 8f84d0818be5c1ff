#include <tallymark/ranking.h>

#include <iostream>
#include <vector>

int main() {
  tallymark::Ranking search = *tallymark::Ranking::Create({.k = {5, 10}});

  // One query.
  search.Add(std::vector{0, 1}, std::vector{0.4, tallymark::kNotRetrieved});

  // Flat columns, whose ids may be integers or texts.
  const std::vector<int> ids = {7, 8, 7, 8}, relevance = {1, 0, 0, 2};
  const std::vector<double> scores = {0.9, 0.8, 0.7, 0.6};
  const absl::StatusOr<size_t> added = search.AddBatch(tallymark::QueryIds(ids), relevance, scores);

  std::cout << added.value() << " " << search.Compute().Get("mrr").value() << '\n';
}
