#include "tallymark/report.h"

#include <algorithm>

#include "tallymark/task_info.h"
#include "tallymark/text.h"

namespace tallymark {

using internal::Cat;

std::vector<std::string_view> MetricInfo::Aliases() const { return text::Words(aliases); }

bool MetricInfo::IsNamed(std::string_view name_or_alias) const {
  if (name == name_or_alias) return true;
  if (aliases.find(name_or_alias) == std::string_view::npos) return false;
  const std::vector<std::string_view> names = Aliases();
  return std::find(names.begin(), names.end(), name_or_alias) != names.end();
}

MetricValue MetricValue::Undefined(std::string_view why) {
  return {std::nullopt, Cat("undefined: ", why)};
}

void MetricValue::Remark(std::string_view remark) { note += Cat(note.empty() ? "" : "; ", remark); }

std::string_view Report::TaskName() const {
  return task_info != nullptr ? task_info->Predicts() : Name(task);
}

bool Report::IsEstimated() const {
  return task_info != nullptr && task_info->estimate == Estimate::kAlone;
}

uint64_t Report::RowsOf(std::string_view name) const {
  return IsEstimate(name) ? estimated_rows.value_or(rows) : rows;
}

const Report::Entry* Report::Find(std::string_view name) const {
  const auto entry = std::find_if(metrics.begin(), metrics.end(),
                                  [&](const Entry& each) { return each.info.IsNamed(name); });
  return entry != metrics.end() ? &*entry : nullptr;
}

absl::StatusOr<double> Report::Get(std::string_view name) const {
  const Entry* entry = Find(name);
  for (const auto& [suffix, end] :
       {std::pair(kLowerSuffix, &Interval::lower), {kUpperSuffix, &Interval::upper}}) {
    if (entry != nullptr || !name.ends_with(suffix)) continue;
    const Entry* metric = Find(name.substr(0, name.size() - suffix.size()));
    if (metric == nullptr) continue;
    if (metric->interval) return *metric->interval.*end;
    if (!metric->interval_method.empty())
      return absl::FailedPreconditionError(Cat(name, " is undefined: ", metric->note));
    return absl::NotFoundError(
        Cat(metric->info.name,
            confidence ? " has no interval" : " has no interval unless `intervals` is given"));
  }
  if (entry == nullptr) {
    std::vector<std::string_view> names;
    names.reserve(metrics.size());
    for (const Entry& each : metrics) names.push_back(each.info.name);
    return absl::NotFoundError(Cat("the report has no metric ", internal::Quoted(name), "; it has ",
                                   internal::Join(names)));
  }
  if (!entry->value)
    return absl::FailedPreconditionError(Cat(entry->info.name, " is ", entry->note));
  return *entry->value;
}

}  // namespace tallymark
