#include "engine/wide_rows.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "exact/default_float_mode.h"

namespace tallymark::internal {
namespace {

// A block of wide rows stays in the cache, as far as a whole vector of rows allows.
constexpr size_t kWideBlockValues = size_t{1} << 16;

using RowValues = std::span<const double>;

bool HasNumber(RowValues values, double number) {
  return std::ranges::any_of(values,
                             [&](double x) { return (IsZero(x) ? 0 : Bits(x)) == Bits(number); });
}

// One column of the rows in hand.
class WideColumn {
 public:
  WideColumn(const Settings& settings, const ColumnInfo& info, const AnyColumn& given)
      : info_(&info),
        given_(&given),
        type_(info.TypeIn(settings)),
        good_(ValuesOf(type_)),
        width_(info.NumbersIn(settings)) {}

  const ColumnInfo& info() const { return *info_; }
  ColumnType type() const { return type_; }
  bool Has(double x) const { return good_.Has(x) || IsZero(x); }

  // The place in the given column of a row's first number.
  size_t Start(size_t row) const {
    return info_->is_list ? static_cast<size_t>(given_->offsets[row]) : row * width_;
  }

  // Takes these rows in hand, and tells whether all their numbers are plainly good.
  bool Load(size_t first, size_t rows) {
    const size_t start = Start(first);
    const size_t count = Start(first + rows) - start;
    // A kernel may read a whole vector from any row's last number.
    values_.resize(count + kMaxLanes);
    const double* from = given_->numbers.doubles();
    if (from == nullptr) given_->numbers.Read(start, count, values_.data());
    from = from != nullptr ? from + start : values_.data();
    const bool all_good = CopyIfIn(good_, from, count, values_.data());
    if (!all_good) given_->numbers.Read(start, count, values_.data());
    rows_.resize(rows);
    for (size_t row = 0; row < rows; ++row) {
      const size_t at = Start(first + row);
      rows_[row] = {values_.data() + (at - start), Start(first + row + 1) - at};
    }
    return all_good;
  }

  RowValues row(size_t row) const { return rows_[row]; }
  void MoveRow(size_t from, size_t to) { rows_[to] = rows_[from]; }

  // Tells whether that changed the row.
  bool Clip(size_t row) {
    if (type_ != ColumnType::kProbability) return false;
    bool changed = false;
    double* const values = values_.data() + (rows_[row].data() - values_.data());
    for (double& p : std::span(values, rows_[row].size())) {
      changed |= Bits(Clipped(p)) != Bits(p);
      p = Clipped(p);
    }
    return changed;
  }

  // The first `rows` of those in hand, as a block has them.
  BlockValues ForBlock(size_t rows) {
    const size_t stride = Padded(rows);
    const size_t parts = info_->is_list ? 0 : width_;
    // A column of lists has no parts, and zeros stand where the first would be.
    parts_.resize(std::max<size_t>(parts, 1) * stride);
    for (size_t first = 0; first < stride; first += kMaxLanes) {
      const size_t count = std::min(kMaxLanes, rows - first);
      for (size_t part = 0; part < parts; ++part) {
        double* const out = &parts_[part * stride + first];
        for (size_t k = 0; k < count; ++k) out[k] = rows_[first + k][part];
        for (size_t k = count; k < kMaxLanes; ++k) out[k] = 0;
      }
    }
    return {rows_.data(), parts_.data(), parts};
  }

 private:
  const ColumnInfo* info_;
  const AnyColumn* given_;
  ColumnType type_;
  ValueSet good_;
  size_t width_;
  absl::InlinedVector<double, 32> values_, parts_;
  absl::InlinedVector<RowValues, 1> rows_;
};

// Goes through a batch, a block at a time.
class WideBatch {
 public:
  WideBatch(const Settings& settings, const Columns& columns)
      : settings_(settings), ignored_(settings.IgnoredNumber()) {
    for (const ColumnInfo& info : settings.task_info->columns)
      columns_.emplace_back(settings, info, columns[columns_.size()]);
  }

  // How many of the rows from `first` up to `end` make the next block.
  size_t BlockSize(size_t first, size_t end) const {
    size_t rows = std::min(Block::kMaxRows, end - first);
    for (const WideColumn& column : columns_) {
      while (rows > kMaxLanes &&
             column.Start(first + rows) - column.Start(first) > kWideBlockValues)
        rows = Padded(rows / 2);
    }
    return rows;
  }

  void Load(size_t first, size_t rows) {
    all_in_range_ = true;
    for (WideColumn& column : columns_) all_in_range_ &= column.Load(first, rows);
  }

