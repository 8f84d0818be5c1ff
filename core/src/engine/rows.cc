#include "tallymark/rows.h"

#include <algorithm>
#include <boost/mp11/algorithm.hpp>
#include <charconv>
#include <numeric>

#include "exact/default_float_mode.h"
#include "tallymark/column.h"
#include "tallymark/text.h"

namespace tallymark {

namespace {

enum RowMark : uint64_t {
  kNumericMark = 0,
  kClassMark = 1,
  kPairedMark = 2,
  kAnyMark = 3,
  kListsMark = 4,  // the lengths, and then a row of another mark
};

}  // namespace

void NumericRow::Encode(Encoder& out) const {
  for (const double value : {truth, prediction, weight}) out.Double(value);
}

NumericRow NumericRow::Decode(Decoder& in) { return {in.Double(), in.Double(), in.Double()}; }

void PairedRow::Encode(Encoder& out) const {
  for (const double value : {truth, a, b, weight}) out.Double(value);
}

PairedRow PairedRow::Decode(Decoder& in) {
  return {in.Double(), in.Double(), in.Double(), in.Double()};
}

void ClassRow::Encode(Encoder& out) const {
  out.Bytes(truth);
  out.Bytes(prediction);
  out.Double(weight);
  out.Unsigned(scores.size());
  for (const double score : scores) out.Double(score);
}

ClassRow ClassRow::Decode(Decoder& in) {
  ClassRow row = {in.Bytes(), in.Bytes(), in.Double()};
  for (size_t count = in.Length(); count > 0 && in.ok(); --count) row.scores.push_back(in.Double());
  return row;
}

AnyRow::AnyRow(std::initializer_list<Number> values, Number row_weight)
    : weight(row_weight.value()) {
  for (const Number value : values) numbers.push_back(value.value());
}

AnyRow::AnyRow(ClassRow row) : numbers(row.scores.begin(), row.scores.end()), weight(row.weight) {
  texts.push_back(std::move(row.truth));
  if (numbers.empty()) texts.push_back(std::move(row.prediction));
}

AnyRow& AnyRow::Append(Column parts) {
  const size_t start = numbers.size();
  numbers.resize(start + parts.size());
  parts.Read(0, parts.size(), numbers.data() + start);
  return *this;
}

AnyRow& AnyRow::AppendList(Column items) {
  lengths.push_back(static_cast<uint32_t>(items.size()));
  return Append(items);
}

// The row of a released task is written as its own type writes it, after a mark of that type.
void AnyRow::Encode(Encoder& out) const {
  if (!lengths.empty()) {
    out.Unsigned(kListsMark);
    out.Unsigned(lengths.size());
    for (const uint32_t length : lengths) out.Unsigned(length);
  }
  if (texts.empty() && (numbers.size() == 2 || numbers.size() == 3)) {
    out.Unsigned(numbers.size() == 2 ? kNumericMark : kPairedMark);
    for (const double number : numbers) out.Double(number);
    return out.Double(weight);
  }
  const bool of_classes = texts.size() == (numbers.empty() ? 2 : 1);
  out.Unsigned(of_classes ? kClassMark : kAnyMark);
  if (!of_classes) out.Unsigned(texts.size());
  for (const std::string& text : texts) out.Bytes(text);
  if (of_classes && texts.size() == 1) out.Bytes("");
  out.Double(weight);
  out.Unsigned(numbers.size());
  for (const double number : numbers) out.Double(number);
}

namespace {

AnyRow DecodeRowAfter(uint64_t mark, Decoder& in) {
  if (mark == kNumericMark) return NumericRow::Decode(in);
  if (mark == kClassMark) return ClassRow::Decode(in);
  if (mark == kPairedMark) return PairedRow::Decode(in);
  if (mark != kAnyMark) in.Fail("a row is of an unknown kind");
  AnyRow row;
  for (size_t count = in.Length(); count > 0; --count) row.texts.emplace_back(in.Bytes());
  row.weight = in.Double();
  for (size_t count = in.Length(); count > 0 && in.ok(); --count)
    row.numbers.push_back(in.Double());
  return row;
}

}  // namespace

AnyRow AnyRow::Decode(Decoder& in) {
  const uint64_t mark = in.Unsigned();
  if (mark != kListsMark) return DecodeRowAfter(mark, in);
  decltype(AnyRow::lengths) lengths;
  for (size_t count = in.Length(); count > 0 && in.ok(); --count) {
    const uint64_t length = in.Unsigned();
    if (length > UINT32_MAX) in.Fail("a list is too long");
    lengths.push_back(static_cast<uint32_t>(length));
  }
  if (lengths.empty()) in.Fail("a row of lists has none");
  AnyRow row = DecodeRowAfter(in.Unsigned(), in);
  row.lengths = std::move(lengths);
  return row;
}

ScoreOrder::ScoreOrder(const std::vector<std::string>& classes) : places_(classes.size()) {
  std::iota(places_.begin(), places_.end(), 0);
  std::sort(places_.begin(), places_.end(),
            [&](size_t a, size_t b) { return classes[a] < classes[b]; });
}

ClassRow ScoreOrder::Row(ClassName truth, Column scores, Number weight) const {
  ClassRow row(std::move(truth), "", weight);
  if (scores.size() != places_.size()) return row;
  std::vector<double> given(scores.size());
  scores.Read(0, given.size(), given.data());
  row.scores.reserve(given.size());
  for (const size_t place : places_) row.scores.push_back(given[place]);
  return row;
}

AnyColumn ScoreOrder::Scores(Column scores) const {
  AnyColumn column = scores;
  column.order = this;
  return column;
}

absl::StatusOr<TextColumn> TextColumn::Dictionary(std::span<const int32_t> codes,
                                                  TextColumn values) {
  if (values.codes_ != nullptr)
    return absl::InvalidArgumentError("the values of a dictionary cannot be a dictionary");
  uint32_t largest = 0;
  for (const int32_t code : codes) largest = std::max(largest, static_cast<uint32_t>(code));
  if (!codes.empty() && (largest >= values.size() || largest > INT32_MAX)) {
    return absl::InvalidArgumentError(text::Cat("a dictionary of ",
                                                text::Counted(values.size(), "value"),
                                                " has the code ", static_cast<int32_t>(largest)));
  }
  values.value_count_ = values.size();
  values.codes_ = codes.data();
  values.size_ = codes.size();
  return values;
}

namespace {

template <class T>
[[gnu::noinline]] void Widen(const void* data, size_t first, size_t count, double* out) {
  std::copy_n(static_cast<const T*>(data) + first, count, out);
}

}  // namespace

std::optional<internal::Integers> Column::integers() const {
  return boost::mp11::mp_with_index<std::tuple_size_v<internal::ColumnTypes>>(
      type_, [&](auto index) -> std::optional<internal::Integers> {
        using T = std::tuple_element_t<index, internal::ColumnTypes>;
        if (!std::is_integral_v<T>) return std::nullopt;
        return internal::Integers{data_, sizeof(T), std::is_signed_v<T>};
      });
}

std::string_view internal::Integers::Spell(int64_t value, Digits& room) const {
  char* const end = room.data() + room.size();
  return {room.data(), is_signed
                           ? std::to_chars(room.data(), end, value).ptr
                           : std::to_chars(room.data(), end, static_cast<uint64_t>(value)).ptr};
}

void Column::Read(size_t first, size_t count, double* out) const {
  const internal::DefaultFloatMode mode;
  boost::mp11::mp_with_index<std::tuple_size_v<internal::ColumnTypes>>(type_, [&](auto index) {
    Widen<std::tuple_element_t<index, internal::ColumnTypes>>(data_, first, count, out);
  });
}

}  // namespace tallymark
