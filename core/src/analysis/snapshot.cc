#include "analysis/snapshot.h"

#include <algorithm>

#include "kernels/score_key.h"
#include "statistics/classifiers.h"
#include "statistics/per_output.h"
#include "tallymark/extending/binary_statistics.h"
#include "tallymark/extending/multiclass_statistics.h"
#include "tallymark/extending/regression_statistics.h"
#include "tallymark/text.h"

namespace tallymark::internal {

absl::Status Snapshot::Lacks(std::string_view what, std::string_view metric) const {
  const Settings& s = settings();
  std::string why =
      Cat("make it again with ", metric, " among its metrics (`metrics` default,", metric, ")");
  const auto gives_it = [&](const MetricInfo& info) {
    return info.IsNamed(metric) || info.group == metric;
  };
  if (s.score_kind == ScoreKind::kLabel) why = "it was made from predicted labels, not scores";
  if (std::ranges::none_of((*FindTask(s.task_info->name))->metrics.infos, gives_it))
    why = Cat("the task ", s.task_info->name, " keeps none");
  return absl::FailedPreconditionError(Cat("the state has no ", what, ": ", why));
}

absl::StatusOr<const BudgetedHistogram*> Snapshot::Scores(std::string_view of_class) const {
  if (const std::vector<std::string>& labels = settings().outputs; !labels.empty()) {
    const auto* scores = Find<PerOutput<statistics::ScoreHistogram>>();
    if (scores == nullptr) return Lacks("histograms of scores", "roc_auc_macro");
    const auto name = std::ranges::find(labels, of_class);
    if (name != labels.end()) return &scores->each[static_cast<size_t>(name - labels.begin())];
    return absl::InvalidArgumentError(
        Cat("there is no label ", Quoted(of_class), "; there are ", Printable(Join(labels))));
  }
  if (settings().task != Task::kMulticlass) {
    if (!of_class.empty()) return absl::InvalidArgumentError("only a multiclass task has classes");
    if (const auto* scores = Find<statistics::ScoreHistogram>()) return scores;
    if (settings().task_info->estimate == Estimate::kAlone)
      return absl::FailedPreconditionError("this needs truths, but the state is an estimate");
    if (settings().task == Task::kBinary && settings().task_info->columns.size() > 2) {
      return absl::FailedPreconditionError(
          "this needs the state of one model, but that has two; make it without `versus`");
    }
    return Lacks("histogram of scores", "roc_auc");
  }
  const auto* scores = Find<statistics::ClassHistograms>();
  if (scores == nullptr) return Lacks("histograms of scores", "roc_auc_macro");
  const std::vector<std::string>& classes = settings().classes;
  const auto name = std::find(classes.begin(), classes.end(), of_class);
  if (name == classes.end()) {
    return absl::InvalidArgumentError(
        Cat("there is no class ", Quoted(of_class), "; there are ", Printable(Join(classes))));
  }
  return &scores->histograms[static_cast<size_t>(name - classes.begin())];
}

std::vector<Snapshot::NamedScores> Snapshot::AllScores() const {
  std::vector<NamedScores> all;
  if (const auto* scores = Find<statistics::ClassHistograms>()) {
    for (const std::string& name : settings().classes)
      all.push_back({"score:" + name, &scores->histograms[all.size()]});
  }
  const auto add_outputs = [&](std::string_view prefix, const OutputList<BudgetedHistogram>* kept) {
    for (size_t i = 0; kept != nullptr && i < kept->each.size(); ++i)
      all.push_back({Cat(prefix, settings().outputs[i]), &kept->each[i]});
  };
  add_outputs("score:", Find<PerOutput<statistics::ScoreHistogram>>());
  add_outputs("absolute_error:", Find<PerOutput<statistics::ErrorHistogram>>());
  const auto add = [&](std::string_view prefix, std::string_view model) {
    const AnyStatistic* found = state_.Find(Cat(prefix, statistics::ScoreHistogram::kId, model));
    if (found != nullptr) all.push_back({Cat("score", model), &found->histograms().front()});
  };
  for (const std::string_view model : {"", "_a", "_b"}) add("", model);
  if (all.empty()) add(kEstimatePrefix, "");
  return all;
}

double Snapshot::ThresholdOf(const Cut& cut) const {
  return LeastScore(cut.least_key, HasProbabilityKeys(settings()));
}

}  // namespace tallymark::internal
