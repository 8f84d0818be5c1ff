#include "tallymark/comparison.h"

#include <algorithm>
#include <cmath>

#include "analysis/snapshot.h"
#include "engine/settings.h"
#include "metrics/areas.h"
#include "metrics/formulas.h"
#include "tallymark/extending/regression_statistics.h"
#include "tallymark/internal/status.h"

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
      any_heavy |= both.LeastKey(bin.key) != both.LastKey(bin.key);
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
  if (any_heavy)
    psi.Remark("may be too low, since a tenth of the rows share a bin; `bins` exact mends that");
  return psi;
}

// For two histograms whose keys mean the same.
Comparison::Drift DriftBetween(std::string of, const BudgetedHistogram& a,
                               const BudgetedHistogram& b) {
  const std::optional<BudgetedHistogram> sides = BudgetedHistogram::SideBySide(a, b);
  if (!sides) {
    const MetricValue undefined = MetricValue::Undefined(
        "the states' bins do not line up; give both the same `bins_from`, or one `bins` exact");
    return {std::move(of), undefined, undefined, undefined, undefined};
  }
  const BudgetedHistogram& both = *sides;
  const Cuts cuts(both);
  if (cuts.negatives().IsZero() || cuts.positives().IsZero()) {
    const MetricValue undefined = MetricValue::Undefined("one of the states has no rows");
    return {std::move(of), undefined, undefined, undefined, undefined};
  }
  const Separation ks(both, cuts);
  return {std::move(of), Psi(both, cuts), ks.estimate, ks.low, ks.high};
}

}  // namespace
}  // namespace tallymark::internal

namespace tallymark {
namespace {

using internal::Cat;
using internal::Snapshot;

// Newcombe's way, which keeps the skew of each interval: an end is as far off as
// the two ends that pull that way, added in quadrature.
Interval IntervalOfDifference(const MetricValue& a, const MetricValue& b) {
  const double difference = *b.value - *a.value;
  return {difference - std::hypot(*b.value - b.interval->lower, a.interval->upper - *a.value),
          difference + std::hypot(b.interval->upper - *b.value, *a.value - a.interval->lower),
          std::hypot(a.interval->standard_error, b.interval->standard_error),
          a.interval->effective_rows + b.interval->effective_rows};
}

MetricValue Difference(const MetricValue& a, const MetricValue& b, bool with_interval) {
  MetricValue difference;
  if (a.value && b.value && !std::isnan(*b.value - *a.value)) {
    difference.value = *b.value - *a.value;
    difference.wide_bounds = internal::WideBoundsOfDifference(a, b);
    if (with_interval && a.interval && b.interval) difference.interval = IntervalOfDifference(a, b);
  }
  if (with_interval && !a.interval_method.empty()) difference.interval_method = "newcombe";
  if (difference.wide_bounds && internal::LeastDistance(*difference.wide_bounds) == 0)
    difference.Remark("the bins alone could cause this difference");
  if (!a.note.empty()) difference.Remark(Cat("in a, ", a.note));
  if (!b.note.empty()) difference.Remark(Cat("in b, ", b.note));
  return difference;
}

void AddDrift(const Snapshot& a, const Snapshot& b, Comparison& comparison) {
  const auto* errors_a = a.Find<statistics::ErrorHistogram>();
  const auto* errors_b = b.Find<statistics::ErrorHistogram>();
  if (errors_a != nullptr && errors_b != nullptr)
    comparison.drift.push_back(internal::DriftBetween("absolute_error", *errors_a, *errors_b));
  if (a.settings().score_kind != b.settings().score_kind) return;
  const std::vector<Snapshot::NamedScores> all_of_b = b.AllScores();
  for (const auto& [name, scores] : a.AllScores()) {
    const auto of_b = std::ranges::find(all_of_b, name, &Snapshot::NamedScores::name);
    if (of_b != all_of_b.end())
      comparison.drift.push_back(internal::DriftBetween(name, *scores, *of_b->histogram));
  }
}

Comparison::Change ChangeOf(const Report::Entry& a, const Report::Entry& b,
                            const Comparison& comparison) {
  return {a.info, a.value, b.value, Difference(a, b, comparison.confidence.has_value())};
}

void AddOutputs(const Report& a, const Report& b, Comparison& comparison) {
  for (const Report::Output& of_a : a.outputs) {
    const auto of_b = std::ranges::find(b.outputs, of_a.name, &Report::Output::name);
    if (of_b == b.outputs.end()) continue;
    for (const Report::Entry& figure : of_a.metrics) {
      for (const Report::Entry& other : of_b->metrics) {
        if (other.info.name != figure.info.name) continue;
        comparison.of_outputs.emplace_back(of_a.NameOf(figure),
                                           ChangeOf(figure, other, comparison));
      }
    }
  }
}

// What the user can do to get figures of drift. It is empty for a task that keeps no histogram.
std::string DriftAdvice(const TaskInfo& task) {
  for (const MetricInfo& info : task.metrics.infos) {
    if (info.name == "median_absolute_error")
      return Cat("drift needs ", info.name, " in both states");
    if (info.IsNamed("roc_auc") || info.name == "roc_auc_macro")
      return Cat("drift needs ", info.name, ", of one kind of score, in both states");
  }
  return "";
}

}  // namespace

void Comparison::ForEachChange(
    absl::FunctionRef<void(std::string_view, const Change&)> visit) const {
  for (const Change& change : changes) visit(change.info.name, change);
  for (const auto& [name, change] : of_outputs) visit(name, change);
}

absl::StatusOr<Comparison> Compare(AccumulatorView a_view, AccumulatorView b_view) {
  const Snapshot a(a_view);
  const Snapshot b(b_view);
  const TaskInfo& task = *a.settings().task_info;
  if (const TaskInfo& other = *b.settings().task_info; task.name != other.name)
    return internal::StatesDiffer("task", task.name, other.name);
  const Report report_a = a.state().Compute();
  const Report report_b = b.state().Compute();
  Comparison comparison = {report_a.rows, report_b.rows, {}, {}, {}, {}};
  if (report_a.confidence == report_b.confidence) comparison.confidence = report_a.confidence;

  std::vector<std::string_view> unshared;
  for (const Report::Entry& of_a : report_a.metrics) {
    if (const Report::Entry* of_b = report_b.Find(of_a.info.name)) {
      comparison.changes.push_back(ChangeOf(of_a, *of_b, comparison));
    } else {
      unshared.push_back(of_a.info.name);
    }
  }
  for (const Report::Entry& of_b : report_b.metrics) {
    if (report_a.Find(of_b.info.name) == nullptr) unshared.push_back(of_b.info.name);
  }
  if (comparison.changes.empty())
    return absl::FailedPreconditionError("the states have no metric in common");
  AddOutputs(report_a, report_b, comparison);
  AddDrift(a, b, comparison);

  std::vector<std::string>& notes = comparison.notes;
  notes = internal::Differences(a.settings(), b.settings());
  if (!unshared.empty()) notes.push_back(Cat("only one state has ", internal::Join(unshared)));
  if (!comparison.confidence && task.estimate != Estimate::kAlone)
    notes.emplace_back("intervals need `intervals`, at one confidence, in both states");
  if (std::string advice = DriftAdvice(**FindTask(task.name));
      comparison.drift.empty() && !advice.empty())
    notes.push_back(std::move(advice));
  return comparison;
}

}  // namespace tallymark
