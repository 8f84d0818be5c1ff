#include "tasks/paired/metrics.h"

#include <algorithm>
#include <cmath>

#include "metrics/formulas.h"
#include "metrics/sampling.h"
#include "statistics/workspace.h"

namespace tallymark::internal {
namespace {

// The weight of the rows whose difference has this sign.
Dyadic Part(const LossTotal& hits, double sign) {
  return Dyadic(0.5) * (Dyadic(hits.sum.magnitude) + Dyadic(sign) * Dyadic(hits.sum.total));
}

}  // namespace

void PairedLosses(LossFunction loss, Side side, const Block& block, std::span<double> losses) {
  BlockRows rows = block.workspace().rows();
  rows.predictions = rows.column(2);
  Workspace of_model_b(block.settings());
  of_model_b.Reset(rows);
  BlockColumn of_b;
  loss(block, losses);
  loss(Block(of_model_b), {of_b.data(), losses.size()});
  for (size_t row = 0; row < losses.size(); ++row) {
    if (side == Side::kDifference) {
      losses[row] = of_b[row] - losses[row];
    } else if (std::isnan(of_b[row]) || (side == Side::kB && !std::isnan(losses[row]))) {
      losses[row] = of_b[row];
    }
  }
}

Interval IntervalOfDifference(double difference, double standard_error, double effective_rows,
                              const Settings& settings) {
  const double reach = NormalReach(*settings.confidence) * standard_error;
  return {std::max(-1.0, difference - reach), std::min(1.0, difference + reach), standard_error,
          effective_rows};
}

MetricValue OnlyARight::Compute(const statistics::LossSum<HitDifference>& hits) {
  return {Part(hits, -1).Rounded()};
}

MetricValue OnlyBRight::Compute(const statistics::LossSum<HitDifference>& hits) {
  return {Part(hits, 1).Rounded()};
}

// The exact test, on the effective number of rows on which the models disagree.
MetricValue McNemar::Compute(const statistics::LossSum<HitDifference>& hits,
                             const statistics::LossSpread<HitDifference>& spread) {
  const Dyadic disagreed(hits.sum.magnitude);
  const Dyadic squares(spread.sums[LossMoments::kWWLL]);
  if (disagreed.sign() <= 0) return MetricValue::Undefined("the models agree on every row");
  if (squares.sign() <= 0) return MetricValue::Undefined("the weights are too small to square");
  const Dyadic fewer = Part(hits, hits.sum.total.IsNegative() ? 1 : -1);
  return {SignTest(Quotient(fewer * disagreed, squares), Quotient(disagreed * disagreed, squares))};
}

}  // namespace tallymark::internal
