#include "metrics/areas.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <type_traits>

#include "kernels/summation.h"
#include "kernels/terms.h"
#include "metrics/formulas.h"
#include "statistics/bin_run.h"

namespace tallymark::internal {
namespace {

// A weight in a type in which products of two, and sums of those, are exact.
absl::uint128 Factor(uint64_t weight) { return weight; }
Dyadic Factor(const FixedWeight& weight) { return Exactly(weight); }

Dyadic AsDyadic(absl::uint128 sum) { return Exactly(FixedWeight{sum, 0}); }
Dyadic AsDyadic(const Dyadic& sum) { return sum; }

// Both types give the same double for the same weight.
double Approximately(uint64_t weight) { return static_cast<double>(static_cast<int64_t>(weight)); }
double Approximately(const FixedWeight& weight) { return weight.Approximate(); }

template <class Weight>
Weight TotalAs(const BinRun& bins, bool positive) {
  if constexpr (std::is_same_v<Weight, FixedWeight>) {
    return bins.total(positive);
  } else {
    return absl::Uint128Low64(bins.total(positive).whole);
  }
}

// The sums behind the mean, over positive rows, of the precision at their score. A bin's positives
// do best tied, above its negatives. They do worst below them, in ever smaller steps: that is the
// integral of a concave function, which is no less than the mean of its two ends.
class PrecisionSums {
 public:
  // Takes the weights from this bin up, and those of the bin. A bin without positives adds nothing.
  template <class Weight>
  void Add(const Weight& tp, const Weight& fp, const BasicBin<Weight>& bin) {
    const Weight tp_above = tp - bin.weight[1];
    const Weight fp_above = fp - bin.weight[0];
    const double step = Approximately(bin.weight[1]);
    const double tied = Approximately(tp) / Approximately(tp + fp);
    const double first =
        fp == Weight() ? 1 : Approximately(tp_above) / Approximately(tp_above + fp);
    terms_[kLow][size_] = step * (first + tied) / 2;
    terms_[kEstimate][size_] = step * tied;
    terms_[kHigh][size_] = step * (Approximately(tp) / Approximately(tp + fp_above));
    terms_[kStep][size_] = step;
    size_ += bin.weight[1] == Weight() ? 0 : 1;
    if (size_ == kBlock) Flush();
  }

  Bracket Mean() {
    Flush();
    const Dyadic total(sums_[kStep]);
    return {Quotient(Dyadic(sums_[kLow]), total), Quotient(Dyadic(sums_[kEstimate]), total),
            Quotient(Dyadic(sums_[kHigh]), total)};
  }

 private:
  enum Sum { kLow, kEstimate, kHigh, kStep, kSums };
  static constexpr size_t kBlock = 512;

  // Terms are added up in blocks, because that is many times faster and just as exact.
  void Flush() {
    if (size_ == 0) return;
    for (size_t sum = 0; sum < kSums; ++sum) {
      double* const terms = terms_[sum].data();
      std::fill(terms + size_, terms + Padded(size_), 0);
      AddUp({Form::kValue, Measure(terms, size_)}, nullptr, size_, sums_[sum]);
    }
    size_ = 0;
  }

  alignas(64) std::array<std::array<double, kBlock>, kSums> terms_;
  size_t size_ = 0;
  std::array<ExactSum, kSums> sums_;
};

struct AreaBrackets {
  Bracket roc;  // only if there are negatives
  Bracket precision_recall;
};

// The ROC area is the share of positive-negative pairs that are in order. The pairs within a bin
// count half; they might all be in order, or all out of it. There must be positives.
template <class Weight>
AreaBrackets MeasureAreas(const BinRun& bins) {
  const Weight positives = TotalAs<Weight>(bins, true);
  const Weight negatives = TotalAs<Weight>(bins, false);
  decltype(Factor(positives)) ordered = {}, tied = {};
  PrecisionSums precisions;
  BinRun::Reader<Weight> reader(bins);
  for (Weight tp = positives, fp = negatives; tp != Weight();) {
    const BasicBin<Weight> bin = reader.Next();
    // With whole weights the work is cheaper than a mispredicted branch.
    if (std::is_integral_v<Weight> || bin.weight[1] != Weight()) {
      const auto positive = Factor(bin.weight[1]);
      ordered = ordered + positive * Factor(negatives - fp);
      tied = tied + positive * Factor(bin.weight[0]);
      precisions.Add(tp, fp, bin);
    }
    tp -= bin.weight[1];
    fp -= bin.weight[0];
  }
  if (negatives == Weight()) return {{}, precisions.Mean()};
  const Dyadic pairs = AsDyadic(Factor(positives) * Factor(negatives));
  const Dyadic least = AsDyadic(ordered);
  const Dyadic most = AsDyadic(ordered + tied);
  return {{Quotient(least, pairs), Quotient(least + most, pairs + pairs), Quotient(most, pairs)},
          precisions.Mean()};
}

Bounded Undefined(std::string_view why) {
  const MetricValue undefined = MetricValue::Undefined(why);
  return {undefined, undefined, undefined};
}

}  // namespace

Areas::Areas(const BudgetedHistogram& scores) {
  const std::shared_ptr<const BinRun> bins = scores.Sorted();
  const FixedWeight& negatives = bins->total(false);
  const FixedWeight& positives = bins->total(true);
  if (positives.IsZero()) {
    roc = precision_recall = Undefined(WhyOneSided(positives, negatives));
    return;
  }
  const AreaBrackets areas =
      bins->is_whole() ? MeasureAreas<uint64_t>(*bins) : MeasureAreas<FixedWeight>(*bins);
  // Rounding added at most r in all, which moves a share r/P of the positives
  // and r/N of the negatives. It moves a precision by at most r/TP, which is
  // below sqrt(r/P) for all but the first sqrt(r/P) of the positives.
  const double added = scores.AddedByRounding();
  const double moved = added / positives.Approximate();
  precision_recall = BoundedShare(areas.precision_recall, scores, moved + 2 * std::sqrt(moved));
  roc = negatives.IsZero()
            ? Undefined(WhyOneSided(positives, negatives))
            : BoundedShare(areas.roc, scores, moved + added / negatives.Approximate());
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
