#include "engine/screening.h"

#include <algorithm>

#include "exact/default_float_mode.h"
#include "statistics/workspace.h"

namespace tallymark::internal {
namespace {

struct Copies {
  BlockColumn truths, predictions, weights, rivals;
};

const double* InPlace(const Column& column, size_t first) {
  return column.doubles() != nullptr ? column.doubles() + first : nullptr;
}

// A block of a column: in place if it is doubles that fill whole vectors.
const double* Load(const Column& column, size_t first, size_t rows, BlockColumn& copy) {
  if (!column.present()) return nullptr;
  if (column.doubles() != nullptr && rows == Padded(rows)) return column.doubles() + first;
  column.Read(first, rows, copy.data());
  std::fill(copy.data() + rows, copy.data() + Padded(rows), 0);
  return copy.data();
}

bool AllWeights(Condition condition, const BlockRows& rows) {
  return CountSelected({condition, rows.weights, rows.weights, rows.size, kMaxWeight}) == rows.size;
}

bool AllWeightsGood(Workspace& work) {
  const Range range = work.weight()->range;
  static_assert(0x1p49 <= kMaxWeight);
  return (!range.any_negative && !range.any_zero && range.high <= 49) ||
         AllWeights(Condition::kGoodWeight, work.rows());
}

// A quick test, in vectors. If it holds, so does IsGoodRow for every row, and no
// weight is 0.
bool AllGood(Workspace& work) {
  const BlockRows& rows = work.rows();
  if (rows.rivals != nullptr) return false;
  if (rows.weights != nullptr && !AllWeightsGood(work)) return false;
  // A distance is finite only if both of its ends are.
  if (work.settings().task == Task::kRegression) return work.distance().range.all_finite();
  const ScoreKind kind = work.settings().score_kind;
  const Condition good = kind == ScoreKind::kProbability ? Condition::kGoodProbability
                         : kind == ScoreKind::kLabel     ? Condition::kGoodLabels
                                                         : Condition::kGoodScore;
  return CountSelected({good, rows.truths, rows.predictions, rows.size}) == rows.size;
}

// Moves the good rows that have any weight to `copies`, where `rows` may be.
BlockRows Sift(const Settings& settings, const BlockRows& rows, Copies& copies,
               Rejections& rejected) {
  size_t kept = 0;
  for (size_t row = 0; row < rows.size; ++row) {
    const double weight = rows.weight(row);
    const double truth = rows.truths[row];
    const double prediction = rows.predictions[row];
    const double rival = rows.rivals != nullptr ? rows.rivals[row] : prediction;
    if (!IsGoodRow(settings, truth, prediction, weight) ||
        (rows.rivals != nullptr && !IsGoodRow(settings, truth, rival, weight))) {
      ++rejected[*CheckPair(settings, truth, prediction, rival, weight)];
    } else if (!IsZero(weight)) {
      copies.rivals[kept] = rival;
      copies.truths[kept] = truth;
      copies.predictions[kept] = prediction;
      copies.weights[kept++] = weight;
    }
  }
  for (size_t row = kept; row < Padded(kept); ++row) {
    copies.truths[row] = copies.predictions[row] = copies.weights[row] = copies.rivals[row] = 0;
  }
  return {copies.truths.data(),
          copies.predictions.data(),
          rows.weights != nullptr ? copies.weights.data() : nullptr,
          kept,
          {},
          rows.rivals != nullptr ? copies.rivals.data() : nullptr};
}

}  // namespace

Rejection WhyBad(const Settings& settings, double truth, double prediction, double weight) {
  if (IsNan(truth) || IsNan(prediction) || IsNan(weight)) return Rejection::kMissing;
  if (!IsFinite(truth) || (settings.task == Task::kRegression && !IsFinite(prediction)))
    return Rejection::kInfinite;
  if (!IsBetweenZeroAnd(kMaxWeight, weight)) return Rejection::kInvalidWeight;
  if (settings.score_kind == ScoreKind::kProbability && !IsBetweenZeroAnd(1, prediction))
    return Rejection::kInvalidProbability;
  return Rejection::kUnknownLabel;
}

std::optional<Rejection> CheckPair(const Settings& settings, double truth, double a, double b,
                                   double weight) {
  const double worse = IsNan(b) || IsGoodRow(settings, truth, a, weight) ? b : a;
  if (IsGoodRow(settings, truth, worse, weight)) return std::nullopt;
  return WhyBad(settings, truth, worse, weight);
}

Rejections Feed(const Settings& settings, const Columns& columns, FeatureSet& set) {
  const auto& [truths, predictions, weights, rivals] = columns;
  const DefaultFloatMode mode;
  Rejections rejected;
  Copies copies;
  Workspace work(settings);
  for (size_t first = 0; first < truths.size(); first += Block::kMaxRows) {
    const size_t size = std::min(Block::kMaxRows, truths.size() - first);
    BlockRows rows = {Load(truths, first, size, copies.truths),
                      Load(predictions, first, size, copies.predictions),
                      Load(weights, first, size, copies.weights),
                      size,
                      {},
                      Load(rivals, first, size, copies.rivals)};
    if (rows.weights != nullptr && rows.weights[0] == 1 && AllWeights(Condition::kUnitWeight, rows))
      rows.weights = nullptr;
    work.Reset(rows);
    const size_t next = first + size;
    work.Expect({InPlace(truths, next), InPlace(predictions, next), InPlace(weights, next)},
                std::min(Block::kMaxRows, truths.size() - next));
    if (!AllGood(work)) work.Reset(Sift(settings, rows, copies, rejected));
    if (work.rows().size > 0) set.Add(Block(work));
  }
  return rejected;
}

}  // namespace tallymark::internal
