#include "metrics/quantile_interval.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "exact/double_bits.h"
#include "kernels/score_key.h"
#include "metrics/ranges.h"

namespace tallymark::internal {

QuantileInterval::QuantileInterval(const BudgetedHistogram& errors, double level, double quantile)
    : errors_(&errors), level_(level), quantile_(quantile) {}

// The part's bins may be finer, so they are compared as the whole would have them.
double QuantileInterval::ShareIn(const BudgetedHistogram& part) const {
  const uint64_t last = Bits(quantile_) >> errors_->shift();
  FixedWeight within, all;
  for (const Bin& bin : part.Bins()) {
    all += bin.weight[0];
    if ((bin.key << part.shift()) >> errors_->shift() <= last) within += bin.weight[0];
  }
  return within.Approximate() / all.Approximate();
}

std::pair<double, double> QuantileInterval::Ends(double reach) const {
  const std::vector<Bin> bins = errors_->Bins();
  FixedWeight all;
  for (const Bin& bin : bins) all += bin.weight[0];
  const auto least_key_at = [&](double share) {
    FixedWeight so_far;
    for (const Bin& bin : bins) {
      so_far += bin.weight[0];
      if (so_far.Approximate() >= share * all.Approximate()) return bin.key << errors_->shift();
    }
    return Bits(quantile_);
  };
  const auto [low, high] = MetricRange{0, 1}.Around(level_, reach);
  const uint64_t rest_of_bin = (uint64_t{1} << errors_->shift()) - 1;
  return {std::min(quantile_, MagnitudeOfBits(least_key_at(low))),
          std::max(quantile_, MagnitudeOfBits(least_key_at(high) | rest_of_bin))};
}

}  // namespace tallymark::internal
