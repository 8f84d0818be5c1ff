#ifndef TALLYMARK_ENGINE_METRIC_CHOICE_H_
#define TALLYMARK_ENGINE_METRIC_CHOICE_H_

// Which of a task's metrics some names stand for.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tallymark/task_info.h"

namespace tallymark::internal {

// A metric of a task. They compare in the order of reports.
struct MetricPlace {
  size_t index;    // into the task's table
  uint32_t k = 0;  // for a member of a family

  // NOLINTNEXTLINE(modernize-use-nullptr): it finds fault with the code that the compiler makes
  friend auto operator<=>(const MetricPlace&, const MetricPlace&) = default;
};
using MetricPlaces = std::vector<MetricPlace>;

// Every metric of the task, with the members of its families that these options ask for.
MetricPlaces OfferedMetrics(const TaskInfo& task, const NamedOptions& options);

// Those of the default metrics that the kind of score can give, which may be none.
MetricPlaces DefaultMetrics(const Settings& settings);

// The metrics of these names, in order. A family, "all" and "everything" stand for those of theirs
// that are `offered`. The three lists leave out what the kind of score cannot give.
absl::StatusOr<MetricPlaces> ChooseMetrics(const Settings& settings,
                                           const std::vector<std::string>& names,
                                           const MetricPlaces& offered);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_METRIC_CHOICE_H_
