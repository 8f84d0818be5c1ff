#include "tasks/multiclass/coded_labels.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "engine/cluster_groups.h"
#include "exact/default_float_mode.h"
#include "exact/double_bits.h"
#include "kernels/pair_counts.h"
#include "tallymark/extending/multiclass_statistics.h"

namespace tallymark::internal {
namespace {

using statistics::ClassConfusion;

// With fewer rows, it is cheaper to look up each row's names.
constexpr size_t kFewestCodedRows = 64;
// So many rows cannot overflow a 32-bit count.
constexpr size_t kMostCountedRows = size_t{1} << 31;
constexpr int64_t kLongestTableSide = 1024;

// A column of classes, each of which is known by a whole number.
class CodedClasses {
 public:
  struct Class {
    uint32_t number;  // in the confusion matrix, unless it is unusual
    bool is_unusual;  // whether it is missing, or a truth to ignore
  };

  static std::optional<Integers> CodesOf(const AnyColumn& column) {
    if (column.texts.codes() == nullptr) return column.numbers.integers();
    return Integers{column.texts.codes(), sizeof(int32_t), /*is_signed=*/true};
  }

  // `ignoring` is null for predictions, which are never ignored.
  CodedClasses(const AnyColumn& column, const Settings* ignoring, ClassConfusion& confusion)
      : codes_(*CodesOf(column)),
        names_(column.texts.values()),
        ignoring_(ignoring),
        confusion_(confusion) {}

  const Integers& codes() const { return codes_; }

  // It is good until the next call.
  std::string_view Name(int64_t code) {
    return names_.present() ? names_[static_cast<size_t>(code)] : codes_.Spell(code, digits_);
  }

  Class Find(int64_t code) {
    const auto [entry, is_new] = classes_.try_emplace(code);
    if (is_new) {
      const std::string_view name = Name(code);
      const bool is_unusual = name.empty() || (ignoring_ != nullptr && ignoring_->Ignores(name));
      entry->second = {is_unusual ? 0 : confusion_.Number(name), is_unusual};
    }
    return entry->second;
  }

  // The label to ignore, if it is a number that this column could hold.
  std::optional<int32_t> IgnoredCode() {
    int32_t code = 0;
    if (names_.present() || !absl::SimpleAtoi(ignoring_->ignore.value_or(""), &code))
      return std::nullopt;
    return ignoring_->Ignores(Name(code)) ? std::optional(code) : std::nullopt;
  }

 private:
  Integers codes_;
  TextColumn names_;
  const Settings* ignoring_;
  ClassConfusion& confusion_;
  absl::flat_hash_map<int64_t, Class> classes_;
  Integers::Digits digits_ = {};
};

// The memory behind a PairTable. It grows to hold the classes that turn up, while that is worth it.
class PairCounter {
 public:
  PairCounter(std::optional<int32_t> ignored, size_t rows) : rows_(rows) {
    table_.ignored = ignored;
  }

  const PairTable& table() const { return table_; }

  // Returns whether it grew, so that the chunk at `first` now fits.
  bool GrowFor(const Integers& truths, const Integers& predictions, size_t first) {
    int64_t least = table_.least;
    int64_t most = least + table_.side - 1;
    for (size_t row = first; row < first + kPairChunk; ++row) {
      const int64_t truth = truths[row];
      if (truth == table_.ignored) continue;
      const int64_t prediction = predictions[row];
      least = std::min({least, truth, prediction});
      most = std::max({most, truth, prediction});
      if (least <= -kLongestTableSide || most >= kLongestTableSide) return false;
    }
    const int64_t needed = std::max<int64_t>(most - least + 1, 1);
    if (needed <= table_.side || needed > kLongestTableSide) return false;
    // Some room to spare saves growing again for each new class. A side that fits a byte is faster.
    const int64_t longest = needed <= UINT8_MAX ? UINT8_MAX : kLongestTableSide;
    const auto side = static_cast<size_t>(std::min(needed + needed / 8, longest));
    if (side * side > kCellsForEachRow * rows_) return false;
    Resize(static_cast<int32_t>(least), side);
    return true;
  }

