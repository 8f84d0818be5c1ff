// Corrects some of a state's rows.

#include <algorithm>
#include <optional>
#include <span>

#include "engine/cluster_groups.h"
#include "engine/config.h"
#include "exact/default_float_mode.h"
#include "statistics/bin_run.h"
#include "statistics/per_output.h"
#include "statistics/score_pairs.h"
#include "tallymark/extending/regression_statistics.h"
#include "tallymark/internal/running_state.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

absl::Status NotHeld() {
  return absl::NotFoundError("the state lacks the rows that are to be replaced");
}

// The bins of a histogram as they are at this shift, as if they were keys.
BudgetedHistogram AsKeys(const BudgetedHistogram& histogram, int shift) {
  return histogram.With(0, histogram.rounded_rows(),
                        histogram.Sorted()->Coarsened(shift - histogram.shift()));
}

absl::Status SubtractAtShift(BudgetedHistogram& held, const BudgetedHistogram& taken) {
  const int shift = held.shift();
  if (taken.shift() > shift) return NotHeld();
  BudgetedHistogram left = AsKeys(held, shift);
  if (!left.Subtract(AsKeys(taken, shift)).ok()) return NotHeld();
  if (shift > 0 && 2 * left.Sorted()->size() <= left.budget()) {
    return absl::FailedPreconditionError(
        "the histogram has been coarsened, and would be left with too few bins; use more `bins`");
  }
  held = left.With(shift, left.rounded_rows(), left.Sorted()->Coarsened(0));
  return absl::OkStatus();
}

absl::Status SubtractEvenIfCoarse(AnyStatistic& held, AnyStatistic& removed) {
  // Other truths leave the pairs of scores as many as they were.
  if (const auto* pairs = Unboxed<statistics::ScorePairs>(&held); pairs && pairs->IsPastBudget())
    return absl::OkStatus();
  if (held.histograms().empty()) return held.Subtract(removed);
  for (size_t i = 0; BudgetedHistogram & histogram : held.mutable_histograms())
    TALLYMARK_RETURN_IF_ERROR(SubtractAtShift(histogram, removed.histograms()[i++]));
  return absl::OkStatus();
}

// The largest errors that a statistic holds: one, one for each output, or none.
std::span<const statistics::LargestError> MaximaIn(AnyStatistic& statistic) {
  using statistics::LargestError;
  if (const auto* one = Unboxed<LargestError>(&statistic)) return {one, 1};
  if (const auto* several = Unboxed<PerOutput<LargestError>>(&statistic)) return several->each;
  return {};
}

// `held` has the rows of `added` by now.
absl::Status TakeOut(AnyStatistic& held, AnyStatistic& removed, AnyStatistic& added) {
  if (const auto maxima = MaximaIn(held); !maxima.empty()) {
    for (size_t i = 0; i < maxima.size(); ++i) {
      if (MaximaIn(removed)[i].largest < maxima[i].largest ||
          MaximaIn(added)[i].largest == maxima[i].largest)
        continue;
      return absl::FailedPreconditionError(
          "the row with the largest error cannot be corrected, since max_error keeps no other");
    }
    return absl::OkStatus();
  }
  if (auto* groups = dynamic_cast<ClusterGroups*>(&held))
    return groups->TakeOut(static_cast<ClusterGroups&>(removed), SubtractEvenIfCoarse);
  return SubtractEvenIfCoarse(held, removed);
}

}  // namespace

absl::Status RunningState::Replace(State& state, const State& removed, const State& added) {
  TALLYMARK_RETURN_IF_ERROR(state.config_->Matches(*removed.config_));
  if (removed.rows_ > state.rows_ || removed.clipped_ > state.clipped_ ||
      removed.rejected_.ignored > state.rejected_.ignored ||
      removed.rejected_.estimated > state.rejected_.estimated ||
      !std::ranges::equal(removed.rejected_.counts, state.rejected_.counts, std::less_equal<>()))
    return NotHeld();
  TALLYMARK_RETURN_IF_ERROR(state.Merge(added));
  state.Compact();
  state.rows_ -= removed.rows_;
  state.rejected_ -= removed.rejected_;
  state.clipped_ -= removed.clipped_;
  if (removed.rows_ == 0) return absl::OkStatus();
  const SharedStatistics out = removed.StatisticsOfAllRows();
  const SharedStatistics in = added.StatisticsOfAllRows();
  const DefaultFloatMode mode;
  const Statistics& held = state.mutable_statistics();
  for (size_t i = 0; i < held.size(); ++i)
    TALLYMARK_RETURN_IF_ERROR(TakeOut(*held[i], *out.get()[i], *in.get()[i]));
  return state.clipped_ > state.rows_ || state.ImpossibleStatistic() ? NotHeld() : absl::OkStatus();
}

}  // namespace tallymark::internal
