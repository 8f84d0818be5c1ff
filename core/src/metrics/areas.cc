#include "metrics/areas.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <type_traits>

#include "kernels/summation.h"
#include "kernels/terms.h"
#include "metrics/formulas.h"
#include "statistics/bin_edges.h"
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
  // If every bin is tied, the bounds need no sums of their own.
  explicit PrecisionSums(bool all_tied) : all_tied_(all_tied) {}

  // Takes the weights from this bin up, and those of the bin. A bin without positives adds nothing.
  template <class Weight>
  void Add(const Weight& tp, const Weight& fp, const BasicBin<Weight>& bin, bool is_tied) {
    const Weight tp_above = tp - bin.weight[1];
    const Weight fp_above = fp - bin.weight[0];
    const double step = Approximately(bin.weight[1]);
    const double tied = Approximately(tp) / Approximately(tp + fp);
    terms_[kLow][size_] = terms_[kEstimate][size_] = terms_[kHigh][size_] = step * tied;
    if (!is_tied) {
      const double first =
          fp == Weight() ? 1 : Approximately(tp_above) / Approximately(tp_above + fp);
      terms_[kLow][size_] = step * (first + tied) / 2;
      terms_[kHigh][size_] = step * (Approximately(tp) / Approximately(tp + fp_above));
    }
    terms_[kStep][size_] = step;
    size_ += bin.weight[1] == Weight() ? 0 : 1;
    if (size_ == kBlock) Flush();
  }

  Bracket Mean() {
    Flush();
    if (all_tied_) sums_[kLow] = sums_[kHigh] = sums_[kEstimate];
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
      if (all_tied_ && (sum == kLow || sum == kHigh)) continue;
      double* const terms = terms_[sum].data();
      std::fill(terms + size_, terms + Padded(size_), 0);
      AddUp({Form::kValue, Measure(terms, size_)}, nullptr, size_, sums_[sum]);
    }
    size_ = 0;
  }

  alignas(64) std::array<std::array<double, kBlock>, kSums> terms_;
  size_t size_ = 0;
  std::array<ExactSum, kSums> sums_;
  bool all_tied_;
};

struct AreaBrackets {
  Bracket roc;  // only if there are negatives
  Bracket precision_recall;
  double gini = 0;
};

// The ROC area is the share of positive-negative pairs that are in order. The pairs within a bin
// count half; unless it has one key, they might all be in order, or all out of it. There must be
// positives.
template <class Weight>
AreaBrackets MeasureAreas(const BudgetedHistogram& scores, const BinRun& bins) {
  const bool is_exact = scores.IsExact();
  const bool is_fitted = scores.IsFitted();
  const Weight positives = TotalAs<Weight>(bins, true);
  const Weight negatives = TotalAs<Weight>(bins, false);
  decltype(Factor(positives)) ordered = {}, tied = {}, unknown = {};
  PrecisionSums precisions(is_exact);
  BinRun::Reader<Weight> reader(bins);
  for (Weight tp = positives, fp = negatives; tp != Weight();) {
    const BasicBin<Weight> bin = reader.Next();
    // With whole weights the work is cheaper than a mispredicted branch.
    if (std::is_integral_v<Weight> || bin.weight[1] != Weight()) {
      const auto positive = Factor(bin.weight[1]);
      ordered = ordered + positive * Factor(negatives - fp);
      const bool is_tied = is_exact || (is_fitted && BinEdges::HasOneKey(bin.key));
      if (is_tied) {
        tied = tied + positive * Factor(bin.weight[0]);
      } else {
        unknown = unknown + positive * Factor(bin.weight[0]);
      }
      precisions.Add(tp, fp, bin, is_tied);
    }
    tp -= bin.weight[1];
    fp -= bin.weight[0];
  }
  if (negatives == Weight()) return {{}, precisions.Mean()};
  const Dyadic pairs = AsDyadic(Factor(positives) * Factor(negatives));
  // These count halves of pairs.
  const Dyadic all = pairs + pairs;
  const Dyadic least = AsDyadic(ordered + ordered + tied);
  const Dyadic middle = least + AsDyadic(unknown);
  return {{Quotient(least, all), Quotient(middle, all), Quotient(middle + AsDyadic(unknown), all)},
          precisions.Mean(),
          Quotient(middle - pairs, pairs)};
}