  // The counts of the table, with its copies added up.
  std::span<uint32_t> Total() {
    const std::span total(counts_.data(), counts_.empty() ? 0 : CellsOf(table_.side));
    for (size_t start = total.size(); start < counts_.size(); start += total.size()) {
      const uint32_t* const copy = &counts_[start];
      for (size_t cell = 0; cell < total.size(); ++cell) total[cell] += copy[cell];
    }
    counts_.resize(total.size());
    table_.copies.fill(total.data());
    return total;
  }

 private:
  // Clearing and reading this many counts takes about as long as adding a row without the table.
  static constexpr size_t kCellsForEachRow = 8;
  // All copies of the table should stay in the cache.
  static constexpr size_t kMostCopiedCells = size_t{1} << 16;

  static size_t CellsOf(size_t side) { return side * side + 1; }

  void Resize(int32_t least, size_t side) {
    const size_t cells = CellsOf(side);
    size_t copies = table_.copies.size();
    while (copies > 1 && copies * cells > std::min(kMostCopiedCells, rows_ / 4)) copies /= 2;
    std::vector<uint32_t> counts(copies * cells);
    if (const std::span<const uint32_t> old = Total(); !old.empty()) {
      const auto shift = static_cast<size_t>(table_.least - least);
      for (size_t truth = 0; truth < table_.side; ++truth) {
        std::copy_n(&old[truth * table_.side], table_.side,
                    &counts[(truth + shift) * side + shift]);
      }
      counts[cells - 1] = old.back();
    }
    counts_ = std::move(counts);
    table_.least = least;
    table_.side = static_cast<uint32_t>(side);
    for (size_t copy = 0; copy < table_.copies.size(); ++copy)
      table_.copies[copy] = &counts_[copy % copies * cells];
  }

  size_t rows_;
  PairTable table_;
  std::vector<uint32_t> counts_;
};

// Adds one batch to a confusion matrix.
class LabelFeeder {
 public:
  LabelFeeder(const Settings& settings, const Columns& columns, ClassConfusion& confusion)
      : settings_(settings),
        confusion_(confusion),
        truths_(columns[0], &settings, confusion),
        predictions_(columns[1], nullptr, confusion) {}

  const Intake& intake() const { return intake_; }
  // How many rows of positive weight got in.
  uint64_t added() const { return added_; }

  void AddWeighted(const Column& weights) {
    std::array<double, Block::kMaxRows> read;
    for (size_t first = 0; first < weights.size(); first += read.size()) {
      const size_t count = std::min(read.size(), weights.size() - first);
      weights.Read(first, count, read.data());
      for (size_t row = 0; row < count; ++row) AddRow(first + row, read[row]);
    }
  }

  void Count(size_t first, size_t end) {
    PairCounter counter(truths_.IgnoredCode(), end - first);
    while (first < end) {
      first = CountPairs(truths_.codes(), predictions_.codes(), first, end, counter.table());
      if (end - first >= kPairChunk &&
          counter.GrowFor(truths_.codes(), predictions_.codes(), first))
        continue;
      for (const size_t stop = std::min(first + kPairChunk, end); first < stop; ++first)
        AddRow(first, 1);
    }
    AddTable(counter.table().least, counter.table().side, counter.Total());
  }

 private:
  void AddRow(size_t row, double weight) {
    const int64_t truth_code = truths_.codes()[row];
    const int64_t prediction_code = predictions_.codes()[row];
    const CodedClasses::Class truth = truths_.Find(truth_code);
    const CodedClasses::Class prediction = predictions_.Find(prediction_code);
    if (truth.is_unusual || prediction.is_unusual || !IsBetweenZeroAnd(kMaxWeight, weight)) {
      LeaveOut(truth_code, prediction_code, weight, 1);
    } else if (!IsZero(weight)) {
      confusion_.Add(truth.number, prediction.number, weight);
      ++added_;
    }
  }

