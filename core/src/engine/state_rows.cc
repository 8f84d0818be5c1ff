// How a state takes rows, one by one or in columns.

#include <algorithm>
#include <array>
#include <utility>

#include "engine/config.h"
#include "tallymark/internal/state.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

// A block has a cost of its own, so a batch of fewer rows than this is better off in the buffer.
constexpr size_t kRowsWorthABlock = 128;
// Each read works through the buffered rows anew. If reads come this few rows apart, it is cheaper
// to keep the statistics up to date.
constexpr size_t kFewRows = 4;
// After so many calls the state tries the buffer again, to learn whether they still do.
constexpr uint32_t kCallsWithoutBuffer = 256;

using NumberColumns = std::array<Column, kMaxNumberColumns>;

[[gnu::noinline]] std::optional<Rejection> Refusal(const NumberRows& rules, double truth,
                                                   double prediction, double weight) {
  return rules.Fault(std::array{truth, prediction}, weight);
}

double ValueAt(const Column& column, size_t row) {
  if (column.doubles() != nullptr) return column.doubles()[row];
  double value = 0;
  column.Read(row, 1, &value);
  return value;
}

// A row as columns of one row. If it has too few values, so do they; if too many, they are one
// more.
class OneRow {
 public:
  OneRow(const AnyRow& row, std::span<const ColumnInfo> infos, const Settings& settings) {
    std::span<const double> numbers = row.numbers;
    std::span<const std::string> texts = row.texts;
    std::span<const uint32_t> lengths = row.lengths;
    const auto take = [](auto& values, size_t count) {
      const auto taken = values.first(std::min(count, values.size()));
      values = values.subspan(taken.size());
      return taken;
    };
    // The task's last column, if it is a wide one, takes what the cluster leaves.
    const ColumnInfo* last = &infos[settings.task_info->columns.size() - 1];
    offsets_.reserve(lengths.size());
    for (const ColumnInfo& column : infos) {
      size_t width = column.NumbersIn(settings);
      if (width == 0) {
        columns_.emplace_back(take(texts, 1));
      } else if (column.is_list && !lengths.empty()) {
        const uint32_t length = take(lengths, 1)[0];
        const std::array<int64_t, 2>& ends =
            offsets_.emplace_back(std::array<int64_t, 2>{0, length});
        columns_.push_back(AnyColumn::Lists(take(numbers, length), ends));
      } else {
        if (width > 1 && &column == last)
          width = numbers.size() - (settings.cluster && !numbers.empty() ? 1 : 0);
        columns_.emplace_back(take(numbers, width));
      }
    }
    if (!numbers.empty() || !texts.empty() || !lengths.empty()) columns_.emplace_back(numbers);
  }
  OneRow(const OneRow&) = delete;

  const Columns& columns() const { return columns_; }

 private:
  absl::InlinedVector<std::array<int64_t, 2>, 2> offsets_;
  Columns columns_;
};

// Whether a column is of the kind that its declaration asks for.
absl::Status CheckKindOf(const AnyColumn& column, const ColumnInfo& info, ColumnType type) {
  const bool of_classes = type == ColumnType::kClass;
  if ((of_classes ? !column.texts.present() && !column.numbers.integers()
                  : !column.numbers.present()) ||
      column.has_lists() != info.is_list) {
    return absl::InvalidArgumentError(
        Cat("the column ", info.name, " must hold ", info.is_list ? "lists of " : "",
            of_classes ? "texts or integers" : "numbers",
            type == ColumnType::kCluster ? ", which Clusters makes of texts" : ""));
  }
  if (column.order != nullptr && info.parts != nullptr && type != ColumnType::kClassScores) {
    return absl::InvalidArgumentError(
        Cat("the column ", info.name, " must be in the order of `", info.parts->name, "`"));
  }
  const std::span<const int64_t> offsets = column.offsets;
  if (info.is_list && (offsets.front() < 0 || !std::ranges::is_sorted(offsets) ||
                       std::cmp_greater(offsets.back(), column.numbers.size()))) {
    return absl::OutOfRangeError(Cat("the offsets of the column ", info.name,
                                     " must be in order, from 0 to its ",
                                     Counted(column.numbers.size(), "value")));
  }
  return absl::OkStatus();
}

Rejection ReasonOf(const absl::Status& misfit) {
  return absl::IsOutOfRange(misfit) ? Rejection::kUnequalLengths : Rejection::kMalformed;
}

}  // namespace

std::optional<Rejection> State::Check(double truth, double prediction, double weight) const {
  // GCC would build a plain std::nullopt in pieces, and stall on reading it back whole.
  static constexpr std::optional<Rejection> kGood;
  if (config_->settings.cluster) [[unlikely]]
    return Rejection::kMalformed;
  if (config_->number_rows.IsGood(truth, prediction, weight)) return kGood;
  return Refusal(config_->number_rows, truth, prediction, weight);
}

