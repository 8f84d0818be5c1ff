#include "tallymark/event.h"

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
    : keys_(keys), timed_(timed) {
  for (const ColumnInfo& column : like.task().columns)
    columns_.push_back({column.NumbersIn(like.settings())});
}

void EventBuffer::Append(const AnyRow& row, std::span<const std::string_view> key, int64_t time) {
  const double* number = row.numbers.data();
  const std::string* text = row.texts.data();
  for (Values& column : columns_) {
    if (column.width == 0) column.texts.Append(*text++);
    for (size_t k = 0; k < column.width; ++k) column.numbers.push_back(*number++);
  }
  weights_.push_back(row.weight);
  for (size_t place = 0; place < keys_.size(); ++place) keys_[place].Append(key[place]);
  if (timed_) times_.push_back(time);
}

void EventBuffer::Clear() {
  for (Values& column : columns_) {
    column.numbers.clear();
    column.texts.Clear();
  }
  weights_.clear();
  for (TextDictionary& keys : keys_) keys.Clear();
  times_.clear();
}

Events EventBuffer::events() const {
  Events events = {.columns = {}, .weights = weights_, .times = times_};
  for (const Values& column : columns_)
    events.columns.push_back(column.width > 0 ? AnyColumn(column.numbers) : column.texts.column());
  for (const TextDictionary& keys : keys_) events.keys.push_back(keys.column());
  return events;
}

}  // namespace tallymark
