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
  Intake (*feed)(const Settings& settings, const Columns& columns, Column weights, size_t rows,
                 Statistics& statistics);
};

// The numbers that a column of this type takes.
ValueSet ValuesOf(ColumnType type);

// The end of the range, for a probability that is outside it by at most kClipMargin.
inline double Clipped(double p) {
  if (Bits(p) > Bits(1) && Bits(p) <= Bits(1 + kClipMargin)) return 1;
  return Bits(p) > kSignBit && Bits(p) <= Bits(-kClipMargin) ? 0 : p;
}

inline void AddBlock(Workspace& work, Statistics& statistics) {
  const Block block(work);
  for (const auto& statistic : statistics) statistic->Add(block);
}

// The same rules for rows of numbers, which follow from the types of the task's columns. They look
// at bits, so the floating-point mode is moot.
class NumberRows {
 public:
  explicit NumberRows(const Settings& settings);
  // For a task whose RowRules build on those of these columns.
  NumberRows(const Settings& settings, std::span<const ColumnInfo> columns);

  // How many numbers a row has, or 0 if other rules apply instead.
  size_t width() const { return width_; }
  // Those rules: the task's own, or the ones for columns with parts or lists.
  const RowRules& other_rules() const { return *other_rules_; }

  const ValueSet& values(size_t place) const { return domains_[place].values; }

  // Whether a row is two finite numbers, whatever they are.
  bool TakesAnyTwoNumbers() const {
    return width_ == 2 && domains_[0].type == ColumnType::kNumber &&
           domains_[1].type == ColumnType::kNumber && !ignored_;
  }

  bool Ignores(double truth) const {
    return ignored_ && Bits(*ignored_) == (IsZero(truth) ? 0 : Bits(truth));
  }
  // If so, passing IsGood is not enough for a row to get in.
  bool IgnoresAGoodTruth() const { return ignored_ && domains_[0].Has(*ignored_); }

  // For rows of two numbers.
  bool IsGood(double truth, double prediction, double weight) const {
    return IsBetweenZeroAnd(kMaxWeight, weight) && domains_[0].Has(truth) &&
           domains_[1].Has(prediction);
  }
  bool IsGood(std::span<const double> values, double weight) const;
  // For a row that is not good: why it is rejected, unless it is ignored or clipping mends it.
  std::optional<Rejection> Fault(std::span<const double> values, double weight) const;
  // For a row that is ignored or not good. It counts the row, and tells whether it was clipped,
  // which makes it good.
  bool Mend(std::span<double> values, double weight, Intake& intake) const;

  // Adds the good rows to the statistics, and counts the others. The columns have one length.
  Intake Feed(const Settings& settings, std::span<const Column> columns, Column weights,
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

  void Clip(std::span<double> values) const;
  Rejection WhyBad(std::span<const double> values, double weight) const;
  bool AllGood(Workspace& work) const;
  BlockRows Sift(const BlockRows& rows, Copies& copies, Intake& intake) const;

  size_t width_ = 0;
  const RowRules* other_rules_ = nullptr;
  std::array<Domain, kMaxNumberColumns> domains_ = {};
  std::optional<double> ignored_;
  bool clips_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_NUMBER_ROWS_H_
