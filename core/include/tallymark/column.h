#ifndef TALLYMARK_COLUMN_H_
#define TALLYMARK_COLUMN_H_

// The argument types of Add and AddBatch. Callers pass numbers and containers,
// which convert to these, and seldom name them.

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"

namespace tallymark {

// A number of any arithmetic type, as a double. Unlike the built-in conversion,
// it keeps a subnormal float on a thread that flushes them to zero.
class Number {
 public:
  template <std::convertible_to<double> T>
  Number(T value) : value_(Widen(value)) {}

  double value() const { return value_; }

 private:
  template <class T>
  static double Widen(T value) {
    if constexpr (std::is_same_v<T, float>) {
      const auto bits = std::bit_cast<uint32_t>(value);
      if ((bits & 0x7f800000) == 0) {
        return static_cast<double>(bits & 0x7fffff) * (bits >> 31 != 0 ? -0x1p-149 : 0x1p-149);
      }
    }
    return static_cast<double>(value);
  }

  double value_;
};

namespace internal {

template <class Range>
concept Contiguous = requires(const Range& range) {
  *std::data(range), std::size(range);
};

template <class Range, class T>
concept RangeOf = requires(const Range& range) {
  { std::data(range) } -> std::convertible_to<const T*>;
  std::size(range);
};

// The element types of a Column.
using ColumnTypes =
    std::tuple<double, float, bool, signed char, unsigned char, short, unsigned short, int,
               unsigned, long, unsigned long, long long, unsigned long long>;

template <class T, size_t Index = 0>
consteval size_t ColumnTypeIndex() {
  if constexpr (Index == std::tuple_size_v<ColumnTypes>) {
    static_assert(sizeof(T) == 0, "A column holds double, float, bool or integer values.");
    return 0;
  } else if constexpr (std::is_same_v<T, std::tuple_element_t<Index, ColumnTypes>>) {
    return Index;
  } else {
    return ColumnTypeIndex<T, Index + 1>();
  }
}

// The values of a column of integers or bools, whatever their type.
struct Integers {
  using Digits = std::array<char, 20>;

  // An unsigned value past INT64_MAX comes out as a negative one.
  int64_t operator[](size_t row) const {
    switch (bytes) {
      case 1:
        return is_signed ? At<int8_t>(row) : At<uint8_t>(row);
      case 2:
        return is_signed ? At<int16_t>(row) : At<uint16_t>(row);
      case 4:
        return is_signed ? At<int32_t>(row) : At<uint32_t>(row);
      default:
        return At<int64_t>(row);
    }
  }
  // The decimal digits of such a value, written to `room`.
  std::string_view Spell(int64_t value, Digits& room) const;

  template <class T>
  int64_t At(size_t row) const {
    T value;
    std::memcpy(&value, static_cast<const char*>(data) + row * sizeof(T), sizeof(T));
    return value;
  }

  const void* data;
  size_t bytes;  // of each
  bool is_signed;
};

}  // namespace internal

// A view of contiguous doubles, floats, bools or integers: a span, vector,
// array or the like. It owns nothing. Values are widened to double as they are
// read, which rounds an integer beyond 2^53.
class Column {
 public:
  // No column at all, which differs from one without rows.
  Column() = default;

  template <internal::Contiguous Range>
  Column(const Range& range)
      : data_(std::data(range)),
        size_(std::size(range)),
        type_(internal::ColumnTypeIndex<std::remove_cvref_t<decltype(*std::data(range))>>()),
        present_(true) {}

  bool present() const { return present_; }
  size_t size() const { return size_; }

  // The values themselves if they are doubles, and otherwise null.
  const double* doubles() const { return type_ == 0 ? static_cast<const double*>(data_) : nullptr; }

  // Absent unless the values are integers or bools.
  std::optional<internal::Integers> integers() const;

  // Writes `count` values, from the one at `first`, to `out`.
  void Read(size_t first, size_t count, double* out) const;

