#ifndef TALLYMARK_ROWS_H_
#define TALLYMARK_ROWS_H_

// Rows as values, for whoever must keep them before adding them.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tallymark/column.h"
#include "tallymark/encoding.h"

namespace tallymark {

// A row of a regression or binary task.
struct NumericRow {
  NumericRow(Number row_truth, Number row_prediction, Number row_weight = 1)
      : truth(row_truth.value()), prediction(row_prediction.value()), weight(row_weight.value()) {}

  // Calls `function` with the arguments that Add takes for this row.
  auto Apply(auto function) const { return function(truth, prediction, weight); }

  void Encode(Encoder& out) const;
  static NumericRow Decode(Decoder& in);

  double truth, prediction, weight;
};

// A row with the predictions of two models, for paired.h.
struct PairedRow {
  PairedRow(Number row_truth, Number row_a, Number row_b, Number row_weight = 1)
      : truth(row_truth.value()), a(row_a.value()), b(row_b.value()), weight(row_weight.value()) {}

  auto Apply(auto function) const { return function(truth, a, b, weight); }

  void Encode(Encoder& out) const;
  static PairedRow Decode(Decoder& in);

  double truth, a, b, weight;
};

// A class is known by its name. An integer stands for its decimal digits.
struct ClassName {
  template <std::convertible_to<std::string_view> Text>
  ClassName(const Text& name) : text(std::string_view(name)) {}
  template <std::integral Integer>
  ClassName(Integer number) : text(std::to_string(number)) {}

  std::string text;
};

// A row of a multiclass task, with either a predicted class or scores. An empty
// name is a missing value.
struct ClassRow {
  ClassRow() = default;
  ClassRow(ClassName true_class, ClassName predicted_class, Number row_weight = 1)
      : truth(std::move(true_class.text)),
        prediction(std::move(predicted_class.text)),
        weight(row_weight.value()) {}

  auto Apply(auto function) const { return function(*this); }

  void Encode(Encoder& out) const;
  static ClassRow Decode(Decoder& in);

  std::string truth;
  std::string prediction;
  // One for each class, in the bytewise order of their names: see ScoreOrder.
  std::vector<double> scores;
  double weight = 1;
};

// Which figures a row counts in. A monitor that has estimates beside its realized figures gives its
// state each row in two halves, as the prediction and the label come. They are not for users.
enum class RowPart { kWhole, kEstimated, kRealized };

// A row of any task. It holds the values of the task's columns in their order, with the numbers
// apart from the texts. A column with parts, or a list, has all its numbers in turn, and class
// scores are in the order that ClassRow has them. A Cluster comes last.
struct AnyRow {
  AnyRow() = default;
  // For a task of numbers alone, as in AnyRow({truth, prediction}, weight).
  AnyRow(std::initializer_list<Number> values, Number row_weight = 1);
  AnyRow(const NumericRow& row) : numbers{row.truth, row.prediction}, weight(row.weight) {}
  AnyRow(const PairedRow& row) : numbers{row.truth, row.a, row.b}, weight(row.weight) {}
  AnyRow(ClassRow row);

  // These give the row its next column, as in AnyRow().AppendList(truths).AppendList(scores).
  AnyRow& Append(Column parts);
  AnyRow& AppendList(Column items);

  auto Apply(auto function) const { return function(*this); }
  void Encode(Encoder& out) const;
  static AnyRow Decode(Decoder& in);

  absl::InlinedVector<double, 3> numbers;
  std::vector<std::string> texts;
  double weight = 1;
  RowPart part = RowPart::kWhole;
  // For each column of lists, how many of the numbers it has.
  absl::InlinedVector<uint32_t, 2> lengths;
};

// The order in which a model gives its scores. It is not part of a state, so
// models that order the same classes differently still merge.
class ScoreOrder {
 public:
  explicit ScoreOrder(const std::vector<std::string>& classes);

  // Any other number of scores than of classes gives a row that is rejected.
  ClassRow Row(ClassName truth, Column scores, Number weight = 1) const;
  // The scores of many rows, one row after another, as a column of a batch. It refers to this.
  AnyColumn Scores(Column scores) const;

  // For each class in the bytewise order of their names, the place of its score.
  const std::vector<size_t>& places() const { return places_; }

 private:
  std::vector<size_t> places_;
};

}  // namespace tallymark

#endif  // TALLYMARK_ROWS_H_
