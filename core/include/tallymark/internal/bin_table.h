#ifndef TALLYMARK_INTERNAL_BIN_TABLE_H_
#define TALLYMARK_INTERNAL_BIN_TABLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tallymark/internal/fixed_weight.h"

namespace tallymark::internal {

struct Bin {
  uint64_t key;
  std::array<FixedWeight, 2> weight;  // of the negative and the positive rows
};

// A hash table from key to a Bin's weights. It is our own for two reasons. A
// bin of whole weights takes 16 bytes, not 72: fractions and large counts go to
// a second array, which exists only once needed. And coarsened keys are nearly
// consecutive, which Fibonacci hashing spreads almost without collisions.
class BinTable {
 public:
  static constexpr uint64_t kNoKey = ~uint64_t{0};

  size_t size() const { return size_; }

  // Makes room for this many bins in all.
  void Reserve(size_t bins);

  // Adds a weight of 1 to each keys[i] >> shift, on the side that labels[i] names.
  void AddUnits(std::span<const uint64_t> keys, int shift, std::span<const double> labels);

  void Add(uint64_t key, bool positive, const FixedWeight& weight);
  void Add(const Bin& bin);

  // In no particular order.
  template <class Function>
  void ForEach(Function function) const {
    for (size_t index = 0; index < slots_.size(); ++index) {
      if (slots_[index].key != kNoKey) function(BinAt(index));
    }
  }

  std::vector<Bin> Sorted() const;

 private:
  struct Slot {
    uint64_t key = kNoKey;
    std::array<uint32_t, 2> count = {};
  };

  size_t Locate(uint64_t key);
  size_t Insert(uint64_t key);
  size_t Probe(uint64_t key) const;
  void AddUnitAway(uint64_t key, bool positive);
  void AddAt(size_t index, bool positive, const FixedWeight& weight);
  Bin BinAt(size_t index) const;

  std::vector<Slot> slots_;                       // none, or a power of two
  std::vector<std::array<FixedWeight, 2>> rest_;  // none, or one for each slot
  size_t size_ = 0;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_BIN_TABLE_H_