 private:
  const void* data_ = nullptr;
  size_t size_ = 0;
  size_t type_ = 0;
  bool present_ = false;
};

// A view of texts, such as class names or slice keys: contiguous std::string or std::string_view
// values, or a dictionary. It owns nothing.
class TextColumn {
 public:
  // No column at all, which differs from one without rows.
  TextColumn() = default;
  template <internal::RangeOf<std::string_view> Range>
  TextColumn(const Range& texts) : views_(std::data(texts)), size_(std::size(texts)) {}
  template <internal::RangeOf<std::string> Range>
  TextColumn(const Range& texts) : strings_(std::data(texts)), size_(std::size(texts)) {}

  // Row i has the text values[codes[i]]. Slicing by such a column is fastest, because no text is
  // looked up twice. Fails with kInvalidArgument if a code has no value.
  static absl::StatusOr<TextColumn> Dictionary(std::span<const int32_t> codes, TextColumn values);

  bool present() const { return size_ != kAbsent; }
  size_t size() const { return present() ? size_ : 0; }
  std::string_view operator[](size_t row) const {
    const size_t at = codes_ != nullptr ? static_cast<size_t>(codes_[row]) : row;
    return views_ != nullptr ? views_[at] : std::string_view(strings_[at]);
  }

  // For a dictionary, its codes and how many values it has. For any other column, null and 0.
  const int32_t* codes() const { return codes_; }
  size_t value_count() const { return value_count_; }
  // A dictionary's values. Any other column gives no column.
  TextColumn values() const {
    if (codes_ == nullptr) return {};
    return views_ != nullptr ? TextColumn(std::span(views_, value_count_))
                             : TextColumn(std::span(strings_, value_count_));
  }

 private:
  static constexpr size_t kAbsent = SIZE_MAX;

  const std::string_view* views_ = nullptr;
  const std::string* strings_ = nullptr;
  const int32_t* codes_ = nullptr;
  size_t size_ = kAbsent;
  size_t value_count_ = 0;
};

class ScoreOrder;

// A column of numbers or of texts. Callers pass a container, which converts to this.
struct AnyColumn {
  template <class Values>
  requires std::convertible_to<const Values&, TextColumn> AnyColumn(const Values& values)
      : texts(values) {}
  template <class Values>
  requires(!std::convertible_to<const Values&, TextColumn> &&
           std::convertible_to<const Values&, Column>) AnyColumn(const Values& values)
      : numbers(values) {}

  // A column of lists, as Arrow has them: row i has the values from offsets[i] up to
  // offsets[i + 1]. So there is one more offset than there are rows, and the first need not be 0.
  static AnyColumn Lists(Column values, std::span<const int64_t> offsets) {
    static constexpr int64_t kNoRows = 0;
    AnyColumn column = values;
    column.offsets = offsets.empty() ? std::span(&kNoRows, 1) : offsets;
    return column;
  }

  // A row's class. In a column of integers that is its decimal digits, which are written to `room`.
  std::string_view ClassAt(size_t row, internal::Integers::Digits& room) const {
    if (texts.present()) return texts[row];
    const internal::Integers integers = numbers.integers().value();
    return integers.Spell(integers[row], room);
  }

  bool has_lists() const { return !offsets.empty(); }
  // How many numbers, texts or lists it has.
  size_t size() const { return has_lists() ? offsets.size() - 1 : numbers.size() + texts.size(); }
  // How many numbers its rows have in all.
  size_t NumberCount() const {
    return has_lists() ? static_cast<size_t>(offsets.back() - offsets.front()) : numbers.size();
  }

  // A column with parts, or of class scores, holds each row's numbers one after another.
  Column numbers;
  TextColumn texts;
  // Class scores are in this order or, without one, in the bytewise order of the classes' names.
  const ScoreOrder* order = nullptr;
  std::span<const int64_t> offsets;  // see Lists
};

// The columns of a batch, in the order in which its task declares them.
using Columns = absl::InlinedVector<AnyColumn, 3>;

}  // namespace tallymark

#endif  // TALLYMARK_COLUMN_H_
