#include "tallymark/comparison.h"

#include <algorithm>
#include <cmath>

#include "analysis/drift.h"
#include "analysis/snapshot.h"
#include "engine/settings.h"
#include "tallymark/extending/regression_statistics.h"
#include "tallymark/internal/status.h"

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
    if (with_interval && a.interval && b.interval) difference.interval = IntervalOfDifference(a, b);
  }
  if (with_interval && !a.interval_method.empty()) difference.interval_method = "newcombe";
  if (!a.note.empty()) difference.Remark(Cat("in a, ", a.note));
  if (!b.note.empty()) difference.Remark(Cat("in b, ", b.note));
  return difference;
}

void AddDrift(const Snapshot& a, const Snapshot& b, Comparison& comparison) {
  const auto* errors_a = a.Find<statistics::ErrorHistogram>();
  const auto* errors_b = b.Find<statistics::ErrorHistogram>();
  if (errors_a != nullptr && errors_b != nullptr)
    comparison.drift.push_back(DriftBetween("absolute_error", *errors_a, *errors_b));
  if (a.settings().score_kind != b.settings().score_kind) return;
  const bool multiclass = a.settings().task == Task::kMulticlass;
  for (const std::string& name : multiclass ? a.settings().classes : std::vector<std::string>(1)) {
    const auto scores_a = a.Scores(name);
    const auto scores_b = b.Scores(name);
    if (scores_a.ok() && scores_b.ok()) {
      comparison.drift.push_back(
          DriftBetween(multiclass ? "score:" + name : "score", **scores_a, **scores_b));
    }
  }
}

std::string_view DriftNeeds(Task task) {
  if (task == Task::kRegression) return "median_absolute_error in both states";
  return task == Task::kBinary ? "roc_auc, of one kind of score, in both states"
                               : "roc_auc_macro, of one kind of score, in both states";
}

}  // namespace

absl::StatusOr<Comparison> Compare(AccumulatorView a_view, AccumulatorView b_view) {
  const Snapshot a(a_view);
  const Snapshot b(b_view);
  const Task task = a.settings().task;
  if (task != b.settings().task)
    return internal::StatesDiffer("task", Name(task), Name(b.settings().task));
  const Report report_a = a.state().Compute();
  const Report report_b = b.state().Compute();
  Comparison comparison = {report_a.rows, report_b.rows, {}, {}, {}, {}};
  if (report_a.confidence == report_b.confidence) comparison.confidence = report_a.confidence;

  std::vector<std::string_view> unshared;
  for (const Report::Entry& of_a : report_a.metrics) {
    if (const Report::Entry* of_b = report_b.Find(of_a.info.name)) {
      comparison.changes.push_back({of_a.info, of_a.value, of_b->value,
                                    Difference(of_a, *of_b, comparison.confidence.has_value())});
    } else {
      unshared.push_back(of_a.info.name);
    }
  }
  for (const Report::Entry& of_b : report_b.metrics) {
    if (report_a.Find(of_b.info.name) == nullptr) unshared.push_back(of_b.info.name);
  }
  if (comparison.changes.empty())
    return absl::FailedPreconditionError("the states have no metric in common");
  AddDrift(a, b, comparison);

  std::vector<std::string>& notes = comparison.notes;
  notes = internal::Differences(a.settings(), b.settings());
  if (!unshared.empty()) notes.push_back(Cat("only one state has ", internal::Join(unshared)));
  if (!comparison.confidence)
    notes.emplace_back("intervals need --intervals, at one confidence, in both states");
  if (comparison.drift.empty() && !a.settings().paired)
    notes.push_back(Cat("drift needs ", DriftNeeds(task)));
  return comparison;
}

}  // namespace tallymark
