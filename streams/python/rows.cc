// Adds rows to a state: columns as tallymark/_columns.py prepares them, or one plain row.

#include <nanobind/ndarray.h>
#include <nanobind/stl/variant.h>

#include <chrono>
#include <variant>

#include "python/module.h"

namespace tallymark::python {
namespace {

using Array = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
template <class T>
using ArrayOf = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
// A column of text: each row's index into the distinct values.
using Texts = std::pair<ArrayOf<int32_t>, std::vector<std::string>>;

// Some of a batch's rows.
struct Range {
  size_t first, count, of;

  // A column of class scores has several values for each row.
  template <class T>
  std::span<const T> In(const T* values, size_t size) const {
    const size_t width = of == 0 ? 0 : size / of;
    return {values + first * width, count * width};
  }
};

template <class... Types>
Column ColumnAmong(const Array& array, Range rows) {
  Column column;
  const auto view = [&]<class T>(const T* /*type*/) {
    if (array.dtype() == nb::dtype<T>())
      column = rows.In(static_cast<const T*>(array.data()), array.size());
  };
  (view(static_cast<const Types*>(nullptr)), ...);
  if (!column.present()) throw std::invalid_argument("a column's type is not supported");
  return column;
}

Column ColumnOf(const Array& array, Range rows) {
  return ColumnAmong<double, float, bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t,
                     int64_t, uint64_t>(array, rows);
}

TextColumn ColumnOf(const Texts& texts, Range rows) {
  const auto& [codes, values] = texts;
  return Require(TextColumn::Dictionary(rows.In(codes.data(), codes.size()), values));
}

size_t SizeOf(const std::variant<Array, Texts>& column) {
  const auto* numbers = std::get_if<Array>(&column);
  return numbers != nullptr ? numbers->size() : std::get<Texts>(column).first.size();
}

// The arguments of add_columns.
struct Batch {
  const std::vector<std::variant<Array, Texts>>& columns;
  const ScoreOrder* order;  // of the class scores, if the last column has them
  const std::optional<Array>& weights;
  const std::vector<Texts>& keys;
  const std::optional<ArrayOf<int64_t>>& times;

  size_t rows() const { return SizeOf(columns.at(0)); }
  // The size of its widest column.
  size_t values() const { return SizeOf(columns.back()); }

  size_t AddTo(Tally& tally, size_t first, size_t count) const {
    const Range range = {first, count, rows()};
    Events events;
    for (const auto& column : columns)
      std::visit([&](const auto& each) { events.columns.emplace_back(ColumnOf(each, range)); },
                 column);
    events.columns.back().order = order;
    if (weights) events.weights = ColumnOf(*weights, range);
    for (const Texts& key : keys) events.keys.push_back(ColumnOf(key, range));
    if (times) events.times = range.In(times->data(), times->size());
    return Require(tally.AddBatch(events));
  }
};

// How many values are soon added. With times it is fewer, since each row may start a pane.
constexpr size_t kBriefValues = size_t{1} << 21;
constexpr size_t kBriefTimedValues = size_t{1} << 16;

// Adds the batch to a tally that no other thread sees, and handles signals about three times a
// second. It gives up if `is_in_vain` says so.
std::optional<size_t> AddInSteps(const Batch& batch, Tally& tally,
                                 absl::FunctionRef<bool()> is_in_vain) {
  using Clock = std::chrono::steady_clock;
  size_t accepted = 0;
  size_t step =
      1 + (batch.times ? kBriefTimedValues : kBriefValues) * batch.rows() / batch.values();
  for (size_t first = 0; first < batch.rows();) {
    const size_t count = std::min(step, batch.rows() - first);
    {
      const WithoutGil unlocked;
      const Clock::time_point start = Clock::now();
      accepted += batch.AddTo(tally, first, count);
      const double spare = std::chrono::duration<double>(0.3) / (Clock::now() - start);
      step = static_cast<size_t>(static_cast<double>(count) * std::min(spare, 16.0)) + 1;
    }
    first += count;
    HandleSignals();
    if (is_in_vain()) return std::nullopt;
  }
  return accepted;
}

// Ctrl-C stops this, and leaves the state as it was. No lock is held meanwhile, since a signal's
// handler may use the state, or wait for a thread that does. It adds nothing and gives nothing if
// another thread changes a state that depends on the order of its rows.
std::optional<size_t> AddUnlessInterrupted(SharedState& self, const Batch& batch) {
  SharedState::Draft draft = self.NewDraft();
  const TallyOptions layout = draft.tally.options();
  std::optional<size_t> accepted =
      AddInSteps(batch, draft.tally, [&] { return self.HasChangedSince(draft); });
  if (accepted && self.Commit(std::move(draft))) return accepted;
  if (layout.last || layout.lateness) return std::nullopt;

  Tally apart = self.Look(std::mem_fn(&Tally::Empty));
  accepted = AddInSteps(batch, apart, [] { return false; });
  Require(self.Change([&](Tally& tally) { return tally.Merge(apart); }));
  return accepted;
}

// Python handles signals on no other.
bool IsMainThread() {
  const nb::object main = nb::module_::import_("threading").attr("main_thread")();
  return nb::cast<uint64_t>(main.attr("ident")) == PyThread_get_thread_ident();
}

size_t AddColumns(SharedState& self, const std::vector<std::variant<Array, Texts>>& columns,
                  const std::vector<std::string>& order, const std::optional<Array>& weights,
                  const std::vector<Texts>& keys, const std::optional<ArrayOf<int64_t>>& times) {
  const ScoreOrder score_order(order);
  const Batch batch = {columns, order.empty() ? nullptr : &score_order, weights, keys, times};
  const size_t rows = batch.rows();
  // A draft costs a copy of the state, which a small batch is not worth.
  const bool is_long =
      batch.values() > kBriefValues || (times && batch.values() > kBriefTimedValues &&
                                        rows > self.LookWithGil(std::mem_fn(&Tally::rows)));
  if (is_long && IsMainThread()) {
    if (const std::optional<size_t> accepted = AddUnlessInterrupted(self, batch)) return *accepted;
  }
  return self.Change([&](Tally& tally) { return batch.AddTo(tally, 0, rows); });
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
  return state.ChangeWithGil([&](Tally& tally) {
    if (place.time) Require(tally.CheckSize());
    return tally.Add(row, place) ? 1 : 0;
  });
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
  state.def("check_size",
            [](SharedState& self) { Require(self.Change(std::mem_fn(&Tally::CheckSize))); });
  // For each label, the number that stands for it if it is the one to ignore.
  state.def("ignored_numbers", [](SharedState& self, const std::vector<std::string>& labels) {
    return self.LookWithGil([&](const Tally& tally) {
      const Settings& settings = tally.like().settings();
      std::vector<std::optional<double>> numbers;
      numbers.reserve(labels.size());
      for (const std::string& label : labels)
        numbers.push_back(settings.Ignores(label) ? settings.IgnoredNumber() : std::nullopt);
      return numbers;
    });
  });
  static PyMethodDef method = {"add_row",
                               reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(AddRow)),
                               METH_FASTCALL, nullptr};
  state.attr("add_row") =
      nb::steal(PyDescr_NewMethod(reinterpret_cast<PyTypeObject*>(state.ptr()), &method));
}

}  // namespace tallymark::python
