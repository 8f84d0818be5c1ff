#ifndef TALLYMARK_CLI_FORMAT_H_
#define TALLYMARK_CLI_FORMAT_H_

// Results as text: a table for people, and CSV or JSON for programs.

#include <string>
#include <string_view>
#include <vector>

#include "cli/result.h"

namespace tallymark::cli {

std::string AsTable(const Result& result);
std::string AsCsv(const Result& result);
std::string AsJson(const Result& result);

std::string AsTable(const Update& update);
std::string AsCsv(const Update& update);
std::string AsJson(const Update& update);

std::string AsTable(const std::vector<ListedMetric>& list);
std::string AsCsv(const std::vector<ListedMetric>& list);
std::string AsJson(const std::vector<ListedMetric>& list);

template <class Shown>
std::string Format(const Shown& shown, std::string_view format) {
  if (format == "json") return AsJson(shown);
  return format == "csv" ? AsCsv(shown) : AsTable(shown);
}

// What the formats and the messages share.

// One report of a Section.
struct Part {
  std::string_view scope;  // "total", "slice" or "overflow"
  SliceKey key;
  const Report* report;
};
std::vector<Part> PartsOf(const Section& section);

// Such as region="eu" model="v2", or (overflow). Empty for the total.
std::string PartName(const Section& section, const Part& part);

std::string TimeText(absl::Time time);
// Six digits, but counts in full.
std::string Rounded(const std::optional<double>& value);
// Such as "2 late, 1 missing".
std::string RejectionsText(const Rejections& rejected);
std::string JoinText(const JoinCounts& counts);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_FORMAT_H_