// Rounding added at most r in all, which moves a share r/P of the positives and r/N of the
// negatives.
double ShareMoved(const BudgetedHistogram& scores, const Cuts& cuts) {
  const double added = scores.AddedByRounding();
  return added / cuts.positives().Approximate() + added / cuts.negatives().Approximate();
}

// A figure that is a multiple of a share is better rounded from its own exact value.
void SetEstimate(double estimate, Bounded& figure) {
  if (figure.low.value == figure.high.value) figure.low.value = figure.high.value = estimate;
  figure.estimate.value = estimate;
}

}  // namespace

Areas::Areas(const BudgetedHistogram& scores) {
  const std::shared_ptr<const BinRun> bins = scores.Sorted();
  const FixedWeight& negatives = bins->total(false);
  const FixedWeight& positives = bins->total(true);
  if (positives.IsZero()) {
    roc = gini = precision_recall = UndefinedWithBounds(WhyOneSided(positives, negatives));
    return;
  }
  const AreaBrackets areas = bins->is_whole() ? MeasureAreas<uint64_t>(scores, *bins)
                                              : MeasureAreas<FixedWeight>(scores, *bins);
  // Rounding added at most r in all, which moves a share r/P of the positives
  // and r/N of the negatives. It moves a precision by at most r/TP, which is
  // below sqrt(r/P) for all but the first sqrt(r/P) of the positives.
  const double added = scores.AddedByRounding();
  const double moved = added / positives.Approximate();
  precision_recall = BoundedShare(areas.precision_recall, scores, moved + 2 * std::sqrt(moved));
  if (negatives.IsZero()) {
    roc = gini = UndefinedWithBounds(WhyOneSided(positives, negatives));
    return;
  }
  const double error = moved + added / negatives.Approximate();
  roc = BoundedShare(areas.roc, scores, error);
  gini = BoundedShare(areas.roc, scores, error, 2, -1);
  SetEstimate(areas.gini, gini);
}

Separation::Separation(const BudgetedHistogram& scores, const Cuts& cuts) {
  if (const std::string_view why = WhyOneSided(cuts.positives(), cuts.negatives()); !why.empty()) {
    low = estimate = high = MetricValue::Undefined(why);
    return;
  }
  const Dyadic positives = Exactly(cuts.positives());
  const Dyadic negatives = Exactly(cuts.negatives());
  const double per_positive = 1 / cuts.positives().Approximate();
  const double per_negative = 1 / cuts.negatives().Approximate();
  // The widest gap at the points that `for_each` visits. Exact arithmetic is slow, so doubles first
  // rule out all but those that are nearly the widest.
  const auto widest = [&](auto for_each) {
    constexpr double kRoughness = 0x1p-45;
    const auto roughly = [&](const FixedWeight& tp, const FixedWeight& fp) {
      return std::abs(tp.Approximate() * per_positive - fp.Approximate() * per_negative);
    };
    double rough = 0;
    for_each([&](const auto& tp, const auto& fp) { rough = std::max(rough, roughly(tp, fp)); });
    double exact = 0;
    for_each([&](const FixedWeight& tp, const FixedWeight& fp) {
      if (roughly(tp, fp) < rough - kRoughness) return;
      const Dyadic gap = Exactly(tp) * negatives - Exactly(fp) * positives;
      exact = std::max(exact, std::abs(Quotient(gap, positives * negatives)));
    });
    return exact;
  };
  const double at_edges = widest([&](auto visit) {
    for (const Cut& cut : cuts.falling) visit(cut.tp, cut.fp);
  });
  const double within_bins = widest([&](auto visit) {
    for (auto cut = cuts.falling.begin() + 1; cut != cuts.falling.end(); ++cut) {
      if (cut->HasOneKey()) continue;
      visit(cut->tp, cut[-1].fp);
      visit(cut[-1].tp, cut->fp);
    }
  });
  Bounded::operator=(BoundedShare({at_edges, at_edges, std::max(at_edges, within_bins)}, scores,
                                  ShareMoved(scores, cuts)));
}

