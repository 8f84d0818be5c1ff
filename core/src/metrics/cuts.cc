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
constexpr double kWideBoundsOfDifference = 0.001;

constexpr std::string_view kScoresShareBins =
    "many scores share a bin; use `bins` exact or, for a binary task in bounded memory, "
    "`bins_from`";
constexpr std::string_view kUnlikeReference =
    "many scores fall between the same two edges; give `bins_from` a reference more like these "
    "scores, or use `bins` exact";

// More than the rounding in a bound, which is a few ulp of a number up to 1.
constexpr double kRoundingSlack = 0x1p-48;

void SetWideBounds(const Bounds& bounds, std::string_view why, MetricValue& estimate) {
  estimate.wide_bounds = bounds;
  RemarkOnWideBounds(absl::StrFormat("%.4f", std::floor(bounds.low * 1e4) / 1e4),
                     absl::StrFormat("%.4f", std::ceil(bounds.high * 1e4) / 1e4), why, estimate);
}

Bounds Less(const Bounds& b, const Bounds& a) { return {b.low - a.high, b.high - a.low}; }

}  // namespace

Bounded BoundedShare(Bracket share, const BudgetedHistogram& scores, double weight_error,
                     double scale, double offset) {
  // Fitted bins leave no doubt if those between the edges have no pair to put in order.
  const bool is_certain = scores.IsExact() || (scores.IsFitted() && share.low == share.high);
  if (is_certain) share.low = share.high = share.estimate;
  if (!is_certain || weight_error > 0) {
    share.low = std::max(0.0, share.low - weight_error - kRoundingSlack);
    share.high = std::min(1.0, share.high + weight_error + kRoundingSlack);
  }
  const Bounds bounds = {scale * share.low + offset, scale * share.high + offset};
  Bounded result = {{bounds.low}, {scale * share.estimate + offset}, {bounds.high}};
  RemarkOnRounding(scores, result.estimate);
  if (!is_certain && share.high - share.low > 2 * (kWideBounds + weight_error))
    SetWideBounds(bounds, scores.IsFitted() ? kUnlikeReference : kScoresShareBins, result.estimate);
  return result;
}

MetricValue DifferenceWithBounds(const Bounded& a, const Bounded& b) {
  MetricValue difference = {*b.estimate.value - *a.estimate.value};
  const Bounds bounds = Less({*b.low.value, *b.high.value}, {*a.low.value, *a.high.value});
  if (bounds.high - bounds.low > 2 * kWideBoundsOfDifference) {
    SetWideBounds(bounds,
                  "many scores share a bin; use `bins` exact, or `bins_from` a reference with "
                  "scores like those of both models",
                  difference);
  }
  return difference;
}

std::optional<Bounds> WideBoundsOfDifference(const MetricValue& a, const MetricValue& b) {
  if (!a.wide_bounds && !b.wide_bounds) return std::nullopt;
  return Less(b.wide_bounds.value_or(Bounds{*b.value, *b.value}),
              a.wide_bounds.value_or(Bounds{*a.value, *a.value}));
}

double LeastDistance(const Bounds& difference) {
  return std::max({0.0, difference.low, -difference.high});
}

MetricValue TestDifference(const MetricValue& difference, absl::FunctionRef<double(double)> test) {
  if (!difference.wide_bounds) return {test(std::abs(*difference.value)), difference.note};
  const double distance = LeastDistance(*difference.wide_bounds);
  if (distance > 0)
    return {test(distance), "tests only the bound of the difference that is nearer to 0"};
  return MetricValue::Undefined(
      "the bins alone could cause this difference; use `bins` exact or `bins_from`");
}

Bounded UndefinedWithBounds(std::string_view why) {
  const MetricValue undefined = MetricValue::Undefined(why);
  return {undefined, undefined, undefined};
}

void RemarkOnRounding(const BudgetedHistogram& histogram, MetricValue& estimate) {
  if (histogram.rounded_rows() == 0) return;
  estimate.Remark(Cat("rounded up the weight of ", Counted(histogram.rounded_rows(), "row"),
                      ", which is below 1.4e-23"));
}

void RemarkOnWideBounds(std::string_view low, std::string_view high, std::string_view why,
                        MetricValue& estimate) {
  estimate.Remark(Cat("only certain to lie between ", low, " and ", high, ", since ", why));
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
    falling.push_back({scores.LeastKey(bin.key), scores.LastKey(bin.key), tp, fp});
    tp -= Widened(bin.weight[1]);
    fp -= Widened(bin.weight[0]);
  });
  falling.push_back({kNoKey, kNoKey, {}, {}});
  std::reverse(falling.begin(), falling.end());
}

bool Cuts::ShareBins() const { return !std::ranges::all_of(falling, &Cut::HasOneKey); }

}  // namespace tallymark::internal
