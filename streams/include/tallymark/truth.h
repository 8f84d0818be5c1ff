#ifndef TALLYMARK_TRUTH_H_
#define TALLYMARK_TRUTH_H_

// A truth that comes apart from its prediction, and the row that the two make.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tallymark/any_accumulator.h"

namespace tallymark {

// A number, the name of a class, or the numbers of a column with parts or lists.
using AnyTruth = std::variant<double, std::string, std::vector<double>>;
using TruthView = std::variant<double, std::string_view, std::span<const double>>;

// For an AnyTruth, or a variant of some of its types.
template <class... Kinds>
TruthView ViewOf(const std::variant<Kinds...>& truth) {
  return std::visit([](const auto& held) { return TruthView(held); }, truth);
}

// Takes the rows of a state apart, and puts them together. A prediction is a row without its first
// column.
class RowHalves {
 public:
  explicit RowHalves(const AnyAccumulator& like);

  bool truth_is_class() const { return width_ == 0; }

  // The row must have the state's columns, or at least the first.
  TruthView TruthOf(const AnyRow& row) const;
  AnyTruth CopyTruthOf(const AnyRow& row) const;
  void RemoveTruth(AnyRow& row) const;

  // One number stands for every part or item of the truth, as a default label does.
  AnyRow Joined(TruthView truth, AnyRow prediction) const;
  // With valid values for the half that has yet to come.
  AnyRow WithAnyTruth(AnyRow prediction) const;
  AnyRow WithAnyPrediction(TruthView truth) const;

  // Why a row with this label would be rejected, whatever its prediction.
  std::optional<Rejection> CheckLabel(TruthView truth) const;

 private:
  AnyAccumulator like_;
  size_t width_;  // of the truth, as ColumnInfo::NumbersIn gives it
  bool is_list_;
  bool has_parts_;
  AnyRow prediction_;  // a valid one, whose lists have one item
};

}  // namespace tallymark

#endif  // TALLYMARK_TRUTH_H_
