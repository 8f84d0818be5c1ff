#ifndef TALLYMARK_ACCUMULATOR_H_
#define TALLYMARK_ACCUMULATOR_H_

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tallymark/column.h"
#include "tallymark/ids.h"
#include "tallymark/internal/running_state.h"
#include "tallymark/internal/state.h"
#include "tallymark/options.h"
#include "tallymark/rejection.h"
#include "tallymark/report.h"

namespace tallymark {

namespace internal {
class StateAccess;
}

// How a regression or binary accumulator takes rows.
class NumericInput {
 public:
  using Row = NumericRow;

  // Adds a row and returns true, or counts it as rejected and returns false. A
  // row of weight 0 counts as a row and changes nothing else. A row that the option
  // `ignore` names is no fault, so this returns true, but it counts only in rejected().ignored.
  //
  // Add gathers rows in a small buffer, and works through them in vectors. Every other member
  // takes those rows into account, so the buffer shows only in speed and memory.
  bool Add(Number truth, Number prediction, Number weight = 1) {
    return state_.Add(truth.value(), prediction.value(), weight.value());
  }

  // The same as Add for each row, but faster. Returns how many were accepted.
  // Columns that differ in length cannot be paired up, so all their rows are
  // rejected, as kUnequalLengths. Uses about 40 KB of stack.
  size_t AddBatch(Column truths, Column predictions, Column weights = {}) {
    return state_.AddBatch(truths, predictions, weights);
  }

  // Why Add would reject this row, if it would.
  std::optional<Rejection> Check(Number truth, Number prediction, Number weight = 1) const {
    return state_.Check(truth.value(), prediction.value(), weight.value());
  }

  // With the option `cluster`, rows come only through these, and there is no buffer.
  bool Add(Number truth, Number prediction, Cluster cluster, Number weight = 1) {
    return state_.Add(AnyRow({truth, prediction, cluster}, weight));
  }
  size_t AddBatch(Column truths, Column predictions, const Clusters& clusters,
                  Column weights = {}) {
    return state_.AddBatch({truths, predictions, clusters}, weights);
  }
  std::optional<Rejection> Check(Number truth, Number prediction, Cluster cluster,
                                 Number weight = 1) const {
    return state_.Check(AnyRow({truth, prediction, cluster}, weight));
  }

 protected:
  explicit NumericInput(internal::State state) : state_(std::move(state)) {}

  internal::State state_;
};

// How a multiclass accumulator takes rows. The members mean the same, but there
// is no buffer.
class ClassInput {
 public:
  using Row = ClassRow;

  bool Add(ClassName truth, ClassName prediction, Number weight = 1) {
    return Add(ClassRow(std::move(truth), std::move(prediction), weight));
  }
  bool Add(const ClassRow& row) { return AddBatch({&row, 1}) == 1; }
  size_t AddBatch(std::span<const ClassRow> rows);
  // Takes columns, such as the pixels of two label images. Classes are texts, or integers of any
  // type, which are by far the fastest. For scores, pass ScoreOrder::Scores as the predictions.
  template <std::convertible_to<AnyColumn> Truths, std::convertible_to<AnyColumn> Predictions>
  requires(!internal::RangeOf<Truths, ClassRow>) size_t
      AddBatch(const Truths& truths, const Predictions& predictions, Column weights = {}) {
    return state_.AddBatch({truths, predictions}, weights);
  }
  std::optional<Rejection> Check(const ClassRow& row) const;

  bool Add(ClassName truth, ClassName prediction, Cluster cluster, Number weight = 1) {
    return Add(ClassRow(std::move(truth), std::move(prediction), weight), cluster);
  }
  bool Add(const ClassRow& row, Cluster cluster);
  size_t AddBatch(std::span<const ClassRow> rows, const Clusters& clusters);
  template <std::convertible_to<AnyColumn> Truths, std::convertible_to<AnyColumn> Predictions>
  size_t AddBatch(const Truths& truths, const Predictions& predictions, const Clusters& clusters,
                  Column weights = {}) {
    return state_.AddBatch({truths, predictions, clusters}, weights);
  }
  std::optional<Rejection> Check(const ClassRow& row, Cluster cluster) const;

 protected:
  explicit ClassInput(internal::State state) : state_(std::move(state)) {}

  internal::State state_;
};

// How a paired accumulator takes rows: with the predictions of two models.
class PairedInput {
 public:
  using Row = PairedRow;

  bool Add(Number truth, Number a, Number b, Number weight = 1) {
    return state_.Add(std::array{truth.value(), a.value(), b.value()}, weight.value());
  }
  size_t AddBatch(Column truths, Column a, Column b, Column weights = {}) {
    return state_.AddBatch({truths, a, b}, weights);
  }
  std::optional<Rejection> Check(Number truth, Number a, Number b, Number weight = 1) const {
    return state_.Check(std::array{truth.value(), a.value(), b.value()}, weight.value());
  }

  bool Add(Number truth, Number a, Number b, Cluster cluster, Number weight = 1) {
    return state_.Add(AnyRow({truth, a, b, cluster}, weight));
  }
  size_t AddBatch(Column truths, Column a, Column b, const Clusters& clusters,
                  Column weights = {}) {
    return state_.AddBatch({truths, a, b, clusters}, weights);
  }
  std::optional<Rejection> Check(Number truth, Number a, Number b, Cluster cluster,
                                 Number weight = 1) const {
    return state_.Check(AnyRow({truth, a, b, cluster}, weight));
  }

