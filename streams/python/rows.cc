// Adds rows to a state: columns as tallymark/_columns.py prepares them, or one plain row.

#include <nanobind/ndarray.h>
#include <nanobind/stl/variant.h>

#include <variant>

#include "python/module.h"

namespace tallymark::python {
namespace {

using Array = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
template <class T>
using ArrayOf = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
// A column of text: each row's index into the distinct values.
using Texts = std::pair<ArrayOf<int32_t>, std::vector<std::string>>;

template <class... Types>
Column ColumnAmong(const Array& array) {
  Column column;
  const auto view = [&]<class T>(const T* /*type*/) {
    if (array.dtype() == nb::dtype<T>())
      column = std::span(static_cast<const T*>(array.data()), array.size());
  };
  (view(static_cast<const Types*>(nullptr)), ...);
  if (!column.present()) throw std::invalid_argument("a column's type is not supported");
  return column;
}

Column ColumnOf(const Array& array) {
  return ColumnAmong<double, float, bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t,
                     int64_t, uint64_t>(array);
}

TextColumn ColumnOf(const Texts& texts) {
  return Require(TextColumn::Dictionary({texts.first.data(), texts.first.size()}, texts.second));
}

// `order` is that of the class scores, if a column has them.
size_t AddColumns(SharedState& self, const std::vector<std::variant<Array, Texts>>& columns,
                  const std::vector<std::string>& order, const std::optional<Array>& weights,
                  const std::vector<Texts>& keys, const std::optional<ArrayOf<int64_t>>& times) {
  const ScoreOrder score_order(order);
  Events events;
  for (const auto& column : columns)
    std::visit([&](const auto& values) { events.columns.emplace_back(ColumnOf(values)); }, column);
  if (!order.empty()) events.columns.back().order = &score_order;
  if (weights) events.weights = ColumnOf(*weights);
  for (const Texts& key : keys) events.keys.push_back(ColumnOf(key));
  if (times) events.times = {times->data(), times->size()};
  return Require(self.Change([&](Tally& tally) { return tally.AddBatch(events); }));
}

// False for anything but a float or a small int, which the slower path then takes. GCC would build
// an optional in pieces, and stall on reading it back whole.
bool ReadPlain(PyObject* value, double& number) {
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

// The arguments are a truth, a prediction and a weight, and perhaps a key and a time. It returns 1
// or 0 for a row that is accepted or rejected, and -1 for one that is not plain.
int AddIfPlain(SharedState& state, std::span<PyObject* const> arguments) {
  double truth = 0;
  double prediction = 0;
  double weight = 1;
  if (!ReadPlain(arguments[0], truth) || !ReadPlain(arguments[1], prediction) ||
      (arguments[2] != Py_None && !ReadPlain(arguments[2], weight)))
    return -1;
  const AnyRow row = NumericRow(truth, prediction, weight);
  if (arguments.size() == 3)
    return state.ChangeWithGil([&](Tally& tally) { return AccumulatorOf(tally).Add(row) ? 1 : 0; });

  absl::InlinedVector<std::string_view, 8> key;
  for (const nb::handle value : nb::borrow<nb::tuple>(arguments[3])) {
    if (!nb::try_cast(value, key.emplace_back())) return -1;
  }
  Place place = {SliceView(key)};
  if (arguments[4] != Py_None)
    place.time = absl::FromUnixMicros(nb::cast<int64_t>(nb::handle(arguments[4])));
  return state.ChangeWithGil([&](Tally& tally) { return tally.Add(row, place) ? 1 : 0; });
}

// It is written against CPython itself, since nanobind's dispatch takes longer than adding the row.
PyObject* AddRow(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  if (!nb::inst_ready(self) || (count != 3 && (count != 5 || !PyTuple_Check(arguments[3]))))
    return PyErr_Format(PyExc_TypeError,
                        "add_row takes three values, and perhaps a key and a time");
  try {
    return PyLong_FromLong(
        AddIfPlain(*nb::inst_ptr<SharedState>(self), {arguments, static_cast<size_t>(count)}));
  } catch (const std::bad_alloc&) {
    return PyErr_NoMemory();
  } catch (const std::exception& error) {
    return PyErr_Format(PyExc_ValueError, "%s", error.what());
  }
}

}  // namespace

void DefineAdding(StateClass& state) {
  state.def("add_columns", AddColumns);
  static PyMethodDef method = {"add_row",
                               reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(AddRow)),
                               METH_FASTCALL, nullptr};
  state.attr("add_row") =
      nb::steal(PyDescr_NewMethod(reinterpret_cast<PyTypeObject*>(state.ptr()), &method));
}

}  // namespace tallymark::python
