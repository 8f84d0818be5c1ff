// The commands that only read: curve, threshold and metrics.

#include <algorithm>

#include "cli/commands.h"
#include "tallymark/thresholds.h"

namespace tallymark::cli {

absl::Status RunCurve(Arguments arguments) {
  TALLYMARK_ASSIGN_OR_RETURN(tally, LoadTally(arguments.files.front()));
  return BlamingUsage(
      RenderCurvesTo(Print, tally, *arguments.kind, arguments.of_class, arguments.render));
}

absl::Status RunThreshold(Arguments arguments) {
  TALLYMARK_ASSIGN_OR_RETURN(chosen, BlamingUsage(ThresholdOptions::From(arguments.options)));
  TALLYMARK_ASSIGN_OR_RETURN(tally, LoadTally(arguments.files.front()));
  const auto at_threshold = [&](const AnyAccumulator& each) {
    return AtThreshold(each, chosen.rule, chosen.prevalence);
  };
  TALLYMARK_ASSIGN_OR_RETURN(result, BlamingUsage(tally.ReadLazily(at_threshold)));
  return RenderTo(Print, std::move(result), arguments.render);
}

absl::Status RunMetrics(Arguments arguments) {
  if (arguments.task) TALLYMARK_RETURN_IF_ERROR(BlamingUsage(FindTask(*arguments.task).status()));
  std::vector<const TaskInfo*> listed;
  for (const TaskInfo* task : Tasks()) {
    const std::string_view name = arguments.paired ? task->Predicts() : task->name;
    if (task->estimate != Estimate::kNone && (arguments.task != task->name || arguments.paired))
      continue;
    const bool is_paired = std::ranges::count(task->columns, "versus", &ColumnInfo::name) > 0;
    // Any other form of a task has that task's metrics, and is listed only by its own name.
    if (!is_paired && task->name != task->Predicts() && arguments.task != task->name) continue;
    if (arguments.task ? name == *arguments.task && (is_paired || !arguments.paired)
                       : is_paired == arguments.paired)
      listed.push_back(task);
  }
  return Print(RenderMetrics(listed, arguments.render.format));
}

}  // namespace tallymark::cli
