#ifndef TALLYMARK_INTERNAL_BIN_LOG_H_
#define TALLYMARK_INTERNAL_BIN_LOG_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "tallymark/internal/bin_table.h"

namespace tallymark::internal {

// Estimates how many distinct keys it has seen, to about 3%: a HyperLogLog. It decides only when
// memory is tidied, and never reaches a result.
class DistinctKeys {
 public:
  void Add(std::span<const uint64_t> keys);
  // It may be up to a thousand too high, which matters only for very few keys.
  size_t Estimate() const;

 private:
  static constexpr int kRegisterBits = 10;

  std::vector<uint8_t> ranks_;  // none until a key comes
};

// A bin for each distinct key, however many there are. A hash table of that size would miss the
// cache on every row, so rows are only appended, and are sorted when they are read.
//
// They are also sorted into a run, where a repeated key takes no more room, once the log outgrows
// 14 bytes for each distinct key. Rows without repeats or weights never get there.
class BinLog {
 public:
  // Labels are 0 or 1. Weights are positive, or absent for all 1.
  void AddRows(std::span<const uint64_t> keys, std::span<const double> labels,
               std::span<const double> weights);
  void Add(std::shared_ptr<const BinRun> run);
  void Add(const BinLog& other);

  // Never null.
  std::shared_ptr<const BinRun> Sorted() const;

 private:
  struct Chunk {
    std::vector<uint64_t> keys;
    std::vector<uint8_t> labels;
    std::vector<double> weights;  // none while all are 1

    size_t bytes() const { return 9 * keys.size() + 8 * weights.size(); }
  };

  template <class Label>
  void Append(std::span<const uint64_t> keys, std::span<const Label> labels,
              std::span<const double> weights);
  void CloseChunk();
  std::vector<const Chunk*> Chunks() const;
  static BinRun SortedUnits(std::span<const Chunk* const> chunks, size_t rows);
  static BinRun SortedWeights(std::span<const Chunk* const> chunks, size_t count);

  // Each is less than a third the size of the one before, so together they are not much larger
  // than the first, and a bin is merged only a logarithmic number of times.
  std::vector<std::shared_ptr<const BinRun>> runs_;
  // Copies share these, so a write after a copy takes little time however long the log is.
  std::vector<std::shared_ptr<const Chunk>> full_;
  size_t full_bytes_ = 0;
  Chunk open_;
  DistinctKeys distinct_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_BIN_LOG_H_
