#ifndef TALLYMARK_CLI_FORMAT_H_
#define TALLYMARK_CLI_FORMAT_H_

// Results as text: a table for people, and CSV or JSON for programs.

#include <string>
#include <string_view>
#include <vector>

#include "tallymark/report.h"

namespace tallymark::cli {

struct ListedMetric {
  Task task;
  MetricInfo info;
  bool is_default;
};

std::string AsTable(const Report& report);
std::string AsCsv(const Report& report);
std::string AsJson(const Report& report);

std::string AsTable(const std::vector<ListedMetric>& list);
std::string AsCsv(const std::vector<ListedMetric>& list);
std::string AsJson(const std::vector<ListedMetric>& list);

template <class Result>
std::string Format(const Result& result, std::string_view format) {
  if (format == "json") return AsJson(result);
  return format == "csv" ? AsCsv(result) : AsTable(result);
}

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_FORMAT_H_
