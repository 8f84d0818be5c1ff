// What tallymark/_task_choice.py needs to know of the tasks and their metrics.

#include <optional>
#include <string_view>
#include <vector>

#include "python/module.h"
#include "python/shared_state.h"

namespace tallymark::python {
namespace {

std::string_view WordFor(Better better) {
  if (better == Better::kNearZero) return "near_zero";
  return better == Better::kLower ? "lower" : better == Better::kHigher ? "higher" : "neither";
}

nb::tuple DeclarationOf(const ColumnInfo& column) {
  const auto parts = column.parts != nullptr ? std::optional(column.parts->name) : std::nullopt;
  return nb::make_tuple(column.name, column.type, parts, column.is_list);
}

}  // namespace

void DefineTaskChoice(nb::module_& module, StateClass& state) {
  module.def("tasks_with", [](std::string_view metric) {
    std::vector<const TaskInfo*> tasks;
    for (const TaskInfo* task : Tasks()) {
      if (task->HasMetric(metric)) tasks.push_back(task);
    }
    return Each(tasks, [](const TaskInfo* task) {
      return nb::make_tuple(task->name, task->Predicts(), Each(task->columns, DeclarationOf));
    });
  });
  state.def("directions", [](SharedState& self) {
    nb::dict directions;
    for (const MetricInfo& metric : self.Copy().like().metrics())
      directions[ToPython(metric.name)] = WordFor(metric.better);
    return directions;
  });
}

}  // namespace tallymark::python
