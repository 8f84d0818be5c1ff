#ifndef TALLYMARK_DYNAMIC_RESULT_H_
#define TALLYMARK_DYNAMIC_RESULT_H_

// What is read from a state, before it is put in any format.

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "tallymark/breakdown.h"
#include "tallymark/label_join.h"
#include "tallymark/report.h"

namespace tallymark {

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

}  // namespace tallymark

#endif  // TALLYMARK_DYNAMIC_RESULT_H_
