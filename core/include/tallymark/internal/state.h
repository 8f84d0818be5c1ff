#ifndef TALLYMARK_INTERNAL_STATE_H_
#define TALLYMARK_INTERNAL_STATE_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tallymark/column.h"
#include "tallymark/internal/row_buffer.h"
#include "tallymark/internal/shared.h"
#include "tallymark/internal/shared_statistics.h"
#include "tallymark/options.h"
#include "tallymark/rejection.h"
#include "tallymark/report.h"
#include "tallymark/rows.h"
#include "tallymark/task_info.h"

namespace tallymark::internal {

struct Config;

// What became of some rows, other than being taken as they were.
struct Intake {
  Rejections rejected;
  uint64_t clipped = 0;
};

// Goes along as a container's states are written or read, in order. Fitted edges are long, so only
// the first state has them. A type takes part through its SerializeAfter and ParseAfter.
struct EarlierParts {
  std::shared_ptr<const Config> with_edges;
};

// What an Accumulator holds, and all that it does: accumulator.h has the
// contracts. Copies and Empty() allocate nothing, since they share the statistics and the buffer.
class State {
 public:
  explicit State(const TaskInfo& task);
  static absl::StatusOr<State> Create(const TaskInfo& task, const NamedOptions& options);
  static absl::StatusOr<State> Parse(const TaskInfo& task, std::string_view bytes);
  static absl::StatusOr<State> ParseAfter(EarlierParts& earlier, const TaskInfo& task,
                                          std::string_view bytes);

  // For a task whose columns are two numbers. These are the fastest ways in.
  bool Add(double truth, double prediction, double weight) {
    if (!buffer_.TryAdd(truth, prediction, weight)) [[unlikely]]
      return AddSlowly(truth, prediction, weight);
    ++rows_;
    return true;
  }
  size_t AddBatch(Column truths, Column predictions, Column weights) {
    if (truths.size() == 1 && predictions.size() == 1 && !weights.present() &&
        truths.doubles() != nullptr && predictions.doubles() != nullptr)
      return Add(*truths.doubles(), *predictions.doubles(), 1) ? 1 : 0;
    return AddNumbers(std::array{truths, predictions}, weights);
  }
  std::optional<Rejection> Check(double truth, double prediction, double weight) const;

  // For any task of numbers alone, with a value for each of its columns.
  bool Add(std::span<const double> values, double weight);
  std::optional<Rejection> Check(std::span<const double> values, double weight) const;

  // For any task. Rows that do not have its columns are rejected as malformed.
  bool Add(const AnyRow& row) {
    if (row.numbers.size() != 2 || !row.texts.empty() || !row.lengths.empty() ||
        !buffer_.TryAdd(row.numbers[0], row.numbers[1], row.weight))
      return AddSlowly(row);
    ++rows_;
    return true;
  }
  size_t AddBatch(const Columns& columns, Column weights);
  std::optional<Rejection> Check(const AnyRow& row) const;
  // If a row is only numbers that are checked one by one, the values that each place takes.
  std::vector<ValueSet> GoodValues() const;
  // How many rows the columns have, or why they are not those of the task.
  absl::StatusOr<size_t> CountRows(const Columns& columns, Column weights) const;

  // For a task that has a type of row of its own. `feed` gives the good ones among `rows` rows to
  // the statistics, and counts the others.
  size_t AddWith(size_t rows, absl::FunctionRef<Intake(Statistics&)> feed);

  void Reject(Rejection reason) { ++rejected_[reason]; }
  void Compact();

  absl::Status Merge(const State& other);
  absl::Status Subtract(const State& other);
  absl::StatusOr<State> Narrow(const std::vector<std::string>& metrics) const;
  State Empty() const { return State(config_, statistics_.Blank()); }

  Report Compute() const;
  Sums ComputeSums() const;
  std::string Serialize() const;
  std::string SerializeAfter(EarlierParts& earlier) const;
  // What follows from having written or read this state.
  EarlierParts AsEarlierPart() const { return {settings().edges != nullptr ? config_ : nullptr}; }

  // A statistic of a state that has no buffered rows, as a copy has none. Null if the state does
  // not keep it.
  AnyStatistic* Find(std::string_view id) const;
  // The same, but it may be written to: copies share the one that the const overload gives.
  AnyStatistic* Find(std::string_view id);

  // The chosen metrics, in the order of reports.
  std::vector<MetricInfo> metrics() const;
  uint64_t rows() const { return rows_; }
  const Rejections& rejected() const { return rejected_; }
  const Settings& settings() const;
  // Gives a report the state's counts of rows.
  void CountIn(Report& report) const;

 private:
  friend class RunningState;

  // The statistics hold every row only if HasBufferedRows() is false, as it is for a copy and
  // after Compact().
  const Statistics& statistics() const;
  // No other state shares these, until this one is next copied or merged into another.
  Statistics& mutable_statistics();
  bool HasBufferedRows() const { return buffer_.size() > 0 && !buffer_.IsBorrowed(); }

  explicit State(std::shared_ptr<const Config> config);
  State(std::shared_ptr<const Config> config, SharedStatistics statistics)
      : statistics_(std::move(statistics)), config_(std::move(config)) {}
  static State Default(const TaskInfo& task);
  static absl::StatusOr<State> Create(absl::StatusOr<Config> config);

  bool AddSlowly(double truth, double prediction, double weight);
  bool AddSlowly(const AnyRow& row);
  bool AddHalf(const AnyRow& row);
  bool AddUnusual(std::span<const double> values, double weight);
  void AddGood(std::span<const double> values, double weight);
  size_t AddNumbers(std::span<const Column> columns, Column weights);
  size_t AddEach(std::span<const Column> columns, Column weights);
  size_t Feed(size_t rows, absl::FunctionRef<Intake(Statistics&)> feed);
  // With the option `cluster`, no row is buffered. The columns are known to fit.
  size_t AddClustered(const Columns& columns, Column weights, size_t rows);
  size_t AddToGroup(size_t group, const Columns& columns, Column weights, size_t rows);
  // The first is for a task of numbers alone, and the second for any other.
  std::optional<Rejection> CheckClustered(const AnyRow& row) const;
  std::optional<Rejection> CheckClustered(Columns columns, double weight) const;
  // Whether the next call's rows should wait in the buffer. If so, they fit within `most` rows.
  bool PrepareBuffer(size_t rows, size_t most);

  // Moves the buffered rows to the statistics.
  void Flush();
  void AddBufferedRowsTo(Statistics& statistics) const;
  SharedStatistics StatisticsOfAllRows() const;
  // Names a statistic that cannot belong to a state with this many rows.
  std::optional<std::string_view> ImpossibleStatistic() const;

  // Accepted rows that rows_ counts and statistics_ has yet to see.
  RowBuffer buffer_;
  uint64_t rows_ = 0;
  SharedStatistics statistics_;
  // For a copy, statistics_ with the rows that it borrowed. It spares the copying itself that work.
  Lazy<SharedStatistics> with_borrowed_rows_;
  std::shared_ptr<const Config> config_;
  Rejections rejected_;
  uint64_t clipped_ = 0;
  uint32_t unbuffered_calls_ = 0;  // how many more calls are to go around the buffer
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_STATE_H_
