// How a state takes rows, one by one or in columns.

#include <algorithm>
#include <array>
#include <utility>

#include "engine/config.h"
#include "engine/row_buffer.h"
#include "tallymark/internal/state.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

// A service holds thousands of accumulators that see few rows each. Only one
// that has taken this many single rows is worth a buffer.
constexpr uint32_t kAddsBeforeBuffering = 128;

using NumberColumns = std::array<Column, kMaxNumberColumns>;

[[gnu::noinline]] std::optional<Rejection> Refusal(const NumberRows& rules, double truth,
                                                   double prediction, double weight) {
  return rules.WhyBad(std::array{truth, prediction}, weight);
}

constexpr size_t kFewRows = 32;

// For at most kFewRows.
size_t AddEach(State& state, const Column& truths, const Column& predictions,
               const Column& weights) {
  std::array<std::array<double, kFewRows>, 3> copies;
  const auto read = [](const Column& column, std::array<double, kFewRows>& copy) {
    if (column.doubles() != nullptr || !column.present()) return column.doubles();
    column.Read(0, column.size(), copy.data());
    return std::as_const(copy).data();
  };
  const double* y = read(truths, copies[0]);
  const double* p = read(predictions, copies[1]);
  const double* w = read(weights, copies[2]);
  size_t accepted = 0;
  for (size_t row = 0; row < truths.size(); ++row)
    accepted += state.Add(y[row], p[row], weights.present() ? w[row] : 1) ? 1 : 0;
  return accepted;
}

// A row as columns of one row. If it has too few values, so do they; if too many, they are one
// more.
Columns ColumnsOf(const AnyRow& row, const Settings& settings) {
  std::span<const double> numbers = row.numbers;
  std::span<const std::string> texts = row.texts;
  const auto take = [](auto& values, size_t count) {
    const auto taken = values.first(std::min(count, values.size()));
    values = values.subspan(taken.size());
    return taken;
  };
  Columns columns;
  for (const ColumnInfo& column : settings.task_info->columns) {
    const ColumnType type = column.TypeIn(settings);
    if (type == ColumnType::kClass) {
      columns.emplace_back(take(texts, 1));
    } else {
      columns.emplace_back(take(numbers, type == ColumnType::kClassScores ? numbers.size() : 1));
    }
  }
  if (!numbers.empty() || !texts.empty()) columns.emplace_back(numbers);
  return columns;
}

Rejection ReasonOf(const absl::Status& misfit) {
  return absl::IsOutOfRange(misfit) ? Rejection::kUnequalLengths : Rejection::kMalformed;
}

}  // namespace

std::optional<Rejection> State::Check(double truth, double prediction, double weight) const {
  // GCC would build a plain std::nullopt in pieces, and stall on reading it back whole.
  static constexpr std::optional<Rejection> kGood;
  if (config_->number_rows.IsGood(truth, prediction, weight)) return kGood;
  return Refusal(config_->number_rows, truth, prediction, weight);
}

std::optional<Rejection> State::Check(std::span<const double> values, double weight) const {
  if (config_->number_rows.IsGood(values, weight)) return std::nullopt;
  return config_->number_rows.WhyBad(values, weight);
}

std::optional<Rejection> State::Check(const AnyRow& row) const {
  if (const size_t width = config_->number_rows.width(); width > 0) {
    if (row.numbers.size() != width || !row.texts.empty()) return Rejection::kMalformed;
    return width == 2 ? Check(row.numbers[0], row.numbers[1], row.weight)
                      : Check(row.numbers, row.weight);
  }
  const Columns columns = ColumnsOf(row, settings());
  const absl::StatusOr<size_t> rows = CountRows(columns, std::array{row.weight});
  if (!rows.ok()) return ReasonOf(rows.status());
  return config_->task().rows->check(settings(), columns, row.weight);
}

bool State::Add(double truth, double prediction, double weight) {
  if (!config_->number_rows.IsGood(truth, prediction, weight)) [[unlikely]] {
    Reject(*Refusal(config_->number_rows, truth, prediction, weight));
    return false;
  }
  ++rows_;
  if (buffer_ == nullptr) {
    AddUnbuffered(std::array{truth, prediction}, weight);
  } else {
    AddToBuffer(truth, prediction, weight);
  }
  return true;
}

bool State::Add(std::span<const double> values, double weight) {
  if (const std::optional<Rejection> reason = Check(values, weight)) {
    Reject(*reason);
    return false;
  }
  ++rows_;
  if (buffer_ == nullptr) {
    AddUnbuffered(values, weight);
    return true;
  }
  for (size_t place = 2; place < values.size(); ++place)
    buffer_->more[place - 2][buffer_->size] = values[place];
  AddToBuffer(values[0], values[1], weight);
  return true;
}

bool State::Add(const AnyRow& row) {
  const size_t width = config_->number_rows.width();
  if (width > 0 && row.numbers.size() == width && row.texts.empty())
    return width == 2 ? Add(row.numbers[0], row.numbers[1], row.weight)
                      : Add(row.numbers, row.weight);
  if (const std::optional<Rejection> reason = Check(row)) {
    Reject(*reason);
    return false;
  }
  return AddBatch(ColumnsOf(row, settings()), std::array{row.weight}) == 1;
}

