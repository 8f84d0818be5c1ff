#ifndef TALLYMARK_INTERNAL_BUDGETED_HISTOGRAM_H_
#define TALLYMARK_INTERNAL_BUDGETED_HISTOGRAM_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "tallymark/encoding.h"
#include "tallymark/internal/bin_log.h"
#include "tallymark/internal/bin_table.h"
#include "tallymark/internal/shared.h"
#include "tallymark/options.h"

namespace tallymark::internal {

// Weights by 64-bit key, in one of three kinds of bins.
//
// - Within a budget, a bin is key >> shift, where the shift is the least that leaves no more bins
//   than the budget. More rows can only raise it, so it depends on the rows and not on their order.
// - With the budget kExactBins, each key has a bin, and the shift stays 0.
// - With fitted edges, a bin is a key's place among them. All fit the budget, so the shift stays 0.
//
// While rows come, the bins are in a hash table or, if exact, in a log. Once packed or decoded they
// are in a sorted run. Copies share any of these, so copying takes constant time.
class BudgetedHistogram {
 public:
  explicit BudgetedHistogram(uint32_t budget = kDefaultBins) : budget_(budget) {}
  // With the bins that the options `bins` and `bins_from` ask for.
  explicit BudgetedHistogram(const Settings& settings);

  // These two have the same kind of bins as this one. The shift must be the least at which the
  // bins' rows fit the budget.
  BudgetedHistogram Empty() const;
  BudgetedHistogram With(int shift, uint64_t rounded_rows, BinRun bins) const;

  // All of a's weight on the negative side and all of b's on the positive, in the coarser of their
  // bins. It is only for reading. There is none if neither's bins lie within the other's.
  static std::optional<BudgetedHistogram> SideBySide(const BudgetedHistogram& a,
                                                     const BudgetedHistogram& b);

  // Labels are 0 or 1. Weights are positive, or absent for all 1.
  void AddRows(std::span<const uint64_t> keys, std::span<const double> labels,
               std::span<const double> weights);

  // The other must have the same edges, if any.
  void Merge(const BudgetedHistogram& other);
  absl::Status Subtract(const BudgetedHistogram& other);
  bool CouldHold(uint64_t rows) const;
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);

  // Moves the bins to a run, which is smaller and faster to read. The next rows move them back.
  void Pack();
  bool IsPacked() const { return table_.get() == nullptr && log_.get() == nullptr; }

  // By rising key. The first takes constant time if the histogram is packed, and is never null.
  std::shared_ptr<const BinRun> Sorted() const;
  std::vector<Bin> Bins() const;

  // The ends of the range of keys that a bin stands for. Both belong to it.
  uint64_t LeastKey(uint64_t bin) const;
  uint64_t LastKey(uint64_t bin) const;
  // Whether each bin stands for one key.
  bool IsExact() const { return shift_ == 0 && edges_ == nullptr; }
  bool IsFitted() const { return edges_ != nullptr; }

  uint32_t budget() const { return budget_; }
  int shift() const { return shift_; }
  // How many rows had a weight that FixedWeight rounded up.
  uint64_t rounded_rows() const { return rounded_rows_; }
  // The most weight that this added.
  double AddedByRounding() const { return FixedWeight{0, rounded_rows_}.Approximate(); }

 private:
  bool IsEmpty() const { return log_.get() == nullptr && size() == 0; }
  size_t size() const;  // of the table or the run
  BinTable& MutableTable();
  BinLog& MutableLog();
  void AddToTable(std::span<const uint64_t> keys, std::span<const double> labels,
                  std::span<const double> weights);
  void AddBinsTo(BinTable& table, int shift) const;
  void Coarsen(int shift);
  void FitBudget();

  // At most one of the three is set.
  SharedValue<BinTable> table_;
  SharedValue<BinLog> log_;
  std::shared_ptr<const BinRun> run_;

  std::shared_ptr<const BinEdges> edges_;
  uint64_t rounded_rows_ = 0;
  uint32_t budget_;
  int shift_ = 0;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_BUDGETED_HISTOGRAM_H_
