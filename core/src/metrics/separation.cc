#include "metrics/separation.h"

#include <algorithm>
#include <cmath>

#include "metrics/formulas.h"

namespace tallymark::internal {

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
