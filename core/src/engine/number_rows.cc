#include "engine/number_rows.h"

#include <algorithm>

#include "engine/wide_rows.h"
#include "exact/default_float_mode.h"
#include "statistics/workspace.h"

namespace tallymark::internal {
namespace {

const double* InPlace(const Column& column, size_t first) {
  return column.doubles() != nullptr ? column.doubles() + first : nullptr;
}

// A block of a column: in place if it is doubles that fill whole vectors.
const double* Load(const Column& column, size_t first, size_t rows, BlockColumn& copy) {
  if (!column.present()) return nullptr;
  if (column.doubles() != nullptr && rows == Padded(rows)) return column.doubles() + first;
  column.Read(first, rows, copy.data());
  std::fill(copy.data() + rows, copy.data() + Padded(rows), 0);
  return copy.data();
}

bool AllWeights(Condition condition, const double* weights, size_t rows) {
  return CountSelected({condition, weights, weights, rows, kMaxWeight}) == rows;
}

bool AllWeightsGood(Workspace& work) {
  const Range range = work.weight()->range;
  static_assert(0x1p49 <= kMaxWeight);
  return (!range.any_negative && !range.any_zero && range.high <= 49) ||
         AllWeights(Condition::kGoodWeight, work.rows().weights, work.rows().size);
}

const RowRules* OtherRulesOf(const Settings& settings) {
  const TaskInfo& task = *settings.task_info;
  if (task.rows != nullptr) return task.rows;
  const auto is_wide = [&](const ColumnInfo& column) {
    return column.is_list || column.HasPartsIn(settings);
  };
  return std::ranges::any_of(task.columns, is_wide) ? &kWideRowRules : nullptr;
}

}  // namespace

ValueSet ValuesOf(ColumnType type) {
  if (type == ColumnType::kLabel) return {~kSignBit, Bits(1), 0};
  if (type == ColumnType::kProbability) return {~uint64_t{0}, 0, Bits(1)};
  return {~kSignBit, 0, type == ColumnType::kNumber ? kInfinityBits - 1 : kInfinityBits};
}

struct NumberRows::Copies {
  std::array<BlockColumn, kMaxNumberColumns> columns;
  BlockColumn weights;
};

NumberRows::NumberRows(const Settings& settings)
    : NumberRows(settings, OtherRulesOf(settings) == nullptr ? settings.task_info->columns
                                                             : std::span<const ColumnInfo>()) {
  other_rules_ = OtherRulesOf(settings);
}

NumberRows::NumberRows(const Settings& settings, std::span<const ColumnInfo> columns)
    : ignored_(settings.IgnoredNumber()), clips_(settings.clip) {
  for (const ColumnInfo& column : columns) {
    const ColumnType type = column.TypeIn(settings);
    domains_.at(width_++) = {type, ValuesOf(type)};
  }
}

bool NumberRows::IsGood(std::span<const double> values, double weight) const {
  for (size_t place = 2; place < values.size(); ++place) {
    if (!domains_[place].Has(values[place])) return false;
  }
  return IsGood(values[0], values[1], weight);
}

// The reasons are tried in the order of Rejection, on the truth, the weight and the first
// prediction that makes the row bad. States count rows by reason, so this order cannot change.
Rejection NumberRows::WhyBad(std::span<const double> values, double weight) const {
  if (IsNan(weight) || std::ranges::any_of(values, IsNan)) return Rejection::kMissing;
  size_t place = 1;
  if (IsGood(values[0], values[1], weight)) {
    while (domains_[place].Has(values[place])) ++place;
  }
  const auto outside = [&](ColumnType type) {
    return (domains_[0].type == type && !domains_[0].Has(values[0])) ||
           (domains_[place].type == type && !domains_[place].Has(values[place]));
  };
  if (!IsFinite(values[0]) || outside(ColumnType::kNumber)) return Rejection::kInfinite;
  if (!IsBetweenZeroAnd(kMaxWeight, weight)) return Rejection::kInvalidWeight;
  return outside(ColumnType::kProbability) ? Rejection::kInvalidProbability
                                           : Rejection::kUnknownLabel;
}

void NumberRows::Clip(std::span<double> values) const {
  for (size_t place = 0; clips_ && place < values.size(); ++place) {
    if (domains_[place].type == ColumnType::kProbability) values[place] = Clipped(values[place]);
  }
}

std::optional<Rejection> NumberRows::Fault(std::span<const double> values, double weight) const {
  if (Ignores(values[0])) return std::nullopt;
  std::array<double, kMaxNumberColumns> copy = {};
  const std::span<double> clipped(copy.begin(), std::ranges::copy(values, copy.begin()).out);
  Clip(clipped);
  return IsGood(clipped, weight) ? std::nullopt : std::optional(WhyBad(clipped, weight));
}

bool NumberRows::Mend(std::span<double> values, double weight, Intake& intake) const {
  if (Ignores(values[0])) {
    ++intake.rejected.ignored;
    return false;
  }
  Clip(values);
  const bool is_good = IsGood(values, weight);
  ++(is_good ? intake.clipped : intake.rejected[WhyBad(values, weight)]);
  return is_good;
}

// A quick test, in vectors. If it holds, every row is good and no weight is 0.
bool NumberRows::AllGood(Workspace& work) const {
  const BlockRows& rows = work.rows();
  const ColumnType truth = domains_[0].type;
  const ColumnType prediction = domains_[1].type;
  if (rows.weights != nullptr && !AllWeightsGood(work)) return false;
  for (size_t place = 2; place < width_; ++place) {
    if (!CopyIfIn(values(place), rows.column(place), rows.size, work.scratch())) return false;
  }
  // A distance is finite only if both of its ends are.
  if (TakesAnyTwoNumbers()) return work.distance().range.all_finite();
  if (truth != ColumnType::kLabel || prediction == ColumnType::kNumber) return false;
  const Condition good = prediction == ColumnType::kProbability ? Condition::kGoodProbability
                         : prediction == ColumnType::kLabel     ? Condition::kGoodLabels
                                                                : Condition::kGoodScore;
  return CountSelected({good, rows.truths, rows.predictions, rows.size}) == rows.size;
}

// Moves the good rows that have any weight to `copies`, where `rows` may be.
BlockRows NumberRows::Sift(const BlockRows& rows, Copies& copies, Intake& intake) const {
  size_t kept = 0;
  for (size_t row = 0; row < rows.size; ++row) {
    const double weight = rows.weight(row);
    std::array<double, kMaxNumberColumns> values = {rows.truths[row], rows.predictions[row]};
    for (size_t place = 2; place < width_; ++place) values[place] = rows.column(place)[row];
    const std::span<double> numbers(values.data(), width_);
    const bool is_plain = IsGood(numbers, weight) && !Ignores(values[0]);
    if ((is_plain || Mend(numbers, weight, intake)) && !IsZero(weight)) {
      for (size_t place = 0; place < values.size(); ++place)
        copies.columns[place][kept] = values[place];
      copies.weights[kept++] = weight;
    }
  }
  for (size_t row = kept; row < Padded(kept); ++row) {
    for (BlockColumn& column : copies.columns) column[row] = 0;
    copies.weights[row] = 0;
  }
  BlockRows good = {copies.columns[0].data(), copies.columns[1].data(),
                    rows.weights != nullptr ? copies.weights.data() : nullptr, kept};
  for (size_t place = 2; place < width_; ++place)
    good.more[place - 2] = copies.columns[place].data();
  return good;
}

Intake NumberRows::Feed(const Settings& settings, std::span<const Column> columns, Column weights,
                        Statistics& statistics) const {
  const DefaultFloatMode mode;
  const size_t all = columns[0].size();
  Intake intake;
  Copies copies;
  Workspace work(settings);
  for (size_t first = 0; first < all; first += Block::kMaxRows) {
    const size_t size = std::min(Block::kMaxRows, all - first);
    const auto load = [&](size_t place) {
      return place < width_ ? Load(columns[place], first, size, copies.columns[place]) : nullptr;
    };
    const double* block_weights = Load(weights, first, size, copies.weights);
    if (block_weights != nullptr && block_weights[0] == 1 &&
        AllWeights(Condition::kUnitWeight, block_weights, size))
      block_weights = nullptr;
    static_assert(kMaxNumberColumns == 4);
    work.Reset({load(0), load(1), block_weights, size, {}, {load(2), load(3)}});
    if (const size_t next = first + size; next < all) {
      work.Expect({InPlace(columns[0], next), InPlace(columns[1], next), InPlace(weights, next)},
                  std::min(Block::kMaxRows, all - next));
    }
    if (!AllGood(work)) work.Reset(Sift(work.rows(), copies, intake));
    if (work.rows().size > 0) AddBlock(work, statistics);
  }
  return intake;
}

void NumberRows::FeedRow(const Settings& settings, std::span<const double> values, double weight,
                         Statistics& statistics) const {
  if (IsZero(weight)) return;
  const DefaultFloatMode mode;
  using Padding = std::array<double, kMaxLanes>;
  std::array<Padding, kMaxNumberColumns> columns;
  for (size_t place = 0; place < width_; ++place) columns[place] = {values[place]};
  const Padding weights = {weight};
  BlockRows row = {columns[0].data(), columns[1].data(),
                   Bits(weight) == Bits(1) ? nullptr : weights.data(), 1};
  for (size_t place = 2; place < width_; ++place) row.more[place - 2] = columns[place].data();
  Workspace work(settings);
  work.Reset(row);
  AddBlock(work, statistics);
}

}  // namespace tallymark::internal