 protected:
  explicit PairedInput(internal::State state) : state_(std::move(state)) {}

  internal::State state_;
};

template <Task ForTask>
using InputOf = std::conditional_t<ForTask == Task::kMulticlass, ClassInput, NumericInput>;

namespace internal {

// The options of one of the first three tasks, unless the way that rows come in names others.
template <Task ForTask, class Input>
struct OptionsOf
    : std::tuple_element<static_cast<size_t>(ForTask),
                         std::tuple<RegressionOptions, BinaryOptions, MulticlassOptions>> {};
template <Task ForTask, class Input>
requires requires { typename Input::Options; }
struct OptionsOf<ForTask, Input> : std::type_identity<typename Input::Options> {};

}  // namespace internal

// The other members of Regression, Binary, Multiclass, MetricSet and the paired two.
//
// An accumulator's bytes and metrics depend only on its options and on which
// rows it holds: never on their order, the batch size, the tree of merges, the
// processor or the thread's floating-point mode.
//
// It is a value. A copy takes constant time, because it shares memory until one of
// the two changes. Copies are independent, and one that was moved from may only
// be assigned to or destroyed. It is thread-compatible: const members may run
// together, and any other needs the object to itself. Nothing throws but
// std::bad_alloc. A call that fails names the cause and changes nothing.
template <class Derived, Task ForTask, class Input = InputOf<ForTask>>
class Accumulator : public Input {
  using Input::state_;

 public:
  using Options = typename internal::OptionsOf<ForTask, Input>::type;

  // No rows, and the default options.
  Accumulator() : Accumulator(internal::State(Derived::info())) {}
  explicit Accumulator(internal::State state) : Input(std::move(state)) {}

  // Fails with kInvalidArgument for an unknown metric or an option out of range.
  static absl::StatusOr<Derived> Create(const Options& options) {
    return Wrap(internal::State::Create(Derived::info(), ByName(options)));
  }

  // Every metric that can be chosen.
  static std::span<const MetricInfo> AvailableMetrics() { return Derived::info().metrics.infos; }

  // Counts a row that the caller has rejected.
  void Reject(Rejection reason) { state_.Reject(reason); }

  // Adds the rows of `other`. Fails with kFailedPrecondition if the options
  // differ, and with kOutOfRange past 10^18 rows.
  absl::Status Merge(const Derived& other) { return state_.Merge(other.state_); }

  // Undoes Merge(other), exactly. Fails with kFailedPrecondition if the options
  // differ, if a statistic cannot subtract (a coarsened histogram cannot), or if
  // it is plain that `other` has rows that this lacks. Sums do not always show
  // that, so it is for the caller to subtract only what was added.
  absl::Status Subtract(const Derived& other) { return state_.Subtract(other.state_); }

  // The same rows with fewer metrics, as if only those had been chosen.
  absl::StatusOr<Derived> Narrow(const std::vector<std::string>& metrics) const {
    return Wrap(state_.Narrow(metrics));
  }

  // An accumulator with the same options and no rows.
  Derived Empty() const { return Derived(state_.Empty()); }

  // Frees the buffer of Add and packs the histograms, for an accumulator that is kept but seldom
  // added to. The next row unpacks them.
  void Compact() { internal::RunningState::Seal(state_); }

  Report Compute() const { return state_.Compute(); }

  // The running sums behind the metrics, for a monitoring system to aggregate.
  Sums ComputeSums() const { return state_.ComputeSums(); }

  uint64_t rows() const { return state_.rows(); }
  const Rejections& rejected() const { return state_.rejected(); }
  const Settings& settings() const { return state_.settings(); }

  // The canonical bytes of docs/reference/format.md: equal for equal options and rows.
  std::string Serialize() const { return state_.Serialize(); }

  // Takes any bytes. Fails with kInvalidArgument if they are not a state,
  // kDataLoss if it is damaged, kFailedPrecondition if it is of another task, and
  // kUnimplemented if it is too new or has a metric that this type lacks.
  static absl::StatusOr<Derived> Parse(std::string_view bytes) {
    return Wrap(internal::State::Parse(Derived::info(), bytes));
  }

  // These two are for the library's containers.
  std::string SerializeAfter(internal::EarlierParts& earlier) const {
    return state_.SerializeAfter(earlier);
  }
  static absl::StatusOr<Derived> ParseAfter(internal::EarlierParts& earlier,
                                            std::string_view bytes) {
    return Wrap(internal::State::ParseAfter(earlier, Derived::info(), bytes));
  }

 private:
  friend class AccumulatorView;
  friend class internal::StateAccess;
  static absl::StatusOr<Derived> Wrap(absl::StatusOr<internal::State> state) {
    if (!state.ok()) return state.status();
    return Derived(*std::move(state));
  }
};

// The parameter type of functions that read any accumulator, as those of curves.h
// do. Callers pass the accumulator itself.
class AccumulatorView {
 public:
  template <class Derived, Task ForTask, class Input>
  AccumulatorView(const Accumulator<Derived, ForTask, Input>& accumulator)
      : state_(&accumulator.state_) {}
  explicit AccumulatorView(const internal::State& state) : state_(&state) {}

  const internal::State& state() const { return *state_; }

 private:
  const internal::State* state_;
};

}  // namespace tallymark

#endif  // TALLYMARK_ACCUMULATOR_H_
