#ifndef TALLYMARK_OUTPUTS_INPUT_H_
#define TALLYMARK_OUTPUTS_INPUT_H_

// How Multilabel, Quantiles and MultioutputRegression take rows, which have a prediction for each
// output of the model.

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <utility>

#include "tallymark/accumulator.h"

namespace tallymark {

// `Truth` is a Column, with a truth for each output, or one Number for them all.
template <class Truth>
struct OutputsRow : AnyRow {
  OutputsRow(AnyRow row) : AnyRow(std::move(row)) {}
  OutputsRow(Truth truth, Column predictions, Number row_weight = 1) {
    weight = row_weight.value();
    if constexpr (std::same_as<Truth, Number>) {
      Append(std::array{truth.value()}).Append(predictions);
    } else if (truth.size() == predictions.size()) {
      Append(truth).Append(predictions);
    }
  }
};

// The members mean what those of NumericInput do. Each row's numbers are in the order in which the
// options list the outputs, and a row with more or fewer of them is rejected, as kUnequalLengths.
template <class Truth, class OptionsOfTask>
class OutputsInput {
 public:
  using Row = OutputsRow<Truth>;
  using Options = OptionsOfTask;

  bool Add(Truth truth, Column predictions, Number weight = 1) {
    return Add(Row(truth, predictions, weight));
  }
  bool Add(const AnyRow& row) { return state_.Add(row); }
  // The rows come one after another, as in a row-major matrix. This is much faster than Add.
  size_t AddBatch(Column truths, Column predictions, Column weights = {}) {
    return state_.AddBatch({truths, predictions}, weights);
  }
  std::optional<Rejection> Check(Truth truth, Column predictions, Number weight = 1) const {
    return Check(Row(truth, predictions, weight));
  }
  std::optional<Rejection> Check(const AnyRow& row) const { return state_.Check(row); }

  // With the option `cluster`, rows come only through these.
  bool Add(Truth truth, Column predictions, Cluster cluster, Number weight = 1) {
    Row row(truth, predictions, weight);
    return Add(row.Append(std::array{Number(cluster).value()}));
  }
  size_t AddBatch(Column truths, Column predictions, const Clusters& clusters,
                  Column weights = {}) {
    return state_.AddBatch({truths, predictions, clusters}, weights);
  }

 protected:
  explicit OutputsInput(internal::State state) : state_(std::move(state)) {}

  internal::State state_;
};

}  // namespace tallymark

#endif  // TALLYMARK_OUTPUTS_INPUT_H_
