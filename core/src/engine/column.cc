#include "tallymark/column.h"

#include <algorithm>
#include <boost/mp11/algorithm.hpp>

#include "exact/default_float_mode.h"

namespace tallymark {
namespace {

template <class T>
[[gnu::noinline]] void Widen(const void* data, size_t first, size_t count, double* out) {
  std::copy_n(static_cast<const T*>(data) + first, count, out);
}

}  // namespace

void Column::Read(size_t first, size_t count, double* out) const {
  const internal::DefaultFloatMode mode;
  boost::mp11::mp_with_index<std::tuple_size_v<internal::ColumnTypes>>(type_, [&](auto index) {
    Widen<std::tuple_element_t<index, internal::ColumnTypes>>(data_, first, count, out);
  });
}

}  // namespace tallymark
