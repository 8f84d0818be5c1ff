#ifndef TALLYMARK_STATISTICS_KEY_KIND_H_
#define TALLYMARK_STATISTICS_KEY_KIND_H_

#include "tallymark/options.h"

namespace tallymark::internal {

// Whether a state's histograms have probability keys. A multiclass task turns
// its logits into probabilities.
inline bool HasProbabilityKeys(const Settings& settings) {
  return settings.score_kind == ScoreKind::kProbability ||
         (settings.score_kind == ScoreKind::kLogit && settings.task == Task::kMulticlass);
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_STATISTICS_KEY_KIND_H_
