#include "tallymark/internal/row_buffer.h"

#include <algorithm>

#include "engine/number_rows.h"
#include "exact/double_bits.h"
#include "kernels/selection.h"

namespace tallymark::internal {
namespace {

// A service holds thousands of accumulators that see few rows each.
constexpr size_t kFirstCapacity = 8;
constexpr size_t kGrowth = 5;

bool CopyColumnIfIn(const ValueSet& set, const Column& column, double* out) {
  const double* values = column.doubles();
  if (values == nullptr) column.Read(0, column.size(), out);
  return CopyIfIn(set, values != nullptr ? values : out, column.size(), out);
}

}  // namespace

// Makes room for `rows` more. It grows to at most `most` rows, which must be enough.
inline void RowBuffer::Reserve(const NumberRows& rules, size_t rows, size_t most, bool weighted) {
  const size_t needed = size_ + rows;
  const size_t capacity = storage_ ? storage_->capacity : 0;
  if (needed > capacity) {
    const size_t wanted = std::max({kFirstCapacity, kGrowth * capacity, std::bit_ceil(needed)});
    Grow(rules, std::min(wanted, most), weighted || (storage_ && storage_->weighted));
  } else if (weighted && !storage_->weighted) {
    Grow(rules, capacity, weighted);
  }
}

void RowBuffer::Grow(const NumberRows& rules, size_t capacity, bool weighted) {
  const size_t width = rules.width();
  const bool plain = !weighted && rules.TakesAnyTwoNumbers();
  Shared<Storage> grown(new (width + (weighted ? 1 : 0), capacity)
                            Storage{.plain_end = plain ? kInfinityBits << 1 : 0,
                                    .sets = {rules.values(0), rules.values(1)},
                                    .reads = static_cast<uint32_t>(reads()),
                                    .capacity = static_cast<uint16_t>(capacity),
                                    .width = static_cast<uint8_t>(width),
                                    .weighted = weighted,
                                    .takes_pairs = width == 2 && !rules.IgnoresAGoodTruth()});
  if (storage_) {
    for (size_t place = 0; place < width + (storage_->weighted ? 1 : 0); ++place)
      std::copy_n(storage_->column(place), size_, grown->column(place));
    if (weighted && !storage_->weighted) std::fill_n(grown->column(width), size_, 1);
  }
  storage_ = std::move(grown);
  room_ = static_cast<uint32_t>(std::min(capacity, kMostSingleRows));
}

void RowBuffer::Add(const NumberRows& rules, std::span<const double> values, double weight) {
  Reserve(rules, 1, kMostSingleRows, !IsOne(weight));
  for (size_t place = 0; place < values.size(); ++place)
    storage_->column(place)[size_] = values[place];
  if (storage_->weighted) storage_->column(values.size())[size_] = weight;
  ++size_;
}

bool RowBuffer::TryAdd(const NumberRows& rules, std::span<const Column> columns, Column weights) {
  if (rules.IgnoresAGoodTruth()) return false;
  const size_t rows = columns[0].size();
  Reserve(rules, rows, kMostRows, weights.present());
  for (size_t place = 0; place < columns.size(); ++place) {
    if (!CopyColumnIfIn(rules.values(place), columns[place], storage_->column(place) + size_))
      return false;
  }
  if (storage_->weighted) {
    double* out = storage_->column(columns.size()) + size_;
    if (!weights.present()) {
      std::fill_n(out, rows, 1);
    } else if (!CopyColumnIfIn(kGoodWeights, weights, out)) {
      return false;
    }
  }
  size_ += static_cast<uint32_t>(rows);
  return true;
}

Column RowBuffer::Read(std::span<Column> columns) const {
  // The count only guides speed, so readers need not lock the bus to get it right.
  storage_->reads.store(static_cast<uint32_t>(reads() + 1), std::memory_order_relaxed);
  const auto filled = [&](size_t place) { return std::span(storage_->column(place), size()); };
  for (size_t place = 0; place < storage_->width; ++place) columns[place] = filled(place);
  return storage_->weighted ? Column(filled(storage_->width)) : Column();
}

void RowBuffer::Clear() {
  if (room_ == 0 || !storage_.IsOnlyOwner()) {
    *this = RowBuffer();
    return;
  }
  size_ = 0;
  storage_->reads.store(0, std::memory_order_relaxed);
}

}  // namespace tallymark::internal
