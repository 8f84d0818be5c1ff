#ifndef TALLYMARK_PYTHON_BATCH_H_
#define TALLYMARK_PYTHON_BATCH_H_

#include <nanobind/ndarray.h>
#include <nanobind/stl/variant.h>

#include <variant>

#include "python/module.h"

namespace tallymark::python {

using Array = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
template <class T>
using ArrayOf = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
// A column of text: each row's index into the distinct values.
using Texts = std::pair<ArrayOf<int32_t>, std::vector<std::string>>;

// A column of lists: their values, and the offsets as AnyColumn::Lists takes them.
using Lists = std::pair<Array, ArrayOf<int64_t>>;
// An array has a row for each example, and two dimensions if its column has parts.
using BatchColumn = std::variant<Array, Lists, Texts>;

// Columns as tallymark/_rows.py prepares them. Reading it needs no GIL, but destroying it does.
struct Batch {
  // The task's columns, or with ids only some of them.
  std::vector<BatchColumn> columns;
  std::optional<ScoreOrder> order;  // of the class scores, if the task's last column has them
  std::optional<Array> weights;
  std::vector<Texts> keys;
  std::optional<ArrayOf<int64_t>> times;
  std::optional<Texts> ids;
  bool has_clusters;  // whether they follow the task's columns

  size_t rows() const;
  // The size of its widest column.
  size_t values() const;

  Events Part(size_t first, size_t count) const;
  Events All() const { return Part(0, rows()); }
  // Calls visit(id, values, place) for each row of a batch with ids. The id is canonical.
  void ForEachRow(absl::FunctionRef<void(const std::string&, AnyRow&, const Place&)> visit) const;
};

inline bool HasNullTime(const Place& place) {
  return place.time == absl::FromUnixMicros(Events::kNoTime);
}

// False for anything but a float or a small int, which the slower path then takes. GCC would build
// an optional in pieces, and stall on reading it back whole.
inline bool ReadPlain(PyObject* value, double& number) {
  int overflow = 0;
  if (PyFloat_Check(value)) {
    number = PyFloat_AS_DOUBLE(value);
  } else if (PyLong_Check(value)) {
    number = static_cast<double>(PyLong_AsLongLongAndOverflow(value, &overflow));
  } else {
    return false;
  }
  return overflow == 0;
}

}  // namespace tallymark::python

#endif  // TALLYMARK_PYTHON_BATCH_H_
