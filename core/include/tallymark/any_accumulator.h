#ifndef TALLYMARK_ANY_ACCUMULATOR_H_
#define TALLYMARK_ANY_ACCUMULATOR_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tallymark/accumulator.h"
#include "tallymark/task_info.h"

namespace tallymark {

// An accumulator whose task is chosen at run time, as from a config file.
//
//   absl::StatusOr<AnyAccumulator> model =
//       AnyAccumulator::Create("binary", {{"metrics", "roc_auc,f1"}, {"threshold", "0.8"}});
//   model->AddBatch({labels, scores});
//
// It has the bytes, the speed and the promises of the task's own type, and fits in any container.
// A member without a comment means what it does in accumulator.h.
class AnyAccumulator {
 public:
  using Row = AnyRow;

  // A copy of any accumulator, with its rows. That may be a MetricSet with metrics of your own.
  template <class Derived, Task ForTask, class Input>
  AnyAccumulator(const Accumulator<Derived, ForTask, Input>& accumulator)
      : state_(AccumulatorView(accumulator).state()) {}

  // Tasks() lists the tasks, and each one's options. Fails with kInvalidArgument for an unknown
  // task, option or metric, or a value out of range. An option that lists several outputs chooses
  // the task that has them, so "regression" with `outputs` gives "multioutput_regression".
  static absl::StatusOr<AnyAccumulator> Create(std::string_view task,
                                               const NamedOptions& options = {});
  // Opens the bytes of an accumulator of any task. Tally::Parse opens containers too.
  static absl::StatusOr<AnyAccumulator> Parse(std::string_view bytes);

  // Fails with kInvalidArgument if one of these options, from which this was made, has no effect:
  // `quantile` without mean_pinball_loss, say. That is allowed, but is usually a mistake.
  absl::Status CheckUsed(const NamedOptions& options) const;

  // A row that does not have the task's columns is rejected as malformed. With the option
  // `cluster`, the row's Cluster comes after them, and a batch has Clusters as its last column.
  bool Add(const AnyRow& row) { return state_.Add(row); }
  std::optional<Rejection> Check(const AnyRow& row) const { return state_.Check(row); }
  // Takes the task's columns in their order, as in AddBatch({truths, predictions}, weights). If
  // they do not fit the task or each other, all their rows are rejected, and CountRows says why.
  size_t AddBatch(const Columns& columns, Column weights = {}) {
    return state_.AddBatch(columns, weights);
  }
  absl::StatusOr<size_t> CountRows(const Columns& columns, Column weights = {}) const {
    return state_.CountRows(columns, weights);
  }
  void Reject(Rejection reason) { state_.Reject(reason); }

  absl::Status Merge(const AnyAccumulator& other) { return state_.Merge(other.state_); }
  absl::Status Subtract(const AnyAccumulator& other) { return state_.Subtract(other.state_); }
  absl::StatusOr<AnyAccumulator> Narrow(const std::vector<std::string>& metrics) const;
  AnyAccumulator Empty() const { return AnyAccumulator(state_.Empty()); }
  void Compact() { internal::RunningState::Seal(state_); }

  Report Compute() const { return state_.Compute(); }
  Sums ComputeSums() const { return state_.ComputeSums(); }
  std::string Serialize() const { return state_.Serialize(); }

  uint64_t rows() const { return state_.rows(); }
  const Rejections& rejected() const { return state_.rejected(); }
  const Settings& settings() const { return state_.settings(); }
  const TaskInfo& task() const { return *settings().task_info; }
  // The chosen metrics, in the order of reports.
  std::vector<MetricInfo> metrics() const { return state_.metrics(); }
  // The task's options that have a value, with the metrics. Create makes Empty() from them.
  NamedOptions options() const;

  // These two are for the library's containers.
  std::string SerializeAfter(internal::EarlierParts& earlier) const {
    return state_.SerializeAfter(earlier);
  }
  static absl::StatusOr<AnyAccumulator> ParseAfter(internal::EarlierParts& earlier,
                                                   std::string_view bytes);

  // So curves.h, thresholds.h and comparison.h take it.
  operator AccumulatorView() const { return AccumulatorView(state_); }

 private:
  friend class internal::StateAccess;

  explicit AnyAccumulator(internal::State state) : state_(std::move(state)) {}

  internal::State state_;
};

}  // namespace tallymark

#endif  // TALLYMARK_ANY_ACCUMULATOR_H_
