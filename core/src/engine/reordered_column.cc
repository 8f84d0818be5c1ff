#include "tallymark/internal/reordered_column.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace tallymark::internal {

void ReorderedColumn::Fill(const AnyColumn& column, size_t width, size_t first,
                           std::span<const uint32_t> places) {
  column_ = column;
  width_ = width;
  if (width == 0) {
    FillClasses(first, places);
  } else if (column.has_lists()) {
    FillLists(first, places);
  } else if (column.numbers.present()) {
    FillNumbers(first, places);
  }
}

void ReorderedColumn::FillClasses(size_t first, std::span<const uint32_t> places) {
  const auto fill = [&](const auto& from, auto& to) {
    to.resize(places.size());
    for (size_t row = 0; row < places.size(); ++row) to[places[row]] = from[first + row];
  };
  if (const std::optional<Integers> integers = column_.numbers.integers()) {
    fill(*integers, integers_);
  } else if (column_.texts.codes() != nullptr) {
    fill(column_.texts.codes(), codes_);
  } else {
    fill(column_.texts, texts_);
  }
}

AnyColumn ReorderedColumn::ClassRows(size_t start, size_t count) const {
  if (const std::optional<Integers> integers = column_.numbers.integers()) {
    const int64_t* const values = integers_.data() + start;
    if (integers->is_signed) return std::span(values, count);
    return std::span(reinterpret_cast<const uint64_t*>(values), count);
  }
  if (column_.texts.codes() == nullptr) return std::span(texts_).subspan(start, count);
  return *TextColumn::Dictionary(std::span(codes_).subspan(start, count), column_.texts.values());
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
