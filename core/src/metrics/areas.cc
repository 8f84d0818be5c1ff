#include "metrics/areas.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/str_format.h"
#include "metrics/formulas.h"
#include "tallymark/internal/text.h"

namespace tallymark::internal {
namespace {

constexpr double kWideBounds = 0.005;
// More than the rounding in a bound, which is a few ulp of a number up to 1.
constexpr double kRoundingSlack = 0x1p-48;

struct Interval {
  double low, estimate, high;
};

Dyadic Exactly(const FixedWeight& weight) {
  Dyadic::Integer integer;
  for (const absl::uint128 half : {weight.whole, weight.fraction}) {
    integer = (integer << 64 | absl::Uint128High64(half)) << 64 | absl::Uint128Low64(half);
  }
  return {integer, -FixedWeight::kFractionBits};
}

// The share of positive-negative pairs that are in order. The pairs within a
// bin count half; they might all be in order, or all out of it.
Interval RocArea(const std::vector<Bin>& bins, const FixedWeight& positives) {
  Dyadic ordered;
  Dyadic tied;
  FixedWeight negatives;
  for (const auto& [key, weight] : bins) {
    if (!weight[1].IsZero()) {
      const Dyadic positive = Exactly(weight[1]);
      ordered = ordered + positive * Exactly(negatives);
      tied = tied + positive * Exactly(weight[0]);
    }
    negatives += weight[0];
  }
  const Dyadic pairs = Exactly(positives) * Exactly(negatives);
  return {Quotient(ordered, pairs), Quotient(ordered + ordered + tied, pairs + pairs),
          Quotient(ordered + tied, pairs)};
}

// The mean, over positive rows, of the precision at their score. A bin's
// positives do best tied, above its negatives. They do worst below them, in
// ever smaller steps: that is the integral of a concave function, which is no
// less than the mean of its two ends.
Interval PrecisionRecallArea(const std::vector<Bin>& bins, const FixedWeight& positives) {
  const auto precision = [](const FixedWeight& tp, const FixedWeight& fp) {
    return fp.IsZero() ? 1 : tp.Approximate() / (tp + fp).Approximate();
  };
  ExactSum low;
  ExactSum estimate;
  ExactSum high;
  ExactSum steps;
  FixedWeight tp;
  FixedWeight fp;
  for (auto bin = bins.rbegin(); bin != bins.rend() && tp < positives; ++bin) {
    const FixedWeight tp_after = tp + bin->weight[1];
    const FixedWeight fp_after = fp + bin->weight[0];
    const double step = bin->weight[1].Approximate();
    low.Add(step * (precision(tp, fp_after) + precision(tp_after, fp_after)) / 2);
    estimate.Add(step * precision(tp_after, fp_after));
    high.Add(step * precision(tp_after, fp));
    steps.Add(step);
    tp = tp_after;
    fp = fp_after;
  }
  const Dyadic total(steps);
  return {Quotient(Dyadic(low), total), Quotient(Dyadic(estimate), total),
          Quotient(Dyadic(high), total)};
}

// `weight_error` bounds what the rounding of tiny weights did to the area.
Bounded Present(Interval area, const BudgetedHistogram& scores, double weight_error) {
  if (scores.shift() == 0) area.low = area.high = area.estimate;
  if (scores.shift() > 0 || weight_error > 0) {
    area.low = std::max(0.0, area.low - weight_error - kRoundingSlack);
    area.high = std::min(1.0, area.high + weight_error + kRoundingSlack);
  }
  Bounded result = {{area.low}, {area.estimate}, {area.high}};
  if (scores.rounded_rows() > 0) {
    result.estimate.Remark(Cat("rounded up the weight of ", Counted(scores.rounded_rows(), "row"),
                               ", which is below 1.4e-23"));
  }
  if (scores.shift() > 0 && area.high - area.low > 2 * (kWideBounds + weight_error)) {
    result.estimate.Remark(
        absl::StrFormat("only certain to lie between %.4f and %.4f, since many scores share a bin; "
                        "more bins (--bins) narrow that",
                        std::floor(area.low * 1e4) / 1e4, std::ceil(area.high * 1e4) / 1e4));
  }
  return result;
}

Bounded Undefined(std::string_view why) {
  const MetricValue undefined = MetricValue::Undefined(why);
  return {undefined, undefined, undefined};
}

}  // namespace

Areas::Areas(const BudgetedHistogram& scores) {
  const std::vector<Bin> bins = scores.Bins();
  FixedWeight negatives;
  FixedWeight positives;
  for (const Bin& bin : bins) {
    negatives += bin.weight[0];
    positives += bin.weight[1];
  }
  if (positives.IsZero()) {
    roc = precision_recall = Undefined(bins.empty() ? kNoRows : "no row is positive");
    return;
  }
  // Rounding added at most r in all, which moves a share r/P of the positives
  // and r/N of the negatives. It moves a precision by at most r/TP, which is
  // below sqrt(r/P) for all but the first sqrt(r/P) of the positives.
  const double added = FixedWeight{0, scores.rounded_rows()}.Approximate();
  const double moved = added / positives.Approximate();
  precision_recall =
      Present(PrecisionRecallArea(bins, positives), scores, moved + 2 * std::sqrt(moved));
  roc = negatives.IsZero()
            ? Undefined("no row is negative")
            : Present(RocArea(bins, positives), scores, moved + added / negatives.Approximate());
}

}  // namespace tallymark::internal
