#include "partition.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"

namespace tallymark::internal {
namespace {

// A chunk should stay in the cache, yet give each run enough rows to be worth a block.
constexpr size_t kFewestChunkRows = size_t{1} << 15;
constexpr size_t kRowsForEachRun = 256;
constexpr size_t kMostChunkValues = size_t{1} << 23;

constexpr uint32_t kNoGroup = UINT32_MAX;

}  // namespace

absl::Time NextClose(const AnyWindows& windows) {
  const WindowOptions options = windows.options();
  const Micros clock = std::max(absl::ToUnixMicros(windows.clock()), kBeforeAnyTime);
  return absl::FromUnixMicros(WindowGrid::Create(options)->FirstOpenEnd(clock)) + options.lateness;
}

Partition::Partition(const Events& events, const AnyState& blank, const AnyAccumulator& like)
    : events_(events) {
  if (blank.slices() != nullptr) keys_ = events.keys;
  // Until a chunk has shown how many groups there are, the largest dictionary is the best guess.
  for (const TextColumn& keys : keys_)
    group_count_ = std::max(group_count_, keys.codes() != nullptr ? keys.value_count() : 0);
  for (const ColumnInfo& column : RowColumns(like.settings()))
    widths_.push_back(column.NumbersIn(like.settings()));
  columns_.resize(widths_.size());
}

size_t Partition::AddTo(AnyState& state, size_t first, size_t end) {
  return AddRuns(first, end, nullptr, [&](const Run& run, const Columns& columns, Column weights) {
    return state.AddBatch(KeyAt(run.first_row), columns, weights);
  });
}

size_t Partition::AddTo(AnyWindows& windows, size_t first, size_t end) {
  const WindowGrid grid = *WindowGrid::Create(windows.options());
  const size_t accepted = AddRuns(
      first, end, &grid, [&](const Run& run, const Columns& columns, Column weights) -> size_t {
        const size_t row = run.first_row;
        const Micros time = events_.times[row];
        if (time != Events::kNoTime)
          return windows.AddBatch(absl::FromUnixMicros(time), KeyAt(row), columns, weights);
        for (size_t left = run.size; left > 0; --left)
          RejectIn(windows, Rejection::kMissing, {KeyAt(row)});
        return 0;
      });
  Micros latest = kBeforeAnyTime;
  for (const Micros time : events_.times.subspan(first, end - first))
    latest = std::max(latest, time < kEndOfTime ? time : kBeforeAnyTime);
  windows.AdvanceTo(absl::FromUnixMicros(latest));
  return accepted;
}

size_t Partition::NextClosingRow(const AnyWindows& windows, size_t first, absl::Time limit,
                                 size_t most) const {
  const Micros last =
      absl::ToUnixMicros(std::min(limit, NextClose(windows) - absl::Microseconds(1)));
  const std::span<const Micros> times = events_.times.first(std::min(most, events_.times.size()));
  while (first < times.size() && times[first] <= last) ++first;
  return first;
}

AnyRow Partition::RowAt(size_t row) const {
  AnyRow values;
  Integers::Digits digits;
  for (size_t place = 0; place < columns_.size(); ++place) {
    const AnyColumn& column = events_.columns[place];
    if (column.has_lists()) {
      const auto length = static_cast<size_t>(column.offsets[row + 1] - column.offsets[row]);
      const size_t start = values.numbers.size();
      values.lengths.push_back(static_cast<uint32_t>(length));
      values.numbers.resize(start + length);
      column.numbers.Read(static_cast<size_t>(column.offsets[row]), length,
                          values.numbers.data() + start);
      continue;
    }
    const size_t width = widths_[place];
    if (width == 0) values.texts.emplace_back(column.ClassAt(row, digits));
    for (size_t k = 0; k < width; ++k) {
      const size_t from = column.order != nullptr ? column.order->places()[k] : k;
      column.numbers.Read(row * width + from, 1, &values.numbers.emplace_back());
    }
  }
  if (events_.weights.present()) events_.weights.Read(row, 1, &values.weight);
  return values;
}

SliceView Partition::KeyAt(size_t row) {
  key_.clear();
  for (const TextColumn& keys : keys_) key_.push_back(keys[row]);
  return SliceView(key_);
}

size_t Partition::MostChunkEnd(size_t first, size_t end) const {
  for (const AnyColumn& column : events_.columns) {
    if (!column.has_lists()) continue;
    const auto ends = column.offsets.subspan(first + 1, end - first);
    const int64_t most = column.offsets[first] + int64_t{kMostChunkValues};
    const auto fitting = static_cast<size_t>(std::ranges::upper_bound(ends, most) - ends.begin());
    end = first + std::max<size_t>(fitting, 1);
  }
  return end;
}

template <class Add>
size_t Partition::AddRuns(size_t first, size_t end, const WindowGrid* grid, Add add) {
  size_t width = 1;
  for (const size_t numbers : widths_) width += std::max<size_t>(numbers, 1);
  const size_t most_rows = std::max<size_t>(kMostChunkValues / width, 1);
  size_t accepted = 0;
  Columns columns = events_.columns;
  while (first < end) {
    const size_t wanted = std::max(kFewestChunkRows, kRowsForEachRun * group_count_);
    const size_t chunks = (end - first - 1) / std::min(wanted, most_rows) + 1;
    const size_t rows = MostChunkEnd(first, first + (end - first - 1) / chunks + 1) - first;
    Group(first, rows, grid);
    Sort(first);
    for (const Run& run : runs_) {
      for (size_t place = 0; place < columns.size(); ++place)
        columns[place] = columns_[place].Rows(run.start, run.size);
      accepted += add(run, columns, weights_.Rows(run.start, run.size).numbers);
    }
    first += rows;
  }
  return accepted;
}

// Numbers the rows' groups in the order of their first rows.
void Partition::Group(size_t first, size_t rows, const WindowGrid* grid) {
  groups_.assign(rows, 0);
  group_count_ = 1;
  for (const TextColumn& keys : keys_) {
    if (keys.codes() != nullptr) {
      SplitGroups({keys.codes() + first, rows}, keys.value_count());
      continue;
    }
    TextDictionary texts;
    for (size_t row = first; row < first + rows; ++row) texts.Append(keys[row]);
    SplitGroups(texts.codes(), texts.values().size());
  }
  if (grid == nullptr) return;
  const size_t panes = CodePanes(first, *grid);
  if (panes > 1) SplitGroups(codes_, panes);
}

// Rows stay together only if their codes are equal too.
void Partition::SplitGroups(std::span<const int32_t> codes, size_t code_count) {
  uint32_t count = 0;
  const auto split = [&](auto group_of) {
    for (size_t row = 0; row < codes.size(); ++row) {
      uint32_t& group = group_of(groups_[row] * code_count + static_cast<size_t>(codes[row]));
      if (group == kNoGroup) group = count++;
      groups_[row] = group;
    }
  };
  // A plain table is faster than a hash table, unless it would be mostly empty.
  if (group_count_ * code_count <= 4 * codes.size()) {
    table_.assign(group_count_ * code_count, kNoGroup);
    split([&](size_t pair) -> uint32_t& { return table_[pair]; });
  } else {
    absl::flat_hash_map<size_t, uint32_t> groups;
    split(
        [&](size_t pair) -> uint32_t& { return groups.try_emplace(pair, kNoGroup).first->second; });
  }
  group_count_ = count;
}

// Numbers the rows' panes in codes_, and returns how many there are. The times that are missing
// count as one pane, and those out of range as another.
size_t Partition::CodePanes(size_t first, const WindowGrid& grid) {
  absl::flat_hash_map<Micros, int32_t> panes;
  codes_.resize(groups_.size());
  Micros start = 0;
  Micros end = 0;
  int32_t code = 0;
  for (size_t row = 0; row < codes_.size(); ++row) {
    if (const Micros time = events_.times[first + row]; time < start || time >= end) {
      const bool valid = IsValidTime(time);
      const Micros pane = valid ? grid.PaneStart(time) : time == Events::kNoTime ? time : INT64_MAX;
      start = valid ? std::max(pane, kFirstTime) : 0;
      end = valid ? std::min(pane + grid.pane(), kEndOfTime) : 0;
      code = panes.try_emplace(pane, static_cast<int32_t>(panes.size())).first->second;
    }
    codes_[row] = code;
  }
  return panes.size();
}

// A counting sort of the chunk by group.
void Partition::Sort(size_t first) {
  table_.assign(group_count_, 0);
  runs_.clear();
  for (size_t row = 0; row < groups_.size(); ++row) {
    if (table_[groups_[row]]++ == 0) runs_.push_back({first + row, 0, 0});
  }
  uint32_t start = 0;
  for (size_t group = 0; group < runs_.size(); ++group) {
    runs_[group].start = start;
    runs_[group].size = table_[group];
    start += std::exchange(table_[group], start);
  }
  for (uint32_t& group : groups_) group = table_[group]++;

  for (size_t place = 0; place < columns_.size(); ++place)
    columns_[place].Fill(events_.columns[place], widths_[place], first, groups_);
  weights_.Fill(events_.weights, 1, first, groups_);
}

}  // namespace tallymark::internal
