#include "tasks/paired/rates.h"

#include <algorithm>

#include "metrics/formulas.h"
#include "statistics/workspace.h"
#include "tallymark/text.h"

namespace tallymark::internal {
namespace {

// One model's rate, as a fraction.
class RateOfModel {
 public:
  RateOfModel(const JointConfusion& joint, RateFactors factors, JointConfusion::Bit model)
      : factors_(factors), model_(model) {
    for (size_t cell = 0; cell < JointConfusion::kCells; ++cell) {
      above = above + Above(cell) * Dyadic(joint.sums[cell]);
      below = below + Below(cell) * Dyadic(joint.sums[cell]);
    }
  }

  // The rate's derivative by the weight of a cell, times below^2.
  Dyadic Slope(size_t cell) const { return Above(cell) * below - Below(cell) * above; }

  Dyadic above, below;

 private:
  Dyadic Above(size_t cell) const {
    return Dyadic((cell & JointConfusion::kPositive) != 0 && (cell & model_) != 0 ? 1.0 : 0.0);
  }
  Dyadic Below(size_t cell) const {
    if ((cell & JointConfusion::kPositive) == 0)
      return Dyadic((cell & model_) != 0 ? factors_.fp : 0.0);
    return Dyadic((cell & model_) != 0 ? factors_.tp : factors_.fn);
  }

  RateFactors factors_;
  size_t model_;
};

double DifferenceOfRates(const RateOfModel& a, const RateOfModel& b) {
  return Quotient(b.above * a.below - a.above * b.below, a.below * b.below);
}

}  // namespace

void JointConfusion::Add(const Block& block) {
  const BlockRows& rows = block.workspace().rows();
  const double threshold = block.settings().threshold;
  const double* const of_b = rows.column(2);
  std::array<uint64_t, kCells> counts = {};
  for (size_t row = 0; row < rows.size; ++row) {
    const size_t cell = kPositive * static_cast<size_t>(rows.truths[row] != 0) +
                        kAPositive * static_cast<size_t>(rows.predictions[row] >= threshold) +
                        kBPositive * static_cast<size_t>(of_b[row] >= threshold);
    if (rows.weights == nullptr) {
      ++counts[cell];
    } else {
      sums[cell].Add(rows.weights[row]);
      sums[kCells + cell].Add(rows.weights[row] * rows.weights[row]);
    }
  }
  for (size_t sum = 0; sum < sums.size(); ++sum) sums[sum].AddScaled(counts[sum % kCells], 0);
}

bool JointConfusion::CouldHold(uint64_t rows) const {
  return std::ranges::all_of(sums, [&](const ExactSum& sum) {
    return sum.IsFinite() && sum.CouldBeSumOfMagnitudes(rows);
  });
}

statistics::Confusion JointConfusion::Margin(Side side, size_t first) const {
  statistics::Confusion margin;
  for (size_t cell = 0; cell < kCells; ++cell) {
    const bool called = (cell & (side == Side::kA ? kAPositive : kBPositive)) != 0;
    ExactSum& if_positive = called ? margin.tp : margin.fn;
    ExactSum& if_negative = called ? margin.fp : margin.tn;
    ((cell & kPositive) != 0 ? if_positive : if_negative).Merge(sums[first + cell]);
  }
  return margin;
}

MetricValue RateDifference(const JointConfusion& joint, RateFactors factors, const MetricValue& a,
                           const MetricValue& b) {
  if (!a.value && !b.value) return a;
  if (!a.value) return {std::nullopt, Cat(a.note, ", for model a")};
  if (!b.value) return {std::nullopt, Cat(b.note, ", for model b")};
  return {DifferenceOfRates({joint, factors, JointConfusion::kAPositive},
                            {joint, factors, JointConfusion::kBPositive})};
}

std::optional<Interval> RateDifferenceInterval(const JointConfusion& joint, RateFactors factors,
                                               const Settings& settings) {
  const RateOfModel a(joint, factors, JointConfusion::kAPositive);
  const RateOfModel b(joint, factors, JointConfusion::kBPositive);
  const Dyadic scale_a = a.below * a.below;
  const Dyadic scale_b = b.below * b.below;
  Dyadic scatter;
  Dyadic weight;
  Dyadic squares;
  for (size_t cell = 0; cell < JointConfusion::kCells; ++cell) {
    const Dyadic slope = b.Slope(cell) * scale_a - a.Slope(cell) * scale_b;
    const Dyadic of_cell(joint.sums[JointConfusion::kCells + cell]);
    scatter = scatter + slope * slope * of_cell;
    weight = weight + Dyadic(joint.sums[cell]);
    squares = squares + of_cell;
  }
  // As where the models agree on every row. The method would claim certainty.
  if (scatter.sign() <= 0) return std::nullopt;
  return IntervalOfDifference(DifferenceOfRates(a, b),
                              RootOfQuotient(scatter, scale_a * scale_a * scale_b * scale_b),
                              Quotient(weight * weight, squares), settings);
}

}  // namespace tallymark::internal
