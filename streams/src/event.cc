#include "tallymark/event.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace tallymark {
namespace {

template <class Word>
uint64_t WordAt(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// The first and the last word of a text, which between them hold all its bytes.
template <class Word>
std::tuple<uint64_t, uint64_t, size_t> Ends(std::string_view text) {
  return {WordAt<Word>(text.data()), WordAt<Word>(text.data() + text.size() - sizeof(Word)),
          text.size()};
}

}  // namespace

int32_t TextDictionary::CodeOf(std::string_view text) {
  const auto next = static_cast<int32_t>(values_.size());
  const size_t size = text.size();
  int32_t code = 0;
  if (size > 16) {
    code = long_texts_.try_emplace(absl::string_view(text.data(), size), next).first->second;
  } else {
    const ShortText ends = size >= 8   ? Ends<uint64_t>(text)
                           : size >= 4 ? Ends<uint32_t>(text)
                           : size >= 2 ? Ends<uint16_t>(text)
                           : size == 1 ? Ends<uint8_t>(text)
                                       : ShortText();
    code = short_texts_.try_emplace(ends, next).first->second;
  }
  if (code == next) values_.emplace_back(text);
  return code;
}

void TextDictionary::Clear() {
  codes_.clear();
  values_.clear();
  short_texts_.clear();
  long_texts_.clear();
}

EventBuffer::EventBuffer(const AnyAccumulator& like, size_t keys, bool timed)
    : keys_(keys), timed_(timed), has_more_(keys > 0) {
  for (const ColumnInfo& column : RowColumns(like.settings())) {
    columns_.push_back({column.NumbersIn(like.settings())});
    if (column.is_list) columns_.back().offsets = {0};
    has_lists_ |= column.is_list;
    has_more_ |= column.is_list || columns_.back().width == 0;
  }
}

void EventBuffer::Grow() {
  const size_t rows = std::max<size_t>(2 * size_, 1);
  weights_.resize(rows);
  times_.resize(rows);
  if (has_lists_) return;
  slots_.clear();
  for (Values& column : columns_) {
    column.numbers.resize(rows * column.width);
    for (size_t k = 0; k < column.width; ++k) slots_.push_back({&column.numbers[k], column.width});
  }
}

void EventBuffer::AppendWithLists(const AnyRow& row) {
  const double* number = row.numbers.data();
  const uint32_t* length = row.lengths.data();
  for (Values& column : columns_) {
    const bool is_list = !column.offsets.empty();
    const size_t count = is_list ? *length++ : column.width;
    column.numbers.insert(column.numbers.end(), number, number + count);
    number += count;
    if (is_list) column.offsets.push_back(static_cast<int64_t>(column.numbers.size()));
  }
}

void EventBuffer::AppendTheRest(const AnyRow& row, std::span<const std::string_view> key) {
  if (has_lists_) AppendWithLists(row);
  const std::string* text = row.texts.data();
  for (Values& column : columns_) {
    if (column.width == 0) column.texts.Append(*text++);
  }
  for (size_t place = 0; place < keys_.size(); ++place) keys_[place].Append(key[place]);
}

void EventBuffer::Clear() {
  size_ = 0;
  for (Values& column : columns_) {
    column.texts.Clear();
    if (has_lists_) column.numbers.clear();
    if (!column.offsets.empty()) column.offsets = {0};
  }
  for (TextDictionary& keys : keys_) keys.Clear();
}

Events EventBuffer::events() const {
  Events events = {.columns = {}, .times = std::span(times_).first(timed_ ? size_ : 0)};
  const auto weights = std::span(weights_).first(size_);
  uint64_t differences = 0;
  for (const double weight : weights)
    differences |= std::bit_cast<uint64_t>(weight) ^ std::bit_cast<uint64_t>(1.0);
  if (differences != 0) events.weights = weights;
  for (const Values& column : columns_) {
    if (!column.offsets.empty()) {
      events.columns.push_back(AnyColumn::Lists(column.numbers, column.offsets));
      continue;
    }
    const std::span numbers(column.numbers.data(), size_ * column.width);
    events.columns.push_back(column.width > 0 ? AnyColumn(numbers) : column.texts.column());
  }
  for (const TextDictionary& keys : keys_) events.keys.push_back(keys.column());
  return events;
}

}  // namespace tallymark
