#ifndef TALLYMARK_CLI_FORMAT_H_
#define TALLYMARK_CLI_FORMAT_H_

// Results as text: a table for people, and CSV or JSON for programs.

#include <string>
#include <string_view>
#include <vector>

#include "cli/sheet.h"
#include "cli/update.h"
#include "dynamic/result.h"

namespace tallymark::cli {

struct ListedMetric {
  Task task;
  MetricInfo info;
  bool is_default;
};

std::string AsTable(const Result& result);
std::string AsCsv(const Result& result);
std::string AsJson(const Result& result);

std::string AsTable(const Update& update);
std::string AsCsv(const Update& update);
std::string AsJson(const Update& update);

std::string AsTable(const std::vector<ListedMetric>& list);
std::string AsCsv(const std::vector<ListedMetric>& list);
std::string AsJson(const std::vector<ListedMetric>& list);

std::string AsTable(const Sheets& sheets);
std::string AsCsv(const Sheets& sheets);
std::string AsJson(const Curves& curves);

std::string AsTable(const Breakdown<Comparison>& compared);
std::string AsCsv(const Breakdown<Comparison>& compared);
std::string AsJson(const Breakdown<Comparison>& compared);

template <class Shown>
std::string Format(const Shown& shown, std::string_view format) {
  if (format == "json") return AsJson(shown);
  return format == "csv" ? AsCsv(shown) : AsTable(shown);
}

// What the formats and the messages share.

// One report of a section.
template <class T>
struct PartOf {
  std::string_view scope;  // "total", "slice" or "overflow"
  SliceKey key;
  const T* report;
};
using Part = PartOf<Report>;

template <class T>
std::vector<PartOf<T>> PartsOf(const SectionOf<T>& section) {
  const Breakdown<T>& reports = section.reports;
  std::vector<PartOf<T>> parts = {{"total", {}, &reports.total}};
  for (const auto& [key, report] : reports.slices) parts.push_back({"slice", key, &report});
  if (reports.overflow) parts.push_back({"overflow", {}, &*reports.overflow});
  return parts;
}

// The whole, and then its windows.
template <class T>
std::vector<const SectionOf<T>*> SectionsOf(const ResultOf<T>& result) {
  std::vector<const SectionOf<T>*> sections = {&result.whole};
  for (size_t i = 0; result.windows && i < result.windows->size(); ++i)
    sections.push_back(&(*result.windows)[i]);
  return sections;
}

std::string KeyText(const std::vector<std::string>& names, const SliceKey& key);

// Such as region="eu" model="v2", or (overflow). Empty for the total.
template <class T>
std::string PartName(const SectionOf<T>& section, const PartOf<T>& part) {
  return part.scope == "overflow" ? "(overflow)" : KeyText(section.reports.keys, part.key);
}

std::string TimeText(absl::Time time);
// Six digits, but counts in full.
std::string Rounded(const std::optional<double>& value);
// Such as "2 late, 1 missing".
std::string RejectionsText(const Rejections& rejected);
std::string JoinText(const JoinCounts& counts);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_FORMAT_H_
