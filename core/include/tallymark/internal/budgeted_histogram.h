#ifndef TALLYMARK_INTERNAL_BUDGETED_HISTOGRAM_H_
#define TALLYMARK_INTERNAL_BUDGETED_HISTOGRAM_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "tallymark/encoding.h"
#include "tallymark/internal/bin_table.h"
#include "tallymark/internal/shared.h"
#include "tallymark/options.h"

namespace tallymark::internal {

// Weights by 64-bit key, in a bounded number of bins. A bin is key >> shift,
// where the shift is the least that leaves no more bins than the budget. More
// rows can only raise it, so it depends on the rows and not on their order.
//
// The bins are in a hash table while rows come, and in a sorted run once packed or decoded. Copies
// share either, so copying takes constant time.
class BudgetedHistogram {
 public:
  explicit BudgetedHistogram(uint32_t budget = kDefaultBins) : budget_(budget) {}
  // The shift must be the least at which the bins' rows fit the budget.
  BudgetedHistogram(uint32_t budget, int shift, uint64_t rounded_rows, BinRun bins);

  // All of a's weight on the negative side and all of b's on the positive, at the
  // larger of their shifts. It is for reading, and has no budget.
  static BudgetedHistogram SideBySide(const BudgetedHistogram& a, const BudgetedHistogram& b);

  // Labels are 0 or 1. Weights are positive, or absent for all 1.
  void AddRows(std::span<const uint64_t> keys, std::span<const double> labels,
               std::span<const double> weights);

  void Merge(const BudgetedHistogram& other);
  absl::Status Subtract(const BudgetedHistogram& other);
  bool CouldHold(uint64_t rows) const;
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);

  // Moves the bins to a run, which is smaller and faster to read. The next rows move them back.
  void Pack();
  bool IsPacked() const { return table_.get() == nullptr; }

  // By rising key. The first takes constant time if the histogram is packed, and is never null.
  std::shared_ptr<const BinRun> Sorted() const;
  std::vector<Bin> Bins() const;

  uint32_t budget() const { return budget_; }
  // While it is 0, each bin has one key.
  int shift() const { return shift_; }
  // How many rows had a weight that FixedWeight rounded up.
  uint64_t rounded_rows() const { return rounded_rows_; }
  // The most weight that this added.
  double AddedByRounding() const { return FixedWeight{0, rounded_rows_}.Approximate(); }

 private:
  size_t size() const;
  BinTable& MutableTable();
  void AddBinsTo(BinTable& table, int shift) const;
  void Coarsen(int shift);
  void FitBudget();

  // At most one of the two is set.
  SharedValue<BinTable> table_;
  std::shared_ptr<const BinRun> run_;
  uint64_t rounded_rows_ = 0;
  uint32_t budget_;
  int shift_ = 0;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_BUDGETED_HISTOGRAM_H_
