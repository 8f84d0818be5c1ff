#ifndef TALLYMARK_EVENT_H_
#define TALLYMARK_EVENT_H_

// Rows together with their slices and times, as a Tally or a Monitor takes them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/slice_key.h"

namespace tallymark {

// Where a row belongs. It refers to the caller's text.
struct Place {
  // A value for each name that the rows are sliced by, as in "eu" or {"v2", "eu"}.
  SliceView key = {};
  std::optional<absl::Time> time = std::nullopt;
};

// Many rows, in columns. It owns nothing.
struct Events {
  // Stands for a time that is missing.
  static constexpr int64_t kNoTime = INT64_MIN;

  Columns columns;  // those of the task, in its order, and then any Clusters
  Column weights = {};
  std::vector<TextColumn> keys = {};    // one for each name that the rows are sliced by
  std::span<const int64_t> times = {};  // microseconds since the Unix epoch
};

// Builds a dictionary column from texts that come one by one. Each distinct text is kept once.
class TextDictionary {
 public:
  void Append(std::string_view text) { codes_.push_back(CodeOf(text)); }
  // The number of the text among the distinct ones so far, which is new if the text is.
  int32_t CodeOf(std::string_view text);
  void Reserve(size_t rows) { codes_.reserve(rows); }
  void Clear();

  // These are good until the dictionary changes.
  TextColumn column() const { return *TextColumn::Dictionary(codes_, values_); }
  const std::vector<int32_t>& codes() const { return codes_; }
  const std::vector<std::string>& values() const { return values_; }

 private:
  // A text of up to 16 bytes is known by its two ends and its size, which are quick to compare.
  using ShortText = std::tuple<uint64_t, uint64_t, size_t>;

  std::vector<int32_t> codes_;
  std::vector<std::string> values_;
  absl::flat_hash_map<ShortText, int32_t> short_texts_;
  absl::flat_hash_map<std::string, int32_t> long_texts_;
};

// Gathers rows that come one by one into columns, for a source that has no columns of its own.
class EventBuffer {
 public:
  // For rows of the task of `like`, with `keys` values in each key, and with times or without.
  EventBuffer(const AnyAccumulator& like, size_t keys, bool timed);
  EventBuffer(EventBuffer&&) = default;
  EventBuffer& operator=(EventBuffer&&) = default;

  // The row must have the task's columns, and the key as many values as were declared.
  void Append(const AnyRow& row, std::span<const std::string_view> key, int64_t time) {
    if (size_ == weights_.size()) Grow();
    const size_t at = size_++;
    const double* number = row.numbers.data();
    for (const Slot& slot : slots_) slot.first[at * slot.stride] = *number++;
    weights_[at] = row.weight;
    times_[at] = time;
    if (has_more_) AppendTheRest(row, key);
  }
  void Clear();

  size_t size() const { return size_; }
  // Good until the buffer changes.
  Events events() const;

 private:
  struct Values {
    size_t width;  // how many numbers a row has here, or 0 for a text
    std::vector<double> numbers = {};
    TextDictionary texts = {};
    std::vector<int64_t> offsets = {};  // empty unless it holds lists
  };

  // Where one of a row's numbers goes.
  struct Slot {
    double* first;
    size_t stride;
  };

  void Grow();
  void AppendTheRest(const AnyRow& row, std::span<const std::string_view> key);
  void AppendWithLists(const AnyRow& row);

  // The numbers, weights and times have room for more rows than size_.
  size_t size_ = 0;
  std::vector<Slot> slots_;
  std::vector<Values> columns_;
  std::vector<double> weights_;
  std::vector<TextDictionary> keys_;
  std::vector<int64_t> times_;
  bool timed_;
  bool has_lists_ = false;  // if so, there are no slots, and numbers grow row by row
  bool has_more_;           // than the slots take
};

}  // namespace tallymark

#endif  // TALLYMARK_EVENT_H_