  // Counts a row in hand unless it is plainly good, and tells whether it gets in.
  bool Admit(size_t row, double weight, Intake& intake) {
    if (ignored_ && HasNumber(columns_[0].row(row), *ignored_)) {
      ++intake.rejected.ignored;
      return false;
    }
    bool clipped = false;
    if (settings_.clip && !all_in_range_) {
      for (WideColumn& column : columns_) clipped |= column.Clip(row);
    }
    std::optional<Rejection> fault;
    if (!all_in_range_ || !IsBetweenZeroAnd(kMaxWeight, weight)) fault = FaultOfValues(row, weight);
    if (!fault && ListsDifferInLength(row)) fault = Rejection::kUnequalLengths;
    if (fault) ++intake.rejected[*fault];
    if (!fault && clipped) ++intake.clipped;
    return !fault;
  }

  void MoveRow(size_t from, size_t to) {
    for (WideColumn& column : columns_) column.MoveRow(from, to);
  }

  // Gives the statistics the first `rows` of those in hand.
  void AddTo(Statistics& statistics, size_t rows, const double* weights) {
    std::array<BlockValues, kMaxNumberColumns> values = {};
    for (size_t place = 0; place < columns_.size(); ++place)
      values.at(place) = columns_[place].ForBlock(rows);
    static_assert(kMaxNumberColumns == 4);
    BlockRows block = {values[0].parts, values[1].parts, weights, rows};
    block.more = {values[2].parts, values[3].parts};
    block.wide = values.data();
    Workspace work(settings_);
    work.Reset(block);
    AddBlock(work, statistics);
  }

 private:
  // The first reason that applies, in the order of Rejection.
  std::optional<Rejection> FaultOfValues(size_t row, double weight) const {
    if (IsNan(weight)) return Rejection::kMissing;
    std::optional<Rejection> first;
    if (!IsBetweenZeroAnd(kMaxWeight, weight)) first = Rejection::kInvalidWeight;
    for (const WideColumn& column : columns_) {
      const bool is_truth = &column == columns_.data();
      for (const double x : column.row(row)) {
        if (column.Has(x)) continue;
        if (IsNan(x)) return Rejection::kMissing;
        Rejection reason = Rejection::kUnknownLabel;
        if (column.type() == ColumnType::kProbability) reason = Rejection::kInvalidProbability;
        if (!IsFinite(x) && (is_truth || column.type() == ColumnType::kNumber))
          reason = Rejection::kInfinite;
        first = std::min(first.value_or(reason), reason);
      }
    }
    return first;
  }

  bool ListsDifferInLength(size_t row) const {
    std::optional<size_t> items;
    for (const WideColumn& column : columns_) {
      if (!column.info().is_list) continue;
      const size_t own = column.row(row).size();
      if (items.value_or(own) != own) return true;
      items = own;
    }
    return false;
  }

  const Settings& settings_;
  std::optional<double> ignored_;
  absl::InlinedVector<WideColumn, kMaxNumberColumns> columns_;
  bool all_in_range_ = false;  // of the rows in hand
};

std::optional<Rejection> CheckWideRow(const Settings& settings, const Columns& columns,
                                      double weight) {
  const DefaultFloatMode mode;
  WideBatch batch(settings, columns);
  batch.Load(0, 1);
  Intake intake;
  batch.Admit(0, weight, intake);
  const auto& counts = intake.rejected.counts;
  const auto reason = std::ranges::find(counts, 1);
  if (reason == counts.end()) return std::nullopt;
  return static_cast<Rejection>(reason - counts.begin());
}

Intake FeedWideRows(const Settings& settings, const Columns& columns, Column given_weights,
                    size_t all, Statistics& statistics) {
  const DefaultFloatMode mode;
  WideBatch batch(settings, columns);
  Intake intake;
  BlockColumn weights;
  for (size_t first = 0; first < all;) {
    const size_t rows = batch.BlockSize(first, all);
    batch.Load(first, rows);
    if (given_weights.present()) given_weights.Read(first, rows, weights.data());
    size_t kept = 0;
    bool weighted = false;
    for (size_t row = 0; row < rows; ++row) {
      const double weight = given_weights.present() ? weights[row] : 1;
      if (!batch.Admit(row, weight, intake) || IsZero(weight)) continue;
      if (kept != row) batch.MoveRow(row, kept);
      weights[kept++] = weight;
      weighted |= Bits(weight) != Bits(1);
    }
    std::fill(weights.data() + kept, weights.data() + Padded(kept), 0);
    if (kept > 0) batch.AddTo(statistics, kept, weighted ? weights.data() : nullptr);
    first += rows;
  }
  return intake;
}

}  // namespace

constexpr RowRules kWideRowRules = {CheckWideRow, FeedWideRows};

bool HasIgnoredTruth(const Settings& settings, const AnyColumn& truths, size_t row) {
  const std::optional<double> ignored = settings.IgnoredNumber();
  if (!ignored) return false;
  WideColumn column(settings, settings.task_info->columns.front(), truths);
  column.Load(row, 1);
  return HasNumber(column.row(0), *ignored);
}

}  // namespace tallymark::internal
