#include "analysis/threshold_search.h"

#include <algorithm>
#include <cmath>

#include "kernels/score_key.h"
#include "metrics/cuts.h"
#include "metrics/formulas.h"
#include "statistics/classifiers.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

ExactSum SumOf(const FixedWeight& weight) {
  ExactSum sum;
  int exponent = -FixedWeight::kFractionBits;
  for (const absl::uint128 half : {weight.fraction, weight.whole}) {
    sum.AddScaled(absl::Uint128Low64(half), exponent);
    sum.AddScaled(absl::Uint128High64(half), exponent + 64);
    exponent += 128;
  }
  return sum;
}

class Search {
 public:
  Search(const Snapshot& snapshot, const BudgetedHistogram& scores)
      : snapshot_(snapshot), scores_(scores), cuts_(scores) {}

  ChosenThreshold operator()(threshold::Own /*rule*/) const {
    return (*this)(threshold::Near{snapshot_.settings().threshold});
  }

  ChosenThreshold operator()(threshold::Near rule) const {
    const bool probability = HasProbabilityKeys(snapshot_.settings());
    const double asked = rule.threshold;
    if (probability && asked > 1) return At(cuts_.falling.front(), asked);
    const uint64_t key = probability ? ProbabilityKey(asked) : ScoreKey(asked);
    // The first bin that is not wholly at the threshold or above it.
    const auto below =
        std::find_if(cuts_.falling.begin() + 1, cuts_.falling.end(),
                     [&](const Cut& cut) { return snapshot_.ThresholdOf(cut) < asked; });
    if (below == cuts_.falling.end() || key < below->least_key || key > below->last_key)
      return At(below[-1], asked);

    const double lower = snapshot_.ThresholdOf(*below);
    const double upper = LeastScore(std::max(below->last_key, below->last_key + 1), probability);
    ChosenThreshold chosen = asked - lower <= upper - asked || std::isinf(upper)
                                 ? At(*below, lower)
                                 : At(below[-1], upper);
    chosen.threshold.Remark(Cat("the bin edge nearest to ", asked, ", since scores share bins"));
    return chosen;
  }

  ChosenThreshold operator()(threshold::BestFBeta rule) const {
    const Dyadic square = Dyadic(*rule.beta) * Dyadic(*rule.beta);
    return Best([&](const Dyadic& tp, const Dyadic& fp) {
      return Ratio(tp + square * tp, square * positives_ + tp + fp, {}).value;
    });
  }

  ChosenThreshold operator()(threshold::BestInformedness /*rule*/) const {
    return Best([&](const Dyadic& tp, const Dyadic& fp) {
      return Quotient(tp * negatives_ - fp * positives_, positives_ * negatives_);
    });
  }

  ChosenThreshold operator()(const threshold::LeastCost& rule) const {
    return Best([&](const Dyadic& tp, const Dyadic& fp) {
      return -Quotient(Cost(rule, fp, positives_ - tp), positives_ + negatives_);
    });
  }

  // Limits are held against rounded figures, so that 9 of 10 meets 0.9.
  ChosenThreshold operator()(threshold::MinPrecision rule) const {
    return Best(
        [&](const Dyadic& tp, const Dyadic& fp) {
          return RecallIf(Ratio(tp, tp + fp, {}).value >= rule.precision, tp);
        },
        Cat("no threshold gives a precision of ", rule.precision));
  }

  ChosenThreshold operator()(threshold::MaxFpr rule) const {
    return Best(
        [&](const Dyadic& tp, const Dyadic& fp) {
          return RecallIf(Quotient(fp, negatives_) <= rule.fpr, tp);
        },
        Cat("no threshold gives an fpr of ", rule.fpr));
  }

 private:
  std::optional<double> RecallIf(bool allowed, const Dyadic& tp) const {
    return allowed ? std::optional(Quotient(tp, positives_)) : std::nullopt;
  }

  // merit(tp, fp) is absent for a cut that the rule does not allow.
  template <class Merit>
  ChosenThreshold Best(Merit merit, std::string_view why_none = {}) const {
    if (const auto why = WhyOneSided(cuts_.positives(), cuts_.negatives()); !why.empty())
      return {MetricValue::Undefined(why)};

    const Cut* best = nullptr;
    std::optional<double> most;
    // No threshold is above an infinite score.
    for (const Cut& cut : std::span(cuts_.falling).subspan(MayHoldInfinity() ? 1 : 0)) {
      const std::optional<double> value = merit(Exactly(cut.tp), Exactly(cut.fp));
      if (value <= most) continue;
      most = value;
      best = &cut;
    }
    if (best == nullptr) return {MetricValue::Undefined(why_none)};
    ChosenThreshold chosen = At(*best, snapshot_.ThresholdOf(*best));
    if (cuts_.ShareBins()) chosen.threshold.Remark("the best bin edge, since scores share bins");
    return chosen;
  }

  bool MayHoldInfinity() const {
    return !HasProbabilityKeys(snapshot_.settings()) &&
           cuts_.falling[1].last_key >= ScoreKey(HUGE_VAL);
  }

  ChosenThreshold At(const Cut& cut, double threshold) const {
    ChosenThreshold chosen = {{threshold},
                              {SumOf(cut.tp), SumOf(cut.fp), SumOf(cuts_.positives() - cut.tp),
                               SumOf(cuts_.negatives() - cut.fp)}};
    RemarkOnRounding(scores_, chosen.threshold);
    return chosen;
  }

  const Snapshot& snapshot_;
  const BudgetedHistogram& scores_;
  const Cuts cuts_;
  const Dyadic positives_ = Exactly(cuts_.positives());
  const Dyadic negatives_ = Exactly(cuts_.negatives());
};

}  // namespace

Dyadic Cost(const threshold::LeastCost& costs, const Dyadic& fp, const Dyadic& fn) {
  return Dyadic(costs.false_positive) * fp + Dyadic(costs.false_negative) * fn;
}

absl::StatusOr<ChosenThreshold> ChooseThreshold(const Snapshot& snapshot,
                                                const ThresholdRule& rule) {
  const auto* own = snapshot.Find<statistics::Confusion>();
  const auto* near = std::get_if<threshold::Near>(&rule);
  if (own != nullptr && (near != nullptr ? near->threshold == snapshot.settings().threshold
                                         : std::holds_alternative<threshold::Own>(rule)))
    return ChosenThreshold{{snapshot.settings().threshold}, *own};
  TALLYMARK_ASSIGN_OR_RETURN(scores, snapshot.Scores());
  return std::visit(Search(snapshot, *scores), rule);
}

}  // namespace tallymark::internal
