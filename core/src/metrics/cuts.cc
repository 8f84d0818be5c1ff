#include "metrics/cuts.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "absl/strings/str_format.h"
#include "metrics/formulas.h"
#include "statistics/bin_run.h"
#include "tallymark/text.h"

namespace tallymark::internal {
namespace {

constexpr double kWideBounds = 0.005;

// More than the rounding in a bound, which is a few ulp of a number up to 1.
constexpr double kRoundingSlack = 0x1p-48;

}  // namespace

Bounded BoundedShare(Bracket share, const BudgetedHistogram& scores, double weight_error) {
  if (scores.shift() == 0) share.low = share.high = share.estimate;
  if (scores.shift() > 0 || weight_error > 0) {
    share.low = std::max(0.0, share.low - weight_error - kRoundingSlack);
    share.high = std::min(1.0, share.high + weight_error + kRoundingSlack);
  }
  Bounded result = {{share.low}, {share.estimate}, {share.high}};
  RemarkOnRounding(scores, result.estimate);
  if (scores.shift() > 0 && share.high - share.low > 2 * (kWideBounds + weight_error)) {
    RemarkOnWideBounds(absl::StrFormat("%.4f", std::floor(share.low * 1e4) / 1e4),
                       absl::StrFormat("%.4f", std::ceil(share.high * 1e4) / 1e4), "scores",
                       result.estimate);
  }
  return result;
}

void RemarkOnRounding(const BudgetedHistogram& histogram, MetricValue& estimate) {
  if (histogram.rounded_rows() == 0) return;
  estimate.Remark(Cat("rounded up the weight of ", Counted(histogram.rounded_rows(), "row"),
                      ", which is below 1.4e-23"));
}

void RemarkOnWideBounds(std::string_view low, std::string_view high, std::string_view of_what,
                        MetricValue& estimate) {
  estimate.Remark(Cat("only certain to lie between ", low, " and ", high, ", since many ", of_what,
                      " share a bin; a larger `bins` narrows that"));
}

std::string_view WhyOneSided(const FixedWeight& positives, const FixedWeight& negatives) {
  if (positives.IsZero()) return negatives.IsZero() ? kNoRows : "no row is positive";
  return negatives.IsZero() ? "no row is negative" : "";
}

Cuts::Cuts(const BudgetedHistogram& scores) {
  const std::shared_ptr<const BinRun> bins = scores.Sorted();
  falling.reserve(bins->size() + 1);
  FixedWeight tp = bins->total(true);
  FixedWeight fp = bins->total(false);
  bins->ForEach([&](const auto& bin) {
    falling.push_back({bin.key << scores.shift(), tp, fp});
    tp -= Widened(bin.weight[1]);
    fp -= Widened(bin.weight[0]);
  });
  falling.push_back({kNoKey, {}, {}});
  std::reverse(falling.begin(), falling.end());
}

}  // namespace tallymark::internal
