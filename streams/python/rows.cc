// Adds rows to a state: columns as tallymark/_rows.py prepares them, or one plain row.

#include <chrono>

#include "python/batch.h"

namespace tallymark::python {
namespace {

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
      accepted += Require(tally.AddBatch(batch.Part(first, count)));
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

size_t AddColumns(SharedState& self, const Batch& batch) {
  const size_t rows = batch.rows();
  // A draft costs a copy of the state, which a small batch is not worth.
  const bool is_long =
      batch.values() > kBriefValues || (batch.times && batch.values() > kBriefTimedValues &&
                                        rows > self.LookWithGil(std::mem_fn(&Tally::rows)));
  if (is_long && IsMainThread()) {
    if (const std::optional<size_t> accepted = AddUnlessInterrupted(self, batch)) return *accepted;
  }
  return self.Change([&](Tally& tally) { return Require(tally.AddBatch(batch.All())); });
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
