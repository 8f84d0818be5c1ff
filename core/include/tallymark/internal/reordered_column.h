#ifndef TALLYMARK_INTERNAL_REORDERED_COLUMN_H_
#define TALLYMARK_INTERNAL_REORDERED_COLUMN_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tallymark/column.h"

namespace tallymark::internal {

// A copy of some rows of any column, in another order.
class ReorderedColumn {
 public:
  // The row first + i goes to places[i]. Unless it holds lists, the column has `width` numbers a
  // row, which is 0 for a column of classes.
  void Fill(const AnyColumn& column, size_t width, size_t first, std::span<const uint32_t> places);

  // It is good until the next Fill.
  AnyColumn Rows(size_t start, size_t count) const {
    AnyColumn rows = column_;
    if (width_ == 0) {
      rows = ClassRows(start, count);
    } else if (rows.has_lists()) {
      rows.numbers = numbers_;
      rows.offsets = std::span(offsets_).subspan(start, count + 1);
    } else if (rows.numbers.present()) {
      rows.numbers = std::span(numbers_).subspan(start * width_, count * width_);
    }
    return rows;
  }

 private:
  AnyColumn ClassRows(size_t start, size_t count) const;
  void FillClasses(size_t first, std::span<const uint32_t> places);
  void FillLists(size_t first, std::span<const uint32_t> places);
  void FillNumbers(size_t first, std::span<const uint32_t> places);
  // The column's numbers from `first` on, as doubles, of which numbers_ has room for all.
  const double* Given(size_t first);

  AnyColumn column_ = Column();
  size_t width_ = 1;
  std::vector<double> widened_, numbers_;
  std::vector<int64_t> offsets_;
  // Classes stay in the form that they came in, since codes and integers are added faster.
  std::vector<std::string_view> texts_;
  std::vector<int32_t> codes_;
  std::vector<int64_t> integers_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_REORDERED_COLUMN_H_
