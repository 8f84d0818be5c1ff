#ifndef TALLYMARK_STATISTICS_CLASSIFIERS_H_
#define TALLYMARK_STATISTICS_CLASSIFIERS_H_

// What the statistics of binary and multiclass tasks share. Sums over a row's classes run in the
// order of their names, so each term is the same everywhere.

#include <cstddef>

#include "tallymark/extending/block.h"
#include "tallymark/options.h"

namespace tallymark::internal {

inline double ClassHit(const ClassOutcome& row) { return row.truth == row.prediction ? 1 : 0; }

inline double SquaredClassError(const ClassOutcome& row) {
  double sum = 0;
  for (size_t k = 0; k < row.scores.size(); ++k) {
    const double error = row.scores[k] - (k == row.true_index ? 1 : 0);
    sum += error * error;
  }
  return sum;
}

inline double TopKHit(const ClassOutcome& row, size_t top_k) {
  const double own = row.ranking[row.true_index];
  size_t ahead = 0;
  for (size_t k = 0; k < row.ranking.size(); ++k)
    ahead += row.ranking[k] > own || (row.ranking[k] == own && k < row.true_index) ? 1 : 0;
  return ahead < top_k ? 1 : 0;
}

// Whether a state's histograms have probability keys. A multiclass task turns
// its logits into probabilities.
inline bool HasProbabilityKeys(const Settings& settings) {
  return settings.score_kind == ScoreKind::kProbability ||
         (settings.score_kind == ScoreKind::kLogit && settings.task == Task::kMulticlass);
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_STATISTICS_CLASSIFIERS_H_
