#include "tallymark/report.h"

#include <algorithm>

#include "tallymark/task_info.h"
#include "tallymark/text.h"

namespace tallymark {

using internal::Cat;

namespace {

const Report::Entry* EntryNamed(const std::vector<Report::Entry>& entries, std::string_view name) {
  const auto entry = std::ranges::find_if(
      entries, [&](const Report::Entry& each) { return each.info.IsNamed(name); });
  return entry != entries.end() ? &*entry : nullptr;
}

std::string NamesIn(const std::vector<Report::Entry>& entries) {
  std::vector<std::string_view> names;
  names.reserve(entries.size());
  for (const Report::Entry& each : entries) names.push_back(each.info.name);
  return text::Join(names);
}

}  // namespace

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

std::string Report::Output::NameOf(const Entry& entry) const {
  return Cat(entry.info.name, "[", name, "]");
}

const Report::Entry* Report::Find(std::string_view name) const {
  const size_t open = name.find('[');
  if (open == std::string_view::npos || !name.ends_with(']')) return EntryNamed(metrics, name);
  const auto output =
      std::ranges::find(outputs, name.substr(open + 1, name.size() - open - 2), &Output::name);
  return output != outputs.end() ? EntryNamed(output->metrics, name.substr(0, open)) : nullptr;
}

void Report::ForEachFigure(absl::FunctionRef<void(std::string_view, const Entry&)> visit) const {
  for (const Entry& entry : metrics) visit(entry.info.name, entry);
  for (const Output& output : outputs) {
    for (const Entry& entry : output.metrics) visit(output.NameOf(entry), entry);
  }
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
    std::string names = NamesIn(metrics);
    if (!outputs.empty()) {
      const Output& first = outputs.front();
      names += Cat("; and for each ", output_kind, " ", NamesIn(first.metrics), ", as in ",
                   internal::Quoted(first.NameOf(first.metrics.back())));
    }
    return absl::NotFoundError(
        Cat("the report has no metric ", internal::Quoted(name), "; it has ", names));
  }
  if (!entry->value)
    return absl::FailedPreconditionError(Cat(entry->info.name, " is ", entry->note));
  return *entry->value;
}

}  // namespace tallymark
