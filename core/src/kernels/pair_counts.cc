#include "kernels/pair_counts.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pair_counts.cc"
#include "hwy/foreach_target.h"
// Per-target headers come after foreach_target.h.
#include "hwy/cache_control.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace tallymark::internal::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Rows are counted in groups of this many, for which a word has a bit each.
constexpr size_t kGroupRows = 64;
// A group with more runs of equal pairs than this is counted row by row.
constexpr size_t kMostRuns = 24;
constexpr size_t kRowsFetchedAhead = 2 * kPairChunk;

// A Cell is an unsigned type that can hold the place of any count. A narrow one fills a vector with
// more rows. The compiler makes vectors of the plain loops here, which Highway would need written
// anew for each pair of types.

// The low bits of a chunk's values, and whether each fits in a Cell with a sign.
template <class T, class Cell>
HWY_INLINE bool NarrowFrom(const void* data, size_t first, Cell* HWY_RESTRICT out) {
  using Bits = std::make_unsigned_t<T>;
  constexpr auto kLargest = static_cast<Bits>(std::numeric_limits<std::make_signed_t<Cell>>::max());
  constexpr auto kShift = static_cast<Bits>(std::is_signed_v<T> ? kLargest + 1 : 0);
  const char* bytes = static_cast<const char*>(data) + first * sizeof(T);
  Bits bits = 0;
#pragma GCC unroll 2
  for (size_t row = 0; row < kPairChunk; ++row) {
    T value;
    std::memcpy(&value, bytes + row * sizeof(T), sizeof(T));
    out[row] = static_cast<Cell>(value);  // NOLINT(bugprone-signed-char-misuse): it keeps its sign
    bits |= static_cast<Bits>(static_cast<Bits>(value) + kShift);
  }
  return sizeof(T) < sizeof(Cell) || bits <= kShift + kLargest;
}

template <class Cell>
HWY_INLINE bool Narrow(const Integers& column, size_t first, Cell* out) {
  switch (column.bytes) {
    case 1:
      return column.is_signed ? NarrowFrom<int8_t>(column.data, first, out)
                              : NarrowFrom<uint8_t>(column.data, first, out);
    case 2:
      return column.is_signed ? NarrowFrom<int16_t>(column.data, first, out)
                              : NarrowFrom<uint16_t>(column.data, first, out);
    case 4:
      return column.is_signed ? NarrowFrom<int32_t>(column.data, first, out)
                              : NarrowFrom<uint32_t>(column.data, first, out);
    default:
      return column.is_signed ? NarrowFrom<int64_t>(column.data, first, out)
                              : NarrowFrom<uint64_t>(column.data, first, out);
  }
}

// The place of each row's count, and whether the table has them all.
template <class Cell>
HWY_INLINE bool FindCells(const Cell* truths, const Cell* predictions, const PairTable& table,
                          Cell* HWY_RESTRICT cells) {
  const auto least = static_cast<Cell>(table.least);
  const auto ignored = static_cast<Cell>(table.ignored.value_or(0));
  const auto ignores = static_cast<Cell>(table.ignored ? -1 : 0);
  const auto side = static_cast<Cell>(table.side);
  Cell largest = 0;
#pragma GCC unroll 2
  for (size_t row = 0; row < kPairChunk; ++row) {
    const Cell is_ignored = truths[row] == ignored ? ignores : Cell{0};
    const auto truth = static_cast<Cell>((truths[row] - least) & ~is_ignored);
    const auto prediction = static_cast<Cell>((predictions[row] - least) & ~is_ignored);
    const Cell larger = truth > prediction ? truth : prediction;
    largest = larger > largest ? larger : largest;
    cells[row] = static_cast<Cell>((truth | (side & is_ignored)) * side + prediction);
  }
  return largest < side;
}

// A bit for each row of a group that ends a run. It reads one cell past the group.
template <class Cell>
HWY_INLINE uint64_t EndsOfRuns(const Cell* cells) {
  const hn::CappedTag<Cell, 16> tag;
  uint64_t same = 0;
#pragma GCC unroll 8
  for (size_t row = 0; row < kGroupRows; row += hn::MaxLanes(tag)) {
    std::array<uint8_t, 8> bits = {};
    hn::StoreMaskBits(tag, hn::Eq(hn::LoadU(tag, cells + row), hn::LoadU(tag, cells + row + 1)),
                      bits.data());
    same |= (bits[0] | uint64_t{bits[1]} << 8) << row;
  }
  return ~same | uint64_t{1} << (kGroupRows - 1);
}

// Adding to one count again and again is slow, since each addition waits for the last. An image's
// pixels come in runs, so each run is added at once.
template <class Cell>
HWY_INLINE void CountGroup(const Cell* cells, const std::array<uint32_t*, 4>& copies) {
  uint64_t ends = EndsOfRuns(cells);
  if (hwy::PopCount(ends) > kMostRuns) {
#pragma GCC unroll 64
    for (size_t row = 0; row < kGroupRows; ++row) ++copies[row % copies.size()][cells[row]];
    return;
  }
  for (size_t start = 0; ends != 0; ends &= ends - 1) {
    const size_t last = hwy::Num0BitsBelowLS1Bit_Nonzero64(ends);
    copies[0][cells[last]] += static_cast<uint32_t>(last + 1 - start);
    start = last + 1;
  }
}

HWY_INLINE void FetchGroup(const Integers& column, size_t first) {
  const char* bytes = static_cast<const char*>(column.data) + first * column.bytes;
  for (size_t line = 0; line < column.bytes; ++line) hwy::Prefetch(bytes + line * kGroupRows);
}

template <class Cell>
size_t CountChunks(const Integers& truths, const Integers& predictions, size_t first, size_t end,
                   const PairTable& table) {
  alignas(64) std::array<Cell, kPairChunk> narrow_truths, narrow_predictions;
  alignas(64) std::array<Cell, kPairChunk + 1> cells = {};
  const std::array<uint32_t*, 4> copies = table.copies;
  for (; end - first >= kPairChunk; first += kPairChunk) {
    if (!Narrow(truths, first, narrow_truths.data()) ||
        !Narrow(predictions, first, narrow_predictions.data()) ||
        !FindCells(narrow_truths.data(), narrow_predictions.data(), table, cells.data()))
      break;
    for (size_t row = 0; row < kPairChunk; row += kGroupRows) {
      const size_t ahead = std::min(first + row + kRowsFetchedAhead, end - kGroupRows);
      FetchGroup(truths, ahead);
      FetchGroup(predictions, ahead);
      CountGroup(cells.data() + row, copies);
    }
  }
  return first;
}

size_t CountPairsKernel(const Integers& truths, const Integers& predictions, size_t first,
                        size_t end, const PairTable& table) {
  const auto is_short = [](int64_t value) { return value >= INT16_MIN && value <= INT16_MAX; };
  if (table.side <= UINT8_MAX && is_short(table.least) &&
      is_short(int64_t{table.least} + table.side) && is_short(table.ignored.value_or(0)))
    first = CountChunks<uint16_t>(truths, predictions, first, end, table);
  // It also takes over where an ignored row has a prediction that needs more bits.
  return CountChunks<uint32_t>(truths, predictions, first, end, table);
}

}  // namespace
}  // namespace tallymark::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallymark::internal {

HWY_EXPORT(CountPairsKernel);

size_t CountPairs(const Integers& truths, const Integers& predictions, size_t first, size_t end,
                  const PairTable& table) {
  return HWY_DYNAMIC_DISPATCH(CountPairsKernel)(truths, predictions, first, end, table);
}

}  // namespace tallymark::internal
#endif  // HWY_ONCE
