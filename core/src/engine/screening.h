#ifndef TALLYMARK_ENGINE_SCREENING_H_
#define TALLYMARK_ENGINE_SCREENING_H_

// Decides which rows get in, and hands them to the statistics in blocks.

#include <limits>
#include <optional>

#include "exact/double_bits.h"
#include "tallymark/column.h"
#include "tallymark/internal/feature_set.h"
#include "tallymark/options.h"
#include "tallymark/rejection.h"

namespace tallymark::internal {

// The rules for one row. They look at bits, so the floating-point mode is moot.
inline std::optional<Rejection> CheckRow(const Settings& settings, double truth, double prediction,
                                         double weight) {
  const auto is_label = [](double x) { return IsZero(x) || Bits(x) == Bits(1); };
  const bool regression = settings.task == Task::kRegression;
  if (IsNan(truth) || IsNan(prediction) || IsNan(weight)) return Rejection::kMissing;
  if (!IsFinite(truth) || (regression && !IsFinite(prediction))) return Rejection::kInfinite;
  if (!IsBetweenZeroAnd(kMaxWeight, weight)) return Rejection::kInvalidWeight;
  if (regression) return std::nullopt;
  if (settings.score_kind == ScoreKind::kProbability && !IsBetweenZeroAnd(1, prediction)) {
    return Rejection::kInvalidProbability;
  }
  if (!is_label(truth) || (settings.score_kind == ScoreKind::kLabel && !is_label(prediction))) {
    return Rejection::kUnknownLabel;
  }
  return std::nullopt;
}

// Adds the good rows of columns of one length to `set`, and counts the others.
Rejections Feed(const Settings& settings, Column truths, Column predictions, Column weights,
                FeatureSet& set);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_SCREENING_H_
