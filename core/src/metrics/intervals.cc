#include "tallymark/extending/intervals.h"

#include <algorithm>
#include <cmath>

#include "metrics/areas.h"
#include "metrics/cuts.h"
#include "metrics/formulas.h"
#include "metrics/sampling.h"

namespace tallymark::intervals {
namespace {

using internal::Dyadic;
using internal::LossMoments;

// A variance takes two rows, or as much in unequal weights.
constexpr double kFewestRows = 2;

// Some rows' total weight, and that of its squares.
struct Mass {
  Dyadic weight, squares;

  // Kish's effective sample size; 0 without rows.
  double EffectiveRows() const {
    return squares.sign() > 0 ? Quotient(weight * weight, squares) : 0;
  }
};

// Its n is that for which p (1 - p) / n is the variance of the weighted rate.
// Kish's alone would be wrong where the hits weigh more than the misses, or less.
std::optional<Interval> WilsonInterval(const Mass& hits, const Mass& misses, double confidence) {
  const Mass all = {hits.weight + misses.weight, hits.squares + misses.squares};
  if (all.weight.sign() <= 0) return std::nullopt;
  const Dyadic spread =
      misses.weight * misses.weight * hits.squares + hits.weight * hits.weight * misses.squares;
  const double n = spread.sign() > 0
                       ? Quotient(hits.weight * misses.weight * all.weight * all.weight, spread)
                       : all.EffectiveRows();
  if (!(n > 0)) return std::nullopt;
  const double p = Quotient(hits.weight, all.weight);
  const double q = Quotient(misses.weight, all.weight);
  const double z = internal::NormalReach(confidence);
  const double reach = z * z / (2 * n) + z * std::sqrt(p * q / n + z * z / (4 * n * n));
  // The ends multiply to p^2 / (1 + z^2 / n), which spares the lower a cancellation.
  return Interval{p * p / (p + reach), q == 0 ? 1 : std::min(1.0, (p + reach) / (1 + z * z / n)),
                  std::sqrt(p * q / n), n};
}

Mass MassOf(unsigned cells, const statistics::Confusion& confusion,
            const statistics::Confusion& squares) {
  using statistics::Confusion;
  Mass mass;
  for (const auto& [cell, sum] : {std::pair(kTp, &Confusion::tp),
                                  {kFp, &Confusion::fp},
                                  {kFn, &Confusion::fn},
                                  {kTn, &Confusion::tn}}) {
    if ((cells & cell) != 0)
      mass = {mass.weight + Dyadic(confusion.*sum), mass.squares + Dyadic(squares.*sum)};
  }
  return mass;
}

}  // namespace

std::optional<Interval> OfMean(const LossMoments& moments, Shape shape, double confidence) {
  if (!moments.sums[LossMoments::kWL].IsFinite()) return std::nullopt;
  const Dyadic w(moments.sums[LossMoments::kW]);
  const Dyadic wl(moments.sums[LossMoments::kWL]);
  const Dyadic ww(moments.sums[LossMoments::kWW]);
  const Dyadic wwl(moments.sums[LossMoments::kWWL]);
  if (shape == Shape::kRate) return WilsonInterval({wl, wwl}, {w - wl, ww - wwl}, confidence);

  const double n = Mass{w, ww}.EffectiveRows();
  // W^2 sum w^2 (l - mean)^2. Over W^4 it is the variance of the mean, but for
  // Bessel's factor n / (n - 1) = W^2 / (W^2 - sum w^2).
  const Dyadic scatter =
      w * w * Dyadic(moments.sums[LossMoments::kWWLL]) - Dyadic(2.0) * w * wl * wwl + wl * wl * ww;
  // Where all losses are equal, the method would claim certainty.
  if (n < kFewestRows || w.sign() <= 0 || scatter.sign() <= 0) return std::nullopt;
  const double mean = Quotient(wl, w);
  const double error = RootOfQuotient(scatter, w * w * (w * w - ww));
  const double reach = internal::StudentReach(confidence, n - 1) * error;
  Interval interval = {mean - reach, mean + reach, error, n};
  if (shape == Shape::kSigned) return interval;
  if (shape == Shape::kRateDifference)
    return Interval{std::max(-1.0, interval.lower), std::min(1.0, interval.upper), error, n};
  interval.lower = std::max(0.0, interval.lower);
  if (shape == Shape::kShare) interval.upper = std::min(1.0, interval.upper);
  if (shape != Shape::kRoot) return interval;
  return Interval{std::sqrt(interval.lower), std::sqrt(interval.upper),
                  mean > 0 ? error / (2 * std::sqrt(mean)) : 0, n};
}

std::optional<Interval> OfCells(unsigned hits, unsigned misses,
                                const statistics::Confusion& confusion,
                                const statistics::SquaredConfusion& squares, double confidence) {
  return WilsonInterval(MassOf(hits, confusion, squares), MassOf(misses, confusion, squares),
                        confidence);
}

std::optional<Interval> WilsonOfF1::Compute(const statistics::Confusion& confusion,
                                            const statistics::SquaredConfusion& squares,
                                            Reading& reading) {
  const std::optional<Interval> j = Wilson<kTp, kFp | kFn>::Compute(confusion, squares, reading);
  if (!j) return std::nullopt;
  const auto f1 = [](double x) { return 2 * x / (1 + x); };
  const double rate =
      Quotient(Dyadic(confusion.tp), MassOf(kTp | kFp | kFn, confusion, squares).weight);
  return Interval{f1(j->lower), f1(j->upper), j->standard_error * 2 / ((1 + rate) * (1 + rate)),
                  j->effective_rows};
}

// A row's placement is the share of the other class that it is in order with.
// The area is the mean placement of either class, and its variance is the sum
// of those of the two means.
std::optional<Interval> DeLong::Compute(const statistics::ScoreHistogram& scores,
                                        const statistics::SquaredConfusion& squares,
                                        Reading& reading) {
  const auto& cuts = reading.Shared<internal::Cuts>(scores);
  const double area = reading.Shared<internal::Areas>(scores).roc.estimate.value.value();
  const double m =
      Mass{internal::Exactly(cuts.positives()), Dyadic(squares.tp) + Dyadic(squares.fn)}
          .EffectiveRows();
  const double n =
      Mass{internal::Exactly(cuts.negatives()), Dyadic(squares.fp) + Dyadic(squares.tn)}
          .EffectiveRows();
  if (std::min(m, n) < kFewestRows || scores.rounded_rows() > 0) return std::nullopt;

  double variance = 0;
  double tpr_above = 0;
  double fpr_above = 0;
  for (const internal::Cut& cut : cuts.falling) {
    const double tpr = cut.tp.Approximate() / cuts.positives().Approximate();
    const double fpr = cut.fp.Approximate() / cuts.negatives().Approximate();
    const double of_positive = 1 - (fpr + fpr_above) / 2 - area;
    const double of_negative = (tpr + tpr_above) / 2 - area;
    variance += (tpr - tpr_above) * of_positive * of_positive / (m - 1) +
                (fpr - fpr_above) * of_negative * of_negative / (n - 1);
    tpr_above = tpr;
    fpr_above = fpr;
  }
  // As for classes that do not overlap. The method would claim certainty.
  if (variance == 0) return std::nullopt;
  const double error = std::sqrt(variance);
  const double reach = internal::NormalReach(*reading.settings().confidence) * error;
  return Interval{std::max(0.0, area - reach), std::min(1.0, area + reach), error, m + n};
}

}  // namespace tallymark::intervals