  void LeaveOut(int64_t truth, int64_t prediction, double weight, uint64_t rows) {
    const std::optional<Rejection> reason =
        CheckLabels(settings_, truths_.Name(truth), predictions_.Name(prediction), weight);
    (reason ? intake_.rejected[*reason] : intake_.rejected.ignored) += rows;
  }

  void AddTable(int64_t least, size_t side, std::span<uint32_t> counts) {
    if (counts.empty()) return;
    intake_.rejected.ignored += counts.back();
    const auto code = [least](size_t place) { return least + static_cast<int64_t>(place); };
    // Only a code that some row has is sure to have a name.
    std::vector<uint32_t> as_truth(side), as_prediction(side);
    for (size_t truth = 0; truth < side; ++truth) {
      const std::span<const uint32_t> line = counts.subspan(truth * side, side);
      as_truth[truth] = std::accumulate(line.begin(), line.end(), 0U);
      std::ranges::transform(line, as_prediction, as_prediction.begin(), std::plus());
    }
    const auto leave_out = [&](size_t truth, size_t prediction) {
      const uint32_t rows = std::exchange(counts[truth * side + prediction], 0);
      if (rows > 0) LeaveOut(code(truth), code(prediction), 1, rows);
      as_truth[truth] -= rows;
    };
    std::vector<uint32_t> true_numbers(side), predicted_numbers(side);
    for (size_t place = 0; place < side; ++place) {
      using Class = CodedClasses::Class;
      const Class truth = as_truth[place] > 0 ? truths_.Find(code(place)) : Class();
      const Class prediction = as_prediction[place] > 0 ? predictions_.Find(code(place)) : Class();
      true_numbers[place] = truth.number;
      predicted_numbers[place] = prediction.number;
      for (size_t other = 0; truth.is_unusual && other < side; ++other) leave_out(place, other);
      for (size_t other = 0; prediction.is_unusual && other < side; ++other)
        leave_out(other, place);
    }
    confusion_.ExpectCounts(counts.size() - static_cast<size_t>(std::ranges::count(counts, 0U)));
    for (size_t truth = 0; truth < side; ++truth) {
      if (as_truth[truth] == 0) continue;
      confusion_.AddCounts(true_numbers[truth], predicted_numbers,
                           counts.subspan(truth * side, side));
      added_ += as_truth[truth];
    }
  }

  const Settings& settings_;
  ClassConfusion& confusion_;
  CodedClasses truths_, predictions_;
  Intake intake_;
  uint64_t added_ = 0;
};

}  // namespace

std::optional<Intake> FeedCodedLabels(const Settings& settings, const Columns& columns,
                                      Column weights, size_t rows, Statistics& statistics) {
  if (rows < kFewestCodedRows || !settings.classes.empty() || !CodedClasses::CodesOf(columns[0]) ||
      !CodedClasses::CodesOf(columns[1]))
    return std::nullopt;
  ClusterGroups* const groups = ClusterGroups::In(statistics);
  auto* const confusion = Unboxed<ClassConfusion>(statistics.front().get());
  if (confusion == nullptr || statistics.size() != (groups != nullptr ? 2 : 1)) return std::nullopt;

  const DefaultFloatMode mode;
  const auto feed = [&](ClassConfusion& into) {
    LabelFeeder feeder(settings, columns, into);
    feeder.AddWeighted(weights);
    for (size_t first = 0; first < rows && !weights.present(); first += kMostCountedRows)
      feeder.Count(first, std::min(rows, first + kMostCountedRows));
    return std::pair(feeder.intake(), feeder.added());
  };
  const auto [intake, added] = feed(*confusion);
  if (groups != nullptr && added > 0)
    feed(*Unboxed<ClassConfusion>(groups->SelectedFor(added).front().get()));
  return intake;
}

}  // namespace tallymark::internal
