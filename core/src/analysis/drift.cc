#include "analysis/drift.h"

#include <algorithm>
#include <cmath>

#include "metrics/formulas.h"
#include "metrics/separation.h"

namespace tallymark::internal {
namespace {

constexpr int kGroups = 10;

// What PSI takes for the share of a group without rows, by convention.
constexpr double kShareOfEmpty = 1e-4;

// The rows of a are the histogram's negatives, and those of b its positives. A
// group ends with the bin in which a reaches its next decile; the last takes the rest.
// A bin that holds a tenth of a is a group of its own: else rows could leave it for
// lower scores unseen.
MetricValue Psi(const BudgetedHistogram& both, const Cuts& cuts) {
  MetricValue psi = {0.0};
  bool any_empty = false;
  const auto share = [&](const FixedWeight& part, const FixedWeight& whole) {
    any_empty |= part.IsZero();
    return part.IsZero() ? kShareOfEmpty : Quotient(Exactly(part), Exactly(whole));
  };
  FixedWeight in_a, in_b, a_so_far;
  const auto end_group = [&] {
    if ((in_a + in_b).IsZero()) return;
    const double a = share(std::exchange(in_a, {}), cuts.negatives());
    const double b = share(std::exchange(in_b, {}), cuts.positives());
    *psi.value += (b - a) * std::log(b / a);
  };
  int decile = 1;
  const auto reached = [&] {
    return decile < kGroups && (Dyadic(double{kGroups}) * Exactly(a_so_far) -
                                Dyadic(static_cast<double>(decile)) * Exactly(cuts.negatives()))
                                       .sign() >= 0;
  };
  bool any_heavy = false;
  for (const Bin& bin : both.Bins()) {
    if ((Dyadic(double{kGroups}) * Exactly(bin.weight[0]) - Exactly(cuts.negatives())).sign() >=
        0) {
      any_heavy = true;
      end_group();
    }
    in_a += bin.weight[0];
    in_b += bin.weight[1];
    a_so_far += bin.weight[0];
    if (reached()) end_group();
    while (reached()) ++decile;
  }
  end_group();
  if (any_empty)
    psi.Remark("a range that only one state has rows in counts as 0.0001 of the other");
  if (any_heavy && both.shift() > 0)
    psi.Remark(
        "may be too low, since a tenth of the rows share a bin; more bins (--bins) mend that");
  return psi;
}

}  // namespace

Comparison::Drift DriftBetween(std::string of, const BudgetedHistogram& a,
                               const BudgetedHistogram& b) {
  const BudgetedHistogram both = BudgetedHistogram::SideBySide(a, b);
  const Cuts cuts(both);
  if (cuts.negatives().IsZero() || cuts.positives().IsZero()) {
    const MetricValue undefined = MetricValue::Undefined("one of the states has no rows");
    return {std::move(of), undefined, undefined, undefined, undefined};
  }
  const Separation ks(both);
  return {std::move(of), Psi(both, cuts), ks.estimate, ks.low, ks.high};
}

}  // namespace tallymark::internal
