#ifndef TALLYMARK_ANALYSIS_SNAPSHOT_H_
#define TALLYMARK_ANALYSIS_SNAPSHOT_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "exact/default_float_mode.h"
#include "metrics/cuts.h"
#include "tallymark/accumulator.h"
#include "tallymark/internal/any_statistic.h"
#include "tallymark/internal/state.h"

namespace tallymark::internal {

// An accumulator's statistics, for reading in the default floating-point mode.
class Snapshot {
 public:
  explicit Snapshot(AccumulatorView accumulator) : state_(accumulator.state()) {}

  const State& state() const { return state_; }
  const Settings& settings() const { return state_.settings(); }

  // Null if it is not kept.
  template <Statistic S>
  const S* Find() const {
    return Unboxed<S>(state_.Find(S::kId));
  }

  // The failure for a statistic that `metric` would have kept.
  absl::Status Lacks(std::string_view what, std::string_view metric) const;

  // Of a binary task, or of one class.
  absl::StatusOr<const BudgetedHistogram*> Scores(std::string_view of_class = {}) const;

  struct NamedScores {
    std::string name;  // "score", a model's "score_a" or a class's "score:cat"
    const BudgetedHistogram* histogram;
  };
  // One histogram for each column of scores that is kept. Only the sum of a bin's two sides is to
  // be read, since an estimate's sides are not truths.
  std::vector<NamedScores> AllScores() const;

  // The least score that the cut predicts positive.
  double ThresholdOf(const Cut& cut) const;

 private:
  const DefaultFloatMode mode_;
  const State state_;  // a copy, which has no buffered rows
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_ANALYSIS_SNAPSHOT_H_
