#ifndef TALLYMARK_INTERNAL_ROW_BUFFER_H_
#define TALLYMARK_INTERNAL_ROW_BUFFER_H_

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

#include "tallymark/column.h"
#include "tallymark/internal/shared.h"
#include "tallymark/internal/value_set.h"

namespace tallymark::internal {

class NumberRows;

// Good rows of numbers that wait until there are enough of them to be worth a block. It starts
// small and grows, and has a column of weights only once a row has needed one.
//
// A copy borrows the rows that are there, and cannot add to them. The original goes on writing
// after those rows, which the copy never looks past, so neither has to copy anything.
class RowBuffer {
 public:
  // The call that finds the buffer full pays for the whole block. More single rows would raise
  // their throughput, but also the tail of their latency.
  static constexpr size_t kMostSingleRows = 144;
  static constexpr size_t kMostRows = 384;

  RowBuffer() = default;
  RowBuffer(const RowBuffer& other) : size_(other.size_) {
    if (size_ > 0) storage_ = other.storage_;
  }
  RowBuffer(RowBuffer&& other) noexcept { *this = std::move(other); }
  RowBuffer& operator=(const RowBuffer& other) { return *this = RowBuffer(other); }
  RowBuffer& operator=(RowBuffer&& other) noexcept {
    storage_ = std::move(other.storage_);
    size_ = std::exchange(other.size_, 0);
    room_ = std::exchange(other.room_, 0);
    return *this;
  }
  ~RowBuffer() = default;

  size_t size() const { return size_; }
  bool IsBorrowed() const { return size_ > 0 && room_ == 0; }
  // About how often Read has been called for these rows, here or on a copy.
  size_t reads() const { return size_ > 0 ? storage_->reads.load(std::memory_order_relaxed) : 0; }

  // Adds a row of two numbers if it is plainly good and there is room.
  bool TryAdd(double truth, double prediction, double weight) {
    const size_t row = size_;
    if (row >= room_) return false;
    if (!storage_->IsPlain(truth) || !storage_->IsPlain(prediction) || !IsOne(weight))
        [[unlikely]] {
      if (!storage_->Takes(truth, prediction, weight)) return false;
      if (storage_->weighted) storage_->column(2)[row] = weight;
    }
    storage_->column(0)[row] = truth;
    storage_->column(1)[row] = prediction;
    size_ = static_cast<uint32_t>(row + 1);
    return true;
  }

  // Adds a good row. The buffer must not be borrowed, and must have under kMostSingleRows.
  void Add(const NumberRows& rules, std::span<const double> values, double weight);
  // Adds the rows if all are plainly good, and otherwise none. The buffer must not be borrowed,
  // and must have at most kMostRows with them.
  bool TryAdd(const NumberRows& rules, std::span<const Column> columns, Column weights);

  // Writes the columns of the rows, of which there must be some, and returns their weights.
  Column Read(std::span<Column> columns) const;

  // Drops the rows, and keeps their memory unless a copy has it too.
  void Clear();

 private:
  // The columns follow it in memory, with the weights last.
  struct alignas(16) Storage {
    static void* operator new(size_t bytes, size_t columns, size_t rows) {
      return ::operator new(bytes + columns * rows * sizeof(double));
    }
    static void operator delete(void* memory) { ::operator delete(memory); }

    double* column(size_t place) { return reinterpret_cast<double*>(this + 1) + place * capacity; }

    bool IsPlain(double x) const { return std::bit_cast<uint64_t>(x) << 1 < plain_end; }
    bool Takes(double truth, double prediction, double weight) const {
      return takes_pairs && sets[0].Has(truth) && sets[1].Has(prediction) &&
             (weighted ? kGoodWeights.Has(weight) : IsOne(weight));
    }

    std::atomic<size_t> owners = 1;
    // Rows of any two finite numbers, without weights, need only this one test, which is half the
    // cost of Takes. It is the bits of infinity less the sign for them, and 0 for any other rows.
    uint64_t plain_end;
    std::array<ValueSet, 2> sets;  // of the first two columns
    std::atomic<uint32_t> reads = 0;
    uint16_t capacity;
    uint8_t width;  // without the weights
    bool weighted;
    bool takes_pairs;  // whether a row is two numbers, and `sets` is all that they must pass
  };

  static bool IsOne(double x) { return std::bit_cast<uint64_t>(x) == std::bit_cast<uint64_t>(1.0); }

  void Reserve(const NumberRows& rules, size_t rows, size_t most, bool weighted);
  void Grow(const NumberRows& rules, size_t capacity, bool weighted);

  Shared<Storage> storage_;
  uint32_t size_ = 0;
  uint32_t room_ = 0;  // how many rows single ones may bring it to; 0 for a copy
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_ROW_BUFFER_H_
