#ifndef TALLYMARK_ENGINE_CONFIG_H_
#define TALLYMARK_ENGINE_CONFIG_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/metric_choice.h"
#include "engine/number_rows.h"
#include "tallymark/encoding.h"
#include "tallymark/internal/metric_table.h"

namespace tallymark::internal {

// A state's options, checked, with all that follows from them. Copies of a state share one.
struct Config {
  struct Metric {
    MetricPlace place;
    const MetricInfo* info;
    const MetricFormulas* formulas;
    // The places in `statistics` of what its value needs, and then of what its interval needs.
    std::vector<size_t> needs;
  };

  Settings settings;
  std::vector<Metric> metrics;                   // in the order of the table
  std::vector<const StatisticType*> statistics;  // those that the metrics need, by id
  NumberRows number_rows;                        // unless the task has rules of its own
  std::string encoded;                           // the options and metrics, as a state has them
  std::vector<ColumnInfo> columns = {};          // those of a row
  // The same in a container, where an earlier state has the edges. Empty unless bins are fitted.
  std::string encoded_without_edges = {};

  const TaskInfo& task() const { return *settings.task_info; }

  static absl::StatusOr<Config> From(const TaskInfo& task, const NamedOptions& options);
  // With the default options. A MetricSet may then have no metric that its scores can give.
  static Config Default(const TaskInfo& task);
  static absl::StatusOr<Config> Decode(const TaskInfo& task, Decoder& in);

  absl::StatusOr<Config> Narrow(const std::vector<std::string>& names) const;
  // Says how the two differ, if they do.
  absl::Status Matches(const Config& other) const;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_CONFIG_H_
