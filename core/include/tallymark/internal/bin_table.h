#ifndef TALLYMARK_INTERNAL_BIN_TABLE_H_
#define TALLYMARK_INTERNAL_BIN_TABLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tallymark/internal/fixed_weight.h"

namespace tallymark::internal {

class BinRun;

// No bin has this key, which is above all others.
inline constexpr uint64_t kNoKey = ~uint64_t{0};

template <class Weight>
struct BasicBin {
  uint64_t key;
  std::array<Weight, 2> weight;  // of the negative and the positive rows

  bool IsEmpty() const { return weight[0] == Weight() && weight[1] == Weight(); }
  void Add(const BasicBin& other) {
    weight[0] += other.weight[0];
    weight[1] += other.weight[1];
  }
  void Subtract(const BasicBin& other) {
    weight[0] -= other.weight[0];
    weight[1] -= other.weight[1];
  }
};

using Bin = BasicBin<FixedWeight>;
using WholeBin = BasicBin<uint64_t>;

// A hash table from key to a Bin's weights. It is our own for two reasons. A
// bin of whole weights takes 16 bytes, not 72: fractions and large counts go to
// a second array, which exists only once needed. And coarsened keys are nearly
// consecutive, which Fibonacci hashing spreads almost without collisions.
class BinTable {
 public:
  size_t size() const { return size_; }

  // Makes room for this many bins in all.
  void Reserve(size_t bins);

  // Adds a weight of 1 to each keys[i] >> shift, on the side that labels[i] names.
  void AddUnits(std::span<const uint64_t> keys, int shift, std::span<const double> labels);

  void Add(uint64_t key, bool positive, const FixedWeight& weight);
  // These add every bin of the other, without the lowest `bits` bits of its key.
  void Add(const BinTable& other, int bits);
  void Add(const BinRun& run, int bits);

  BinRun Sorted() const;

 private:
  // It has no initializers, so that room for sorting slots costs nothing to make.
  struct Slot {
    uint64_t key;
    std::array<uint32_t, 2> count;
  };

  void Add(const Bin& bin);
  void Add(const WholeBin& bin);
  size_t Locate(uint64_t key);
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
