#ifndef TALLYMARK_ENGINE_NUMBER_ROWS_H_
#define TALLYMARK_ENGINE_NUMBER_ROWS_H_

// Decides which rows get in, and hands them to the statistics in blocks.

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "exact/double_bits.h"
#include "statistics/workspace.h"
#include "tallymark/column.h"
#include "tallymark/internal/any_statistic.h"
#include "tallymark/internal/state.h"
#include "tallymark/internal/value_set.h"

namespace tallymark::internal {

// What a task supplies if its rows are not just numbers. The columns are known to be of the task's
// types, and to have `rows` rows.
struct RowRules {
  // Why the first row would be rejected, if it would.
  std::optional<Rejection> (*check)(const Settings& settings, const Columns& columns,
                                    double weight);
  // Adds the good rows to the statistics, and counts the others.
  Rejections (*feed)(const Settings& settings, const Columns& columns, Column weights, size_t rows,
                     Statistics& statistics);
};

inline void AddBlock(Workspace& work, Statistics& statistics) {
  const Block block(work);
  for (const auto& statistic : statistics) statistic->Add(block);
}

// The same rules for rows of numbers, which follow from the types of the task's columns. They look
// at bits, so the floating-point mode is moot.
class NumberRows {
 public:
  explicit NumberRows(const Settings& settings);

  // How many numbers a row has, or 0 if the task has RowRules instead.
  size_t width() const { return width_; }

  const ValueSet& values(size_t place) const { return domains_[place].values; }

  // Whether a row is two finite numbers, whatever they are.
  bool TakesAnyTwoNumbers() const {
    return width_ == 2 && domains_[0].type == ColumnType::kNumber &&
           domains_[1].type == ColumnType::kNumber;
  }

  // For rows of two numbers.
  bool IsGood(double truth, double prediction, double weight) const {
    return IsBetweenZeroAnd(kMaxWeight, weight) && domains_[0].Has(truth) &&
           domains_[1].Has(prediction);
  }
  bool IsGood(std::span<const double> values, double weight) const;
  // For a row that is not good.
  Rejection WhyBad(std::span<const double> values, double weight) const;

  // Adds the good rows to the statistics, and counts the others. The columns have one length.
  Rejections Feed(const Settings& settings, std::span<const Column> columns, Column weights,
                  Statistics& statistics) const;
  // Adds one good row, and skips the checks and copies that a block needs.
  void FeedRow(const Settings& settings, std::span<const double> values, double weight,
               Statistics& statistics) const;

 private:
  struct Domain {
    ColumnType type;
    ValueSet values;

    bool Has(double x) const { return values.Has(x) || IsZero(x); }
  };
  struct Copies;

  bool AllGood(Workspace& work) const;
  BlockRows Sift(const BlockRows& rows, Copies& copies, Rejections& rejected) const;

  size_t width_ = 0;
  std::array<Domain, kMaxNumberColumns> domains_ = {};
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_NUMBER_ROWS_H_
