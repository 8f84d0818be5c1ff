#ifndef TALLYMARK_ESTIMATE_H_
#define TALLYMARK_ESTIMATE_H_

// What a binary model's metrics should be, before any label has come. A row with the probability p
// counts as a positive one of weight p, and as a negative one of weight 1 - p.
//
//   tallymark::EstimatedBinary today;
//   today.Add(probability);  // optional weight
//   today.Compute().Get("estimated_roc_auc");
//
// The figures hold only as far as the probabilities are calibrated, which they cannot show. Their
// names start with kEstimatePrefix, they have no intervals, and these states merge with no other
// kind. Scores are probabilities or logits. accumulator.h describes the members.

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <ranges>
#include <utility>

#include "tallymark/accumulator.h"

namespace tallymark {

// How an accumulator takes rows that have no truth.
class UnlabeledInput {
 public:
  using Row = AnyRow;

  bool Add(Number score, Number weight = 1) { return Add(AnyRow({score}, weight)); }
  bool Add(const AnyRow& row) { return state_.Add(row); }
  size_t AddBatch(Column scores, Column weights = {}) {
    return state_.AddBatch(Columns{AnyColumn(scores)}, weights);
  }
  // A label and a score would otherwise pass for a score and its weight.
  template <std::integral Label, class Score>
  bool Add(Label, Score) = delete;
  template <std::ranges::range Labels, class Scores>
  requires std::integral<std::ranges::range_value_t<Labels>> size_t AddBatch(const Labels&,
                                                                             const Scores&)
  = delete;

  std::optional<Rejection> Check(Number score, Number weight = 1) const {
    return Check(AnyRow({score}, weight));
  }
  std::optional<Rejection> Check(const AnyRow& row) const { return state_.Check(row); }

 protected:
  explicit UnlabeledInput(internal::State state) : state_(std::move(state)) {}

  internal::State state_;
};

// The same for rows that have one.
class LabeledInput {
 public:
  using Row = NumericRow;

  bool Add(Number truth, Number score, Number weight = 1) {
    return state_.Add(NumericRow(truth, score, weight));
  }
  size_t AddBatch(Column truths, Column scores, Column weights = {}) {
    return state_.AddBatch(Columns{truths, scores}, weights);
  }
  std::optional<Rejection> Check(Number truth, Number score, Number weight = 1) const {
    return state_.Check(NumericRow(truth, score, weight));
  }

 protected:
  explicit LabeledInput(internal::State state) : state_(std::move(state)) {}

  internal::State state_;
};

// The estimates alone. Each also answers to the name of the figure that it estimates.
class EstimatedBinary : public Accumulator<EstimatedBinary, Task::kBinary, UnlabeledInput> {
 public:
  using Accumulator::Accumulator;

  // It also fails for an option that only realized figures have, such as `ignore`.
  static absl::StatusOr<EstimatedBinary> Create(const BinaryOptions& options);
  static const TaskInfo& info();
};

// The metrics of Binary, with the estimates beside them: choosing roc_auc gives estimated_roc_auc
// too. In a Monitor with `wait`, a prediction counts in the estimates at once, and in the realized
// figures when its label comes.
class BinaryWithEstimate : public Accumulator<BinaryWithEstimate, Task::kBinary, LabeledInput> {
 public:
  using Accumulator::Accumulator;

  static const TaskInfo& info();
};

}  // namespace tallymark

#endif  // TALLYMARK_ESTIMATE_H_
