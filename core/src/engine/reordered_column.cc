#include "tallymark/internal/reordered_column.h"

#include <algorithm>
#include <numeric>

namespace tallymark::internal {

void ReorderedColumn::Fill(const AnyColumn& column, size_t width, size_t first,
                           std::span<const uint32_t> places) {
  column_ = column;
  width_ = width;
  if (column.texts.present()) {
    texts_.resize(places.size());
    for (size_t row = 0; row < places.size(); ++row)
      texts_[places[row]] = column.texts[first + row];
  } else if (column.has_lists()) {
    FillLists(first, places);
  } else if (column.numbers.present()) {
    FillNumbers(first, places);
  }
}

const double* ReorderedColumn::Given(size_t first) {
  if (column_.numbers.doubles() != nullptr) return column_.numbers.doubles() + first;
  widened_.resize(numbers_.size());
  column_.numbers.Read(first, widened_.size(), widened_.data());
  return widened_.data();
}

void ReorderedColumn::FillLists(size_t first, std::span<const uint32_t> places) {
  const std::span<const int64_t> given = column_.offsets.subspan(first, places.size() + 1);
  offsets_.assign(given.size(), 0);
  for (size_t row = 0; row < places.size(); ++row)
    offsets_[places[row] + 1] = given[row + 1] - given[row];
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  numbers_.resize(static_cast<size_t>(offsets_.back()));
  const double* from = Given(static_cast<size_t>(given[0]));
  for (size_t row = 0; row < places.size(); ++row) {
    std::copy_n(from + (given[row] - given[0]), given[row + 1] - given[row],
                numbers_.data() + offsets_[places[row]]);
  }
}

void ReorderedColumn::FillNumbers(size_t first, std::span<const uint32_t> places) {
  const size_t width = width_;
  numbers_.resize(places.size() * width);
  const double* const from = Given(first * width);
  double* const to = numbers_.data();
  if (width == 1) {
    for (size_t row = 0; row < places.size(); ++row) to[places[row]] = from[row];
  } else {
    for (size_t row = 0; row < places.size(); ++row)
      std::copy_n(from + row * width, width, to + places[row] * width);
  }
}

}  // namespace tallymark::internal
