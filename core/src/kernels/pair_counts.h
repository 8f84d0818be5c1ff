#ifndef TALLYMARK_KERNELS_PAIR_COUNTS_H_
#define TALLYMARK_KERNELS_PAIR_COUNTS_H_

// Counts pairs of small whole numbers, as the pixels of two label images are.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "tallymark/column.h"

namespace tallymark::internal {

// A square table with a count for each pair of values from `least` to `least + side - 1`. Its rows
// are the truths. One more count follows them, for the rows whose truth is `ignored`.
struct PairTable {
  int32_t least = 0;
  uint32_t side = 0;
  std::optional<int32_t> ignored = std::nullopt;
  // Neighbouring rows go to different copies of the table, so that none waits for the one before.
  // Several of these may be the same copy.
  std::array<uint32_t*, 4> copies = {};
};

// How many rows CountPairs takes or leaves at once.
inline constexpr size_t kPairChunk = 256;

// Counts the rows from `first` on, and returns where it stopped: less than a chunk before `end`, or
// at a chunk that has a pair outside the table. The caller sees to it that no count overflows.
size_t CountPairs(const Integers& truths, const Integers& predictions, size_t first, size_t end,
                  const PairTable& table);

}  // namespace tallymark::internal

#endif  // TALLYMARK_KERNELS_PAIR_COUNTS_H_
