#include "metrics/areas.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "metrics/formulas.h"

namespace tallymark::internal {
namespace {

// The share of positive-negative pairs that are in order. The pairs within a
// bin count half; they might all be in order, or all out of it.
Bracket RocArea(const std::vector<Bin>& bins, const FixedWeight& positives) {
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
Bracket PrecisionRecallArea(const std::vector<Bin>& bins, const FixedWeight& positives) {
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
    roc = precision_recall = Undefined(WhyOneSided(positives, negatives));
    return;
  }
  // Rounding added at most r in all, which moves a share r/P of the positives
  // and r/N of the negatives. It moves a precision by at most r/TP, which is
  // below sqrt(r/P) for all but the first sqrt(r/P) of the positives.
  const double added = scores.AddedByRounding();
  const double moved = added / positives.Approximate();
  precision_recall =
      BoundedShare(PrecisionRecallArea(bins, positives), scores, moved + 2 * std::sqrt(moved));
  roc = negatives.IsZero() ? Undefined(WhyOneSided(positives, negatives))
                           : BoundedShare(RocArea(bins, positives), scores,
                                          moved + added / negatives.Approximate());
}

Separation::Separation(const BudgetedHistogram& scores) {
  const Cuts cuts(scores);
  if (const std::string_view why = WhyOneSided(cuts.positives(), cuts.negatives()); !why.empty()) {
    low = estimate = high = MetricValue::Undefined(why);
    return;
  }
  const Dyadic positives = Exactly(cuts.positives());
  const Dyadic negatives = Exactly(cuts.negatives());
  const auto gap = [&](const FixedWeight& tp, const FixedWeight& fp) {
    return std::abs(
        Quotient(Exactly(tp) * negatives - Exactly(fp) * positives, positives * negatives));
  };
  double at_edges = 0;
  double within_bins = 0;
  for (size_t i = 1; i < cuts.falling.size(); ++i) {
    const Cut& above = cuts.falling[i - 1];
    const Cut& cut = cuts.falling[i];
    at_edges = std::max(at_edges, gap(cut.tp, cut.fp));
    if (scores.shift() > 0)
      within_bins = std::max({within_bins, gap(cut.tp, above.fp), gap(above.tp, cut.fp)});
  }
  const double added = scores.AddedByRounding();
  Bounded::operator=(BoundedShare(
      {at_edges, at_edges, std::max(at_edges, within_bins)}, scores,
      added / cuts.positives().Approximate() + added / cuts.negatives().Approximate()));
}

}  // namespace tallymark::internal
