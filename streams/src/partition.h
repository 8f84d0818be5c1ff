#ifndef TALLYMARK_SRC_PARTITION_H_
#define TALLYMARK_SRC_PARTITION_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tally_held.h"
#include "tallymark/event.h"
#include "tallymark/internal/reordered_column.h"

namespace tallymark::internal {

// The earliest watermark at which another window closes.
absl::Time NextClose(const AnyWindows& windows);

// Sorts a batch's rows into runs that share a slice and a pane, so that each accumulator gets
// columns and not single rows. Runs are added in the order of their first rows, so the same slices
// get in under the cap as if the rows had come one by one.
class Partition {
 public:
  // The events must fit the pane `blank`, whose accumulators are like `like`, and outlive this.
  Partition(const Events& events, const AnyState& blank, const AnyAccumulator& like);

  // Each adds the rows from `first` up to `end`, and returns how many were accepted.
  size_t AddTo(AnyState& state, size_t first, size_t end);
  // No window may close within these rows, since their order would then matter.
  size_t AddTo(AnyWindows& windows, size_t first, size_t end);

  // The first row from `first` on that would close a window, or whose time is after `limit`. If
  // there is none, it is the number of rows, or `most` if that is less.
  size_t NextClosingRow(const AnyWindows& windows, size_t first, absl::Time limit,
                        size_t most = SIZE_MAX) const;

  AnyRow RowAt(size_t row) const;
  // It is good until the next call.
  SliceView KeyAt(size_t row);

 private:
  struct Run {
    size_t first_row;  // in the batch
    size_t start;      // in the sorted columns
    size_t size;
  };

  // Calls add(run, columns, weights) for each run, and sums what it returns.
  template <class Add>
  size_t AddRuns(size_t first, size_t end, const WindowGrid* grid, Add add);
  void Group(size_t first, size_t rows, const WindowGrid* grid);
  void SplitGroups(std::span<const int32_t> codes, size_t code_count);
  size_t CodePanes(size_t first, const WindowGrid& grid);
  void Sort(size_t first);
  // The row at which the next chunk must end, if it is not to hold too many numbers.
  size_t MostChunkEnd(size_t first, size_t end) const;

  const Events& events_;
  std::span<const TextColumn> keys_;  // none unless there are slices
  std::vector<std::string_view> key_;
  std::vector<size_t> widths_;  // of the columns, as ColumnInfo::NumbersIn gives them

  // These are for the chunk of rows in hand.
  std::vector<uint32_t> groups_;  // each row's run, and then its place in the sorted columns
  size_t group_count_ = 0;
  std::vector<int32_t> codes_;
  std::vector<uint32_t> table_;
  std::vector<Run> runs_;
  std::vector<ReorderedColumn> columns_;
  ReorderedColumn weights_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_SRC_PARTITION_H_
