#include "tallymark/thresholds.h"

#include <algorithm>
#include <cmath>

#include "analysis/threshold_search.h"
#include "engine/settings.h"
#include "metrics/formulas.h"
#include "tallymark/binary.h"
#include "tallymark/internal/status.h"

namespace tallymark {
namespace {

using internal::Cat;
using internal::Dyadic;
using statistics::Confusion;

constexpr MetricInfo kThresholdMetric = {"threshold",
                                         "a row is predicted positive from this score up"};
constexpr MetricInfo kCost = {"cost", "the mean cost of a row's mistake"};
constexpr MetricInfo kPrecisionThere = {"precision_at_prevalence",
                                        "precision, were the prevalence as given"};
constexpr MetricInfo kNpvThere = {"npv_at_prevalence", "npv, were the prevalence as given"};

absl::Status CheckShare(std::string_view name, double share) {
  if (share >= 0 && share <= 1) return absl::OkStatus();
  return absl::InvalidArgumentError(Cat(name, " must be from 0 to 1, but is ", share));
}

absl::Status CheckRule(const ThresholdRule& rule, const Settings& settings) {
  if (const auto* near = std::get_if<threshold::Near>(&rule)) {
    return Binary::Create({.score_kind = settings.score_kind, .threshold = near->threshold})
        .status();
  }
  if (const auto* limit = std::get_if<threshold::MinPrecision>(&rule))
    return CheckShare("the precision", limit->precision);
  if (const auto* limit = std::get_if<threshold::MaxFpr>(&rule))
    return CheckShare("the fpr", limit->fpr);
  if (const auto* costs = std::get_if<threshold::LeastCost>(&rule)) {
    for (const double cost : {costs->false_positive, costs->false_negative}) {
      if (!std::isfinite(cost) || cost < 0)
        return absl::InvalidArgumentError(
            Cat("a cost must be finite and not negative, but is ", cost));
    }
  }
  return absl::OkStatus();
}

MetricValue MeanCost(const threshold::LeastCost& costs, const Confusion& c) {
  return internal::Ratio(internal::Cost(costs, Dyadic(c.fp), Dyadic(c.fn)),
                         Dyadic(c.tp) + Dyadic(c.fp) + Dyadic(c.fn) + Dyadic(c.tn),
                         internal::kNoRows);
}

// Bayes' rule: each class is weighted anew, to the share that it would have.
void AddAtPrevalence(double prevalence, const Confusion& c, Report& report) {
  const Dyadic for_positive = Dyadic(prevalence) * (Dyadic(c.fp) + Dyadic(c.tn));
  const Dyadic for_negative = (Dyadic(1.0) - Dyadic(prevalence)) * (Dyadic(c.tp) + Dyadic(c.fn));
  const auto share = [](const Dyadic& right, const Dyadic& wrong) {
    return internal::Ratio(right, right + wrong, "a class, or this prediction, has no rows");
  };
  report.metrics.insert(
      report.metrics.begin(),
      {{share(for_positive * Dyadic(c.tp), for_negative * Dyadic(c.fp)), kPrecisionThere},
       {share(for_negative * Dyadic(c.tn), for_positive * Dyadic(c.fn)), kNpvThere}});
}

}  // namespace

absl::StatusOr<Report> AtThreshold(AccumulatorView accumulator, const ThresholdRule& rule,
                                   std::optional<double> prevalence) {
  const internal::Snapshot snapshot(accumulator);
  const Settings& settings = snapshot.settings();
  if (settings.task != Task::kBinary) {
    return absl::FailedPreconditionError(
        Cat("only a binary task has a threshold, and the state's is ", settings.task_info->name));
  }
  if (!std::holds_alternative<threshold::Own>(rule))
    TALLYMARK_RETURN_IF_ERROR(snapshot.Scores().status());
  TALLYMARK_RETURN_IF_ERROR(CheckRule(rule, settings));
  TALLYMARK_RETURN_IF_ERROR(CheckShare("the prevalence", prevalence.value_or(0)));

  // A state of predicted labels has just the metrics of the confusion matrix.
  const auto* fbeta = std::get_if<threshold::BestFBeta>(&rule);
  const double beta = fbeta != nullptr ? fbeta->beta.value_or(settings.beta) : settings.beta;
  TALLYMARK_ASSIGN_OR_RETURN(
      labels, internal::State::Create(Binary::info(),
                                      ByName(BinaryOptions{{"all"}, ScoreKind::kLabel, {}, beta})));
  TALLYMARK_ASSIGN_OR_RETURN(
      chosen, ChooseThreshold(snapshot, fbeta != nullptr ? threshold::BestFBeta{beta} : rule));
  *internal::Unboxed<Confusion>(labels.Find(Confusion::kId)) = chosen.confusion;

  Report report = labels.Compute();
  snapshot.state().CountIn(report);
  report.estimated_rows.reset();
  if (prevalence) AddAtPrevalence(*prevalence, chosen.confusion, report);
  if (const auto* costs = std::get_if<threshold::LeastCost>(&rule))
    report.metrics.insert(report.metrics.begin(), {MeanCost(*costs, chosen.confusion), kCost});
  if (!chosen.threshold.value) {
    for (Report::Entry& entry : report.metrics)
      entry = {MetricValue::Undefined("there is no such threshold"), entry.info};
  } else if (std::isinf(*chosen.threshold.value)) {
    chosen.threshold.Remark(*chosen.threshold.value > 0 ? "infinite: above every finite score"
                                                        : "infinite: below every score");
  }
  report.metrics.insert(report.metrics.begin(), {chosen.threshold, kThresholdMetric});
  return report;
}

}  // namespace tallymark
