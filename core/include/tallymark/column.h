#ifndef TALLYMARK_COLUMN_H_
#define TALLYMARK_COLUMN_H_

// The argument types of Add and AddBatch. Callers pass numbers and containers,
// which convert to these, and seldom name them.

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <tuple>
#include <type_traits>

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

  // Writes `count` values, from the one at `first`, to `out`.
  void Read(size_t first, size_t count, double* out) const;

 private:
  const void* data_ = nullptr;
  size_t size_ = 0;
  size_t type_ = 0;
  bool present_ = false;
};

}  // namespace tallymark

#endif  // TALLYMARK_COLUMN_H_
