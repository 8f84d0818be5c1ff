#include "python/single_row.h"

#include <exception>
#include <new>

#include "python/shared_state.h"

namespace tallymark::python {
namespace {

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

int AddIfPlain(SharedState& state, PyObject* y, PyObject* p, PyObject* w) {
  double truth = 0;
  double prediction = 0;
  double weight = 1;
  if (!ReadPlain(y, truth) || !ReadPlain(p, prediction) || (w != Py_None && !ReadPlain(w, weight)))
    return -1;
  const AnyRow row(NumericRow(truth, prediction, weight));
  return state.Briefly([&](Tally& tally) { return WholeOf(tally).Add(row) ? 1 : 0; });
}

PyObject* AddRow(PyObject* self, PyObject* const* arguments, Py_ssize_t count) {
  if (count != 3 || !nb::inst_ready(self))
    return PyErr_Format(PyExc_TypeError, "add_row takes a state and three values");
  try {
    return PyLong_FromLong(
        AddIfPlain(*nb::inst_ptr<SharedState>(self), arguments[0], arguments[1], arguments[2]));
  } catch (const std::bad_alloc&) {
    return PyErr_NoMemory();
  } catch (const std::exception& error) {
    return PyErr_Format(PyExc_ValueError, "%s", error.what());
  }
}

}  // namespace

void DefineAddRow(nb::handle type) {
  static PyMethodDef method = {"add_row",
                               reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(AddRow)),
                               METH_FASTCALL, nullptr};
  type.attr("add_row") =
      nb::steal(PyDescr_NewMethod(reinterpret_cast<PyTypeObject*>(type.ptr()), &method));
}

}  // namespace tallymark::python
