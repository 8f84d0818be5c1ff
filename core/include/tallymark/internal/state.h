#ifndef TALLYMARK_INTERNAL_STATE_H_
#define TALLYMARK_INTERNAL_STATE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tallymark/column.h"
#include "tallymark/options.h"
#include "tallymark/rejection.h"
#include "tallymark/report.h"
#include "tallymark/rows.h"
#include "tallymark/task_info.h"

namespace tallymark::internal {

class AnyStatistic;
struct Config;

// A state's statistics, in the order of their ids.
using Statistics = std::vector<std::unique_ptr<AnyStatistic>>;

// What an Accumulator holds, and all that it does: accumulator.h has the
// contracts.
class State {
 public:
  explicit State(const TaskInfo& task);
  static absl::StatusOr<State> Create(const TaskInfo& task, const NamedOptions& options);
  static absl::StatusOr<State> Parse(const TaskInfo& task, std::string_view bytes);

  State(const State& other);
  State(State&& other) noexcept;
  State& operator=(const State& other);
  State& operator=(State&& other) noexcept;
  ~State();

  // For a task whose columns are two numbers. These are the fastest ways in.
  bool Add(double truth, double prediction, double weight);
  size_t AddBatch(Column truths, Column predictions, Column weights);
  std::optional<Rejection> Check(double truth, double prediction, double weight) const;

  // For any task of numbers alone, with a value for each of its columns.
  bool Add(std::span<const double> values, double weight);
  std::optional<Rejection> Check(std::span<const double> values, double weight) const;

  // For any task. Rows that do not have its columns are rejected as malformed.
  bool Add(const AnyRow& row);
  size_t AddBatch(const Columns& columns, Column weights);
  std::optional<Rejection> Check(const AnyRow& row) const;
  // How many rows the columns have, or why they are not those of the task.
  absl::StatusOr<size_t> CountRows(const Columns& columns, Column weights) const;

  // For a task that has a type of row of its own. `feed` gives the good ones among `rows` rows to
  // the statistics, and counts the others.
  size_t AddWith(size_t rows, absl::FunctionRef<Rejections(Statistics&)> feed);

  void Reject(Rejection reason) { ++rejected_[reason]; }
  void Compact();

  absl::Status Merge(const State& other);
  absl::Status Subtract(const State& other);
  absl::StatusOr<State> Narrow(const std::vector<std::string>& metrics) const;
  State Empty() const { return State(config_); }

  Report Compute() const;
  Sums ComputeSums() const;
  std::string Serialize() const;

  // A statistic of a state that has no buffered rows, as a copy has none. Null if the state does
  // not keep it.
  AnyStatistic* Find(std::string_view id) const;

  // The chosen metrics, in the order of reports.
  std::vector<MetricInfo> metrics() const;
  uint64_t rows() const { return rows_; }
  const Rejections& rejected() const { return rejected_; }
  const Settings& settings() const;

 private:
  struct Buffer;
  friend class RunningState;

  // The statistics hold every row only if HasBufferedRows() is false, as it is after Compact().
  const Statistics& statistics() const { return statistics_; }
  Statistics& mutable_statistics() { return statistics_; }

  explicit State(std::shared_ptr<const Config> config);
  static absl::StatusOr<State> Create(absl::StatusOr<Config> config);

  bool HasBufferedRows() const;
  void AddBufferedRowsOf(const State& source);
  void AddUnbuffered(std::span<const double> values, double weight);
  void CountUnbufferedAdd();
  void AddToBuffer(double truth, double prediction, double weight);
  size_t AddNumbers(std::span<const Column> columns, Column weights);
  // Names a statistic that cannot belong to a state with this many rows.
  std::optional<std::string_view> ImpossibleStatistic() const;

  std::shared_ptr<const Config> config_;
  Statistics statistics_;
  // Accepted rows that rows_ counts and statistics_ has yet to see. A copy has none.
  std::unique_ptr<Buffer> buffer_;
  uint64_t rows_ = 0;
  Rejections rejected_;
  uint32_t unbuffered_adds_ = 0;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_STATE_H_
