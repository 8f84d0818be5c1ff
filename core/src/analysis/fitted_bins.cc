#include "tallymark/fitted_bins.h"

#include <memory>

#include "analysis/snapshot.h"
#include "engine/settings.h"
#include "statistics/bin_edges.h"
#include "statistics/classifiers.h"
#include "tallymark/internal/status.h"

namespace tallymark {

absl::StatusOr<std::vector<double>> FitBins(AccumulatorView reference, uint32_t bins) {
  const internal::Snapshot snapshot(reference);
  const Settings& settings = snapshot.settings();
  if (settings.task != Task::kBinary) {
    return absl::FailedPreconditionError(
        internal::Cat("bins are fitted to a binary state, but the reference's task is ",
                      settings.task_info->name));
  }
  if (settings.edges != nullptr) return settings.edges->Scores();
  std::shared_ptr<const internal::BinRun> run;
  for (const auto& [name, scores] : snapshot.AllScores()) {
    if (!scores->IsExact()) {
      return absl::FailedPreconditionError(
          "the reference no longer knows its scores, since they share bins; make it again with "
          "`bins` exact");
    }
    run = run == nullptr
              ? scores->Sorted()
              : std::make_shared<internal::BinRun>(internal::BinRun::Sum(*run, *scores->Sorted()));
  }
  if (run == nullptr) return snapshot.Lacks("histogram of scores", "roc_auc");
  if (run->size() == 0) return absl::FailedPreconditionError("the reference has no rows");
  return internal::BinEdges(*run, internal::HasProbabilityKeys(settings), bins).Scores();
}

absl::Status SetBinsFrom(AccumulatorView reference, NamedOptions& options) {
  using internal::kBinsOption;
  using internal::kScoreKindOption;
  TALLYMARK_ASSIGN_OR_RETURN(bins, kBinsOption.Read(ValueOf(kBinsOption, options)));
  TALLYMARK_ASSIGN_OR_RETURN(kind, kScoreKindOption.Read(ValueOf(kScoreKindOption, options)));
  // Making the state refuses exact bins that are also fitted.
  TALLYMARK_ASSIGN_OR_RETURN(
      edges,
      FitBins(reference, bins.Is<double>() ? static_cast<uint32_t>(bins.number()) : kDefaultBins));
  const std::string_view theirs = Name(reference.state().settings().score_kind);
  const std::string_view ours =
      kind.has_value() ? std::string_view(kind.text()) : Name(ScoreKind::kProbability);
  if (ours != theirs) {
    return absl::FailedPreconditionError(
        internal::Cat("`score_kind` is ", ours, ", but that of the reference is ", theirs));
  }
  options.insert_or_assign(std::string(internal::kBinsFromOption.name), std::move(edges));
  return absl::OkStatus();
}

}  // namespace tallymark