inline void State::AddToBuffer(double truth, double prediction, double weight) {
  Buffer& buffer = *buffer_;
  buffer.truths[buffer.size] = truth;
  buffer.predictions[buffer.size] = prediction;
  buffer.weights[buffer.size] = weight;
  if (++buffer.size == Buffer::kRows) {
    AddBufferedRowsOf(*this);
    buffer.size = 0;
  }
}

[[gnu::noinline]] void State::AddUnbuffered(std::span<const double> values, double weight) {
  NumberColumns columns;
  for (size_t place = 0; place < values.size(); ++place) columns[place] = values.subspan(place, 1);
  config_->number_rows.Feed(settings(), columns, std::array{weight}, statistics_);
  CountUnbufferedAdd();
}

void State::CountUnbufferedAdd() {
  if (++unbuffered_adds_ != kAddsBeforeBuffering) return;
  buffer_ = std::make_unique<Buffer>();
  buffer_->more.resize(config_->number_rows.width() - 2);
}

bool State::HasBufferedRows() const { return buffer_ != nullptr && buffer_->size > 0; }

void State::AddBufferedRowsOf(const State& source) {
  if (!source.HasBufferedRows()) return;
  const Buffer& buffer = *source.buffer_;
  const auto filled = [&](const auto& column) { return std::span(column).first(buffer.size); };
  NumberColumns columns = {filled(buffer.truths), filled(buffer.predictions)};
  std::ranges::transform(buffer.more, columns.begin() + 2, filled);
  config_->number_rows.Feed(settings(), columns, filled(buffer.weights), statistics_);
}

void State::Compact() {
  AddBufferedRowsOf(*this);
  buffer_.reset();
  unbuffered_adds_ = 0;
}

absl::StatusOr<size_t> State::CountRows(const Columns& columns, Column weights) const {
  const std::span<const ColumnInfo> wanted = config_->task().columns;
  if (columns.size() != wanted.size()) {
    std::vector<std::string_view> names;
    for (const ColumnInfo& column : wanted) names.push_back(column.name);
    return absl::InvalidArgumentError(Cat("the task ", config_->task().name, " takes the columns ",
                                          Join(names), ", but got ", columns.size()));
  }
  const size_t rows = columns.front().size();
  const auto misfit = [&](std::string_view name, size_t size, size_t needed) {
    return absl::OutOfRangeError(Cat("the column ", name, " has ", Counted(size, "value"), ", but ",
                                     Counted(rows, "row"), " would have ", needed));
  };
  for (size_t place = 0; place < wanted.size(); ++place) {
    const AnyColumn& column = columns[place];
    const ColumnType type = wanted[place].TypeIn(settings());
    if (type == ColumnType::kClass ? !column.texts.present() : !column.numbers.present()) {
      return absl::InvalidArgumentError(Cat("the column ", wanted[place].name, " must hold ",
                                            type == ColumnType::kClass ? "texts" : "numbers"));
    }
    const size_t width = type == ColumnType::kClassScores ? settings().classes.size() : 1;
    if (column.size() != rows * width)
      return misfit(wanted[place].name, column.size(), rows * width);
    if (column.order != nullptr && column.order->places().size() != width)
      return absl::OutOfRangeError(Cat("the order of the scores must have ", width, " classes"));
  }
  if (weights.present() && weights.size() != rows) return misfit("weight", weights.size(), rows);
  return rows;
}

size_t State::AddBatch(Column truths, Column predictions, Column weights) {
  if (predictions.size() != truths.size() ||
      (weights.present() && weights.size() != truths.size())) {
    rejected_[Rejection::kUnequalLengths] +=
        std::max({truths.size(), predictions.size(), weights.size()});
    return 0;
  }
  // A block has a cost of its own, so a few rows are better off in the buffer. Until there
  // is one, they count as one single row does.
  if (truths.size() <= kFewRows) {
    if (buffer_ != nullptr) return AddEach(*this, truths, predictions, weights);
    CountUnbufferedAdd();
  }
  return AddNumbers(std::array{truths, predictions}, weights);
}

size_t State::AddBatch(const Columns& columns, Column weights) {
  const absl::StatusOr<size_t> rows = CountRows(columns, weights);
  const size_t width = config_->number_rows.width();
  if (!rows.ok()) {
    // Only the truths tell how many rows there are beside class scores.
    size_t most = weights.size();
    for (size_t place = 0; place < columns.size() && (place == 0 || width > 0); ++place)
      most = std::max(most, columns[place].size());
    rejected_[ReasonOf(rows.status())] += most;
    return 0;
  }
  if (width == 0) {
    return AddWith(*rows, [&](Statistics& statistics) {
      return config_->task().rows->feed(settings(), columns, weights, *rows, statistics);
    });
  }
  if (width == 2) return AddBatch(columns[0].numbers, columns[1].numbers, weights);
  NumberColumns numbers;
  std::ranges::transform(columns, numbers.begin(), &AnyColumn::numbers);
  return AddNumbers(numbers, weights);
}

size_t State::AddNumbers(std::span<const Column> columns, Column weights) {
  return AddWith(columns[0].size(), [&](Statistics& statistics) {
    return config_->number_rows.Feed(settings(), columns, weights, statistics);
  });
}

size_t State::AddWith(size_t rows, absl::FunctionRef<Rejections(Statistics&)> feed) {
  const Rejections rejected = feed(statistics_);
  const size_t accepted = rows - rejected.total();
  rows_ += accepted;
  rejected_ += rejected;
  return accepted;
}

}  // namespace tallymark::internal
