#ifndef TALLYMARK_CLI_RESULT_H_
#define TALLYMARK_CLI_RESULT_H_

// What a command has to show, before it is put in any format.

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "tallymark/breakdown.h"
#include "tallymark/label_join.h"
#include "tallymark/report.h"

namespace tallymark::cli {

struct Period {
  absl::Time start;
  absl::Time end;
};

// What was read from all rows, or from a window of them.
template <class T>
struct SectionOf {
  Breakdown<T> reports;
  std::optional<Period> period = std::nullopt;
};

// What was read from a whole state.
template <class T>
struct ResultOf {
  SectionOf<T> whole;
  std::optional<std::vector<SectionOf<T>>> windows = std::nullopt;
  std::optional<JoinCounts> join = std::nullopt;
};

using Section = SectionOf<Report>;
using Result = ResultOf<Report>;

// One window from watch, with the counts of the stream so far.
struct Update {
  Section window;
  Rejections rejected;
  std::optional<JoinCounts> join = std::nullopt;
  std::vector<std::string> alerts = {};
  bool is_first = false;
};

struct ListedMetric {
  Task task;
  MetricInfo info;
  bool is_default;
};

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_RESULT_H_