std::optional<Rejection> State::Check(std::span<const double> values, double weight) const {
  if (config_->settings.cluster) return Rejection::kMalformed;
  if (config_->number_rows.IsGood(values, weight)) return std::nullopt;
  return config_->number_rows.Fault(values, weight);
}

std::optional<Rejection> State::Check(const AnyRow& row) const {
  if (const size_t width = config_->number_rows.width(); width > 0) {
    if (!row.lengths.empty()) return Rejection::kMalformed;
    if (config_->settings.cluster) [[unlikely]]
      return CheckClustered(row);
    if (row.numbers.size() != width || !row.texts.empty()) return Rejection::kMalformed;
    return width == 2 ? Check(row.numbers[0], row.numbers[1], row.weight)
                      : Check(row.numbers, row.weight);
  }
  const OneRow one(row, config_->columns, settings());
  const Columns& columns = one.columns();
  const absl::StatusOr<size_t> rows = CountRows(columns, std::array{row.weight});
  if (!rows.ok()) return ReasonOf(rows.status());
  if (config_->settings.cluster) return CheckClustered(columns, row.weight);
  return config_->number_rows.other_rules().check(settings(), columns, row.weight);
}

std::vector<ValueSet> State::GoodValues() const {
  std::vector<ValueSet> values(config_->number_rows.width());
  for (size_t place = 0; place < values.size(); ++place)
    values[place] = config_->number_rows.values(place);
  return values;
}

inline bool State::PrepareBuffer(size_t rows, size_t most) {
  if (buffer_.reads() > 1 && buffer_.reads() * kFewRows >= buffer_.size()) {
    Compact();
    unbuffered_calls_ = kCallsWithoutBuffer;
  } else if (buffer_.IsBorrowed() || buffer_.size() + rows > most) {
    Flush();
  }
  if (unbuffered_calls_ == 0) return true;
  --unbuffered_calls_;
  return false;
}

bool State::AddSlowly(double truth, double prediction, double weight) {
  return Add(std::array{truth, prediction}, weight);
}

bool State::Add(std::span<const double> values, double weight) {
  const NumberRows& rules = config_->number_rows;
  if (config_->settings.cluster) [[unlikely]] {
    Reject(Rejection::kMalformed);
    return false;
  }
  if (!rules.IsGood(values, weight) || rules.Ignores(values[0])) return AddUnusual(values, weight);
  AddGood(values, weight);
  return true;
}

bool State::AddUnusual(std::span<const double> values, double weight) {
  std::array<double, kMaxNumberColumns> copy = {};
  const std::span<double> mended(copy.begin(), std::ranges::copy(values, copy.begin()).out);
  Intake intake;
  if (config_->number_rows.Mend(mended, weight, intake)) AddGood(mended, weight);
  rejected_ += intake.rejected;
  clipped_ += intake.clipped;
  return intake.rejected.total() == 0;
}

inline void State::AddGood(std::span<const double> values, double weight) {
  const NumberRows& rules = config_->number_rows;
  if (PrepareBuffer(1, RowBuffer::kMostSingleRows)) {
    buffer_.Add(rules, values, weight);
  } else {
    rules.FeedRow(settings(), values, weight, statistics_.Mutable());
  }
  ++rows_;
}

bool State::AddSlowly(const AnyRow& row) {
  if (row.part != RowPart::kWhole) return AddHalf(row);
  const size_t width = config_->number_rows.width();
  if (width > 0 && row.numbers.size() == width && row.texts.empty() && row.lengths.empty())
    return Add(row.numbers, row.weight);
  if (const std::optional<Rejection> reason = Check(row)) {
    Reject(*reason);
    return false;
  }
  return AddBatch(OneRow(row, config_->columns, settings()).columns(), std::array{row.weight}) == 1;
}

void State::AddBufferedRowsTo(Statistics& statistics) const {
  NumberColumns columns;
  const Column weights = buffer_.Read(columns);
  config_->number_rows.Feed(settings(), columns, weights, statistics);
}

void State::Flush() {
  if (const std::unique_ptr<SharedStatistics> ready = with_borrowed_rows_.Take()) {
    statistics_ = std::move(*ready);
  } else if (buffer_.size() > 0) {
    AddBufferedRowsTo(statistics_.Mutable());
  }
  buffer_.Clear();
}

void State::Compact() {
  Flush();
  buffer_ = RowBuffer();
}

