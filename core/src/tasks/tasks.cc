// The list of tasks, and the ways to look one up.

#include <algorithm>
#include <array>
#include <set>

#include "engine/settings.h"
#include "tallymark/column.h"
#include "tallymark/errors.h"
#include "tallymark/task_info.h"

// A task's folder defines tasks::kName, and one line here adds it to the library.
#define TALLYMARK_TASKS(TASK) \
  TASK(kRegression)           \
  TASK(kBinary)               \
  TASK(kMulticlass)           \
  TASK(kRanking)              \
  TASK(kPairedRegression)     \
  TASK(kPairedBinary)         \
  TASK(kEstimatedBinary)      \
  TASK(kBinaryWithEstimate)   \
  TASK(kMultilabel)           \
  TASK(kQuantiles)            \
  TASK(kMultioutputRegression)

namespace tallymark {
namespace tasks {

#define TALLYMARK_DECLARE(name) extern const TaskInfo name;
TALLYMARK_TASKS(TALLYMARK_DECLARE)

}  // namespace tasks

using text::Cat;

namespace {

// The length of an option that is a list. Unlike Settings::Get, it copies nothing.
size_t EntriesOf(const OptionInfo* option, const Settings& settings) {
  if (option == nullptr) return 0;
  if (const auto* field = std::get_if<std::vector<std::string> Settings::*>(&option->field))
    return (settings.**field).size();
  const auto length = [](const OptionValue& value) {
    return value.list().size() + value.numbers().size();
  };
  const auto given = settings.others.find(option->name);
  return given != settings.others.end() ? length(given->second) : length(option->Default());
}

}  // namespace

std::span<const TaskInfo* const> Tasks() {
#define TALLYMARK_ADDRESS(name) &tasks::name,
  static constexpr std::array kTasks = {TALLYMARK_TASKS(TALLYMARK_ADDRESS)};
  return kTasks;
}

absl::StatusOr<const TaskInfo*> FindTask(std::string_view name) {
  if (const auto found = std::ranges::find(Tasks(), name, &TaskInfo::name); found != Tasks().end())
    return *found;
  std::vector<std::string_view> names;
  for (const TaskInfo* task : Tasks()) names.push_back(task->name);
  return absl::InvalidArgumentError(
      Cat("there is no task ", text::Quoted(name), "; there are ", text::Join(names)));
}

absl::StatusOr<const TaskInfo*> FindTask(std::string_view predicts,
                                         std::span<const std::string_view> columns) {
  const auto has = [](const TaskInfo* task, std::string_view column) {
    return std::ranges::count(task->columns, column, &ColumnInfo::name) > 0;
  };
  TALLYMARK_ASSIGN_OR_RETURN(chosen, FindTask(predicts));
  for (const std::string_view column : columns) {
    std::set<std::string_view> owners;
    for (const TaskInfo* task : Tasks()) {
      if (!has(task, column)) continue;
      owners.insert(task->Predicts());
      if (task->Predicts() == predicts && !has(chosen, column)) chosen = task;
    }
    if (has(chosen, column)) continue;
    return absl::InvalidArgumentError(
        owners.empty()
            ? Cat("no task has the column ", text::Quoted(column))
            : Cat("`", column, "` is for `task` ", text::Join(owners, " or "), ", not ", predicts));
  }
  for (const ColumnInfo& column : chosen->columns) {
    if (std::ranges::count(columns, column.name) == 0)
      return absl::InvalidArgumentError(
          Cat("the task ", predicts, " needs the column `", column.name, "`"));
  }
  return chosen;
}

std::vector<const OptionInfo*> TaskInfo::AllOptions() const {
  std::vector<const OptionInfo*> all = {&internal::kMetricsOption};
  all.insert(all.end(), options.begin(), options.end());
  all.insert(all.end(), {&internal::kIntervalsOption, &internal::kConfidenceOption,
                         &internal::kClusterOption});
  return all;
}

const TaskInfo* TaskInfo::WithSeveralTruths() const {
  const auto found = std::ranges::find_if(Tasks(), [this](const TaskInfo* other) {
    return other->Predicts() == Predicts() && other->columns.front().parts != nullptr &&
           std::ranges::equal(other->columns, columns, {}, &ColumnInfo::name, &ColumnInfo::name);
  });
  return found != Tasks().end() ? *found : nullptr;
}

absl::InlinedVector<ColumnInfo, 5> RowColumns(const Settings& settings) {
  const std::span<const ColumnInfo> own = settings.task_info->columns;
  absl::InlinedVector<ColumnInfo, 5> columns(own.begin(), own.end());
  if (settings.cluster) columns.push_back({internal::kClusterOption.name, ColumnType::kCluster});
  return columns;
}

ColumnType ColumnInfo::TypeIn(const Settings& settings) const {
  const bool labels = settings.score_kind == ScoreKind::kLabel;
  if (type == ColumnType::kClassScores && labels) return ColumnType::kClass;
  if (type != ColumnType::kScore) return type;
  if (labels) return ColumnType::kLabel;
  return settings.score_kind == ScoreKind::kProbability ? ColumnType::kProbability : type;
}

size_t ColumnInfo::NumbersIn(const Settings& settings) const {
  const ColumnType narrowed = TypeIn(settings);
  if (narrowed == ColumnType::kClassScores) return settings.classes.size();
  if (narrowed == ColumnType::kClass) return 0;
  return std::max<size_t>(EntriesOf(parts, settings), 1);
}

bool ColumnInfo::HasPartsIn(const Settings& settings) const {
  return EntriesOf(parts, settings) > 0;
}

std::vector<std::string> ColumnInfo::PartsIn(const Settings& settings) const {
  if (parts == nullptr) return {};
  const OptionValue entries = settings.Get(*parts);
  std::vector<std::string> names = entries.list();
  for (const double number : entries.numbers()) names.push_back(OptionValue(number).ToString());
  return names;
}

size_t ColumnInfo::RowsOf(const AnyColumn& column, const Settings& settings) const {
  const size_t width = column.has_lists() ? 1 : std::max<size_t>(NumbersIn(settings), 1);
  return (column.size() + width - 1) / width;
}

}  // namespace tallymark