PartialArea::PartialArea(const BudgetedHistogram& scores, const Cuts& cuts, double max_fpr) {
  if (const std::string_view why = WhyOneSided(cuts.positives(), cuts.negatives()); !why.empty()) {
    Bounded::operator=(UndefinedWithBounds(why));
    return;
  }
  const Dyadic rate(max_fpr);
  const Dyadic limit = rate * Exactly(cuts.negatives());
  const auto last =
      std::partition_point(cuts.falling.begin(), cuts.falling.end(),
                           [&](const Cut& cut) { return (Exactly(cut.fp) - limit).sign() < 0; });
  // Both count halves of pairs. The second is how far the bins' rows could move the first.
  Dyadic area, doubt;
  for (auto cut = cuts.falling.begin() + 1; cut < last; ++cut) {
    if (cut->fp == cut[-1].fp) continue;
    const Dyadic width = Exactly(cut->fp - cut[-1].fp);
    area = area + width * Exactly(cut->tp + cut[-1].tp);
    if (!cut->HasOneKey()) doubt = doubt + width * Exactly(cut->tp - cut[-1].tp);
  }
  // The limit takes a part of the last bin's negatives. All is scaled by those, to stay exact.
  const Dyadic two(2.0);
  const Dyadic scale = Exactly(last->fp - last[-1].fp);
  const Dyadic part = limit - Exactly(last[-1].fp);
  const Dyadic rise = part * Exactly(last->tp - last[-1].tp);
  area = scale * (area + two * part * Exactly(last[-1].tp));
  doubt = scale * doubt;
  const Dyadic tied = rise * part;

  const Dyadic pairs = scale * Exactly(cuts.positives()) * Exactly(cuts.negatives());
  const Dyadic chance = rate * rate * pairs;
  const Dyadic span = two * rate * pairs - chance;
  const auto standardized = [&](const Dyadic& halves) {
    return Quotient(span + halves - chance, two * span);
  };
  const bool is_tied = last->HasOneKey();
  Bounded::operator=(BoundedShare(
      {standardized(area - doubt + (is_tied ? tied : Dyadic())), standardized(area + tied),
       standardized(area + doubt + (is_tied ? tied : two * scale * rise))},
      scores, 2 * ShareMoved(scores, cuts) / max_fpr));
}

TopShare::TopShare(const BudgetedHistogram& scores, const Cuts& cuts, double share) {
  if (cuts.positives().IsZero()) {
    gain = lift = UndefinedWithBounds(WhyOneSided(cuts.positives(), cuts.negatives()));
    return;
  }
  const Dyadic limit = Dyadic(share) * Exactly(cuts.positives() + cuts.negatives());
  const auto last = std::partition_point(
      cuts.falling.begin(), cuts.falling.end(),
      [&](const Cut& cut) { return (Exactly(cut.tp + cut.fp) - limit).sign() < 0; });
  const Dyadic above = Exactly(last[-1].tp);
  const Dyadic part = limit - Exactly(last[-1].tp + last[-1].fp);
  const Dyadic positives = Exactly(last->tp - last[-1].tp);
  const Dyadic negatives = Exactly(last->fp - last[-1].fp);
  const Dyadic all = Exactly(cuts.positives());

  const Dyadic in_bin = positives + negatives;
  const Dyadic found = above * in_bin + positives * part;
  const double estimate = Quotient(found, in_bin * all);
  Bracket bracket = {estimate, estimate, estimate};
  if (!last->HasOneKey()) {
    bracket.low = Quotient((part - negatives).sign() > 0 ? above + part - negatives : above, all);
    bracket.high = Quotient(above + ((part - positives).sign() > 0 ? positives : part), all);
  }
  const double error = 3 * scores.AddedByRounding() / cuts.positives().Approximate();
  gain = BoundedShare(bracket, scores, error);
  lift = BoundedShare(bracket, scores, error, 1 / share);
  SetEstimate(Quotient(found, in_bin * all * Dyadic(share)), lift);
}

}  // namespace tallymark::internal