absl::StatusOr<size_t> State::CountRows(const Columns& columns, Column weights) const {
  const std::span<const ColumnInfo> wanted = config_->columns;
  if (columns.size() != wanted.size()) {
    std::vector<std::string_view> names;
    for (const ColumnInfo& column : wanted) names.push_back(column.name);
    return absl::InvalidArgumentError(Cat("the task ", config_->task().name, " takes the columns ",
                                          Join(names), ", but got ", columns.size()));
  }
  const size_t rows = wanted.front().RowsOf(columns.front(), settings());
  const auto misfit = [&](std::string_view name, size_t size, size_t needed,
                          std::string_view unit) {
    return absl::OutOfRangeError(Cat("the column ", name, " has ", Counted(size, unit), ", but ",
                                     Counted(rows, "row"), " would have ", needed));
  };
  for (size_t place = 0; place < wanted.size(); ++place) {
    const AnyColumn& column = columns[place];
    const ColumnInfo& info = wanted[place];
    if (absl::Status kind = CheckKindOf(column, info, info.TypeIn(settings())); !kind.ok())
      return kind;
    const size_t width = std::max<size_t>(info.NumbersIn(settings()), 1);
    if (column.size() != rows * width)
      return misfit(info.name, column.size(), rows * width, info.is_list ? "list" : "value");
    if (column.order != nullptr && column.order->places().size() != width)
      return absl::OutOfRangeError(Cat("the order of the scores must have ", width, " classes"));
  }
  if (weights.present() && weights.size() != rows)
    return misfit("weight", weights.size(), rows, "value");
  return rows;
}

size_t State::AddBatch(const Columns& columns, Column weights) {
  const size_t width = config_->number_rows.width();
  const auto is_plain = [](const AnyColumn& column) {
    return column.numbers.present() && column.order == nullptr && !column.has_lists();
  };
  const auto add_numbers = [&] {
    NumberColumns numbers;
    std::ranges::transform(columns, numbers.begin(), &AnyColumn::numbers);
    return AddNumbers(std::span(numbers).first(width), weights);
  };
  const bool is_clustered = config_->settings.cluster;
  if (width > 0 && !is_clustered && columns.size() == width &&
      std::ranges::all_of(columns, is_plain))
    return add_numbers();
  const absl::StatusOr<size_t> rows = CountRows(columns, weights);
  if (!rows.ok()) {
    // Only the truths tell how many rows there are beside wide columns.
    size_t most = weights.size();
    for (size_t place = 0; place < columns.size() && (place == 0 || width > 0); ++place)
      most = std::max(most, config_->columns.front().RowsOf(columns[place], settings()));
    rejected_[ReasonOf(rows.status())] += most;
    return 0;
  }
  if (is_clustered) return AddClustered(columns, weights, *rows);
  if (width > 0) return add_numbers();
  return AddWith(*rows, [&](Statistics& statistics) {
    return config_->number_rows.other_rules().feed(settings(), columns, weights, *rows, statistics);
  });
}

size_t State::AddNumbers(std::span<const Column> columns, Column weights) {
  const size_t rows = columns[0].size();
  const auto misfits = [rows](const Column& column) { return column.size() != rows; };
  if (std::ranges::any_of(columns, misfits) || (weights.present() && misfits(weights))) {
    rejected_[Rejection::kUnequalLengths] +=
        std::max(std::ranges::max(columns, {}, &Column::size).size(), weights.size());
    return 0;
  }
  if (rows <= 1 || config_->settings.cluster) return AddEach(columns, weights);
  if (rows >= kRowsWorthABlock || !PrepareBuffer(rows, RowBuffer::kMostRows)) {
    return AddWith(rows, [&](Statistics& statistics) {
      return config_->number_rows.Feed(settings(), columns, weights, statistics);
    });
  }
  if (!buffer_.TryAdd(config_->number_rows, columns, weights)) return AddEach(columns, weights);
  rows_ += rows;
  return rows;
}

size_t State::AddEach(std::span<const Column> columns, Column weights) {
  size_t accepted = 0;
  for (size_t row = 0; row < columns[0].size(); ++row) {
    std::array<double, kMaxNumberColumns> values = {};
    for (size_t place = 0; place < columns.size(); ++place)
      values[place] = ValueAt(columns[place], row);
    const double weight = weights.present() ? ValueAt(weights, row) : 1;
    const bool good = columns.size() == 2 ? Add(values[0], values[1], weight)
                                          : Add(std::span(values).first(columns.size()), weight);
    accepted += good ? 1 : 0;
  }
  return accepted;
}

size_t State::AddWith(size_t rows, absl::FunctionRef<Intake(Statistics&)> feed) {
  if (!config_->settings.cluster) return Feed(rows, feed);
  rejected_[Rejection::kMalformed] += rows;
  return 0;
}

size_t State::Feed(size_t rows, absl::FunctionRef<Intake(Statistics&)> feed) {
  const auto [rejected, clipped] = feed(mutable_statistics());
  const size_t accepted = rows - rejected.total();
  rows_ += accepted - rejected.ignored;
  clipped_ += clipped;
  rejected_ += rejected;
  return accepted;
}

}  // namespace tallymark::internal
