#ifndef TALLYMARK_DYNAMIC_ANY_ROW_H_
#define TALLYMARK_DYNAMIC_ANY_ROW_H_

#include <variant>

#include "readers/row.h"
#include "tallymark/rows.h"

namespace tallymark {

// The values of a row of any task. The members are NumericRow's.
struct AnyRow {
  explicit AnyRow(const NumericRow& row) : held(row) {}
  explicit AnyRow(const PairedRow& row) : held(row) {}
  explicit AnyRow(ClassRow row) : held(std::move(row)) {}

  // Zero stands in for an absent number, and is valid for any task.
  static AnyRow Of(const readers::Row& row) {
    if (row.classes) return AnyRow(*row.classes);
    if (row.rival) {
      return AnyRow(
          PairedRow(row.truth.value_or(0), row.prediction.value_or(0), *row.rival, row.weight));
    }
    return AnyRow(NumericRow(row.truth.value_or(0), row.prediction.value_or(0), row.weight));
  }

  auto Apply(auto function) const { return function(*this); }

  void Encode(Encoder& out) const {
    out.Unsigned(held.index());
    std::visit([&](const auto& row) { row.Encode(out); }, held);
  }
  static AnyRow Decode(Decoder& in) {
    const uint64_t index = in.Unsigned();
    if (index == 0) return AnyRow(NumericRow::Decode(in));
    return index == 1 ? AnyRow(ClassRow::Decode(in)) : AnyRow(PairedRow::Decode(in));
  }

  std::variant<NumericRow, ClassRow, PairedRow> held;
};

}  // namespace tallymark

#endif  // TALLYMARK_DYNAMIC_ANY_ROW_H_
