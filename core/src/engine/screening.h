#ifndef TALLYMARK_ENGINE_SCREENING_H_
#define TALLYMARK_ENGINE_SCREENING_H_

// Decides which rows get in, and hands them to the statistics in blocks.

#include <algorithm>

#include "exact/double_bits.h"
#include "tallymark/column.h"
#include "tallymark/internal/feature_set.h"
#include "tallymark/options.h"
#include "tallymark/rejection.h"

namespace tallymark::internal {

// The rules for one row. They look at bits, so the floating-point mode is moot.
inline bool IsGoodRow(const Settings& settings, double truth, double prediction, double weight) {
  // A label's bits are all those of 1 or none. Two comparisons would be
  // branches, which labels mispredict.
  const auto is_label = [](double x) { return std::min(MagnitudeBits(x), Bits(x) ^ Bits(1)) == 0; };
  if (!IsBetweenZeroAnd(kMaxWeight, weight)) return false;
  if (settings.task == Task::kRegression) return IsFinite(truth) && IsFinite(prediction);
  if (!is_label(truth)) return false;
  if (settings.score_kind == ScoreKind::kProbability) return IsBetweenZeroAnd(1, prediction);
  return settings.score_kind == ScoreKind::kLabel ? is_label(prediction) : !IsNan(prediction);
}

// For a row that is not good.
Rejection WhyBad(const Settings& settings, double truth, double prediction, double weight);

// Why a row with two predictions is not good, if it is not.
std::optional<Rejection> CheckPair(const Settings& settings, double truth, double a, double b,
                                   double weight);

// Of one length. The last two may be absent.
struct Columns {
  Column truths, predictions, weights, rivals;
};

// Adds the good rows to `set`, and counts the others.
Rejections Feed(const Settings& settings, const Columns& columns, FeatureSet& set);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_SCREENING_H_
