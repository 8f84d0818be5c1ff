#ifndef TALLYMARK_RESULT_H_
#define TALLYMARK_RESULT_H_

// What is read from a state with slices and windows, before it is put in any format, and the words
// in which messages and formats describe its parts.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "tallymark/breakdown.h"
#include "tallymark/label_join.h"
#include "tallymark/report.h"

namespace tallymark {

// The times from `start` up to, but not including, `end`.
struct Period {
  absl::Time start;
  absl::Time end;
};

// What was read from all rows, or from one window of them, in all and slice by slice.
template <class T>
struct SectionOf {
  Breakdown<T> reports;
  std::optional<Period> period = std::nullopt;
  std::optional<LabelCoverage> labels = std::nullopt;  // if labels are joined by id
};

// What was read from a whole state.
template <class T>
struct ResultOf {
  SectionOf<T> whole;
  std::optional<std::vector<SectionOf<T>>> windows = std::nullopt;  // if it has time windows
  std::optional<JoinCounts> join = std::nullopt;                    // if labels were joined by id
  std::optional<absl::Time> watermark = std::nullopt;               // the latest time of a row
  std::optional<absl::Time> earliest = std::nullopt;                // the start of the oldest pane
  absl::TimeZone zone = absl::UTCTimeZone();  // in which people are shown its times
};

// The same, but each window is read only when it is visited, so that memory does not grow with
// their number.
template <class T>
struct LazyResultOf {
  using Visit = absl::FunctionRef<absl::Status(SectionOf<T>)>;

  ResultOf<T> head;  // its list of windows is empty
  // Visits the windows in order, and stops at the first failure, which it returns.
  std::function<absl::Status(Visit)> for_each_window;
};

using Section = SectionOf<Report>;
using Result = ResultOf<Report>;
using LazyResult = LazyResultOf<Report>;

// One report of a section. It refers to the section.
template <class T>
struct PartOf {
  std::string_view scope;  // "total", "slice" or "overflow"
  SliceKey key;
  const T* report;
};
using Part = PartOf<Report>;

// The total, then the slices, and then the overflow if it has rows.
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

namespace text {

// Such as region="eu" model="v2".
std::string KeyText(const std::vector<std::string>& names, const SliceKey& key);

// The same for a slice, "(overflow)" for the overflow, and nothing for the total.
template <class T>
std::string PartName(const SectionOf<T>& section, const PartOf<T>& part) {
  return part.scope == "overflow" ? "(overflow)" : KeyText(section.reports.keys, part.key);
}

// A figure to six digits, a count in full, or "-" if it is undefined.
std::string Rounded(const std::optional<double>& value);

// Such as "2 late, 1 missing".
std::string RejectionsText(const Rejections& rejected);

// Such as "rejected: 2 late", "3 ignored" and "1 clipped", each if there are such rows.
std::vector<std::string> RowRemarks(const Report& report);

// The label coverage, and what became of the predictions and the labels.
std::string JoinText(const JoinCounts& counts);

// Such as "120 of 400 predictions labeled (30%), provisional".
std::string CoverageText(const LabelCoverage& labels);

// The time in ISO 8601 with the zone's offset, such as "2024-05-01T00:00:00+02:00".
std::string LocalTimeText(absl::Time time, absl::TimeZone zone);

}  // namespace text
}  // namespace tallymark

#endif  // TALLYMARK_RESULT_H_
