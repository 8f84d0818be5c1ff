// Adds rows, predictions and labels to a monitor: a batch, or one of plain values.

#include "python/batch.h"
#include "python/shared_monitor.h"
#include "tallymark/ids.h"

namespace tallymark::python {
namespace {

// A call for one row returns 1 or 0 if it was taken or not, or else this. It keeps the GIL, since
// adding never waits for a database.
constexpr int kNotPlain = -1;
// This is added if the row has closed a window, whose hooks the caller is to run.
constexpr int kHooksAreDue = 2;

// Two tuples of classes and a class, which live as long as the process.
struct PlainTypes {
  nb::handle numbers, names, array;
} plain_types;

bool IsA(nb::handle value, nb::handle types) {
  return std::ranges::any_of(nb::borrow<nb::tuple>(types), [&](nb::handle type) {
    return PyObject_TypeCheck(value.ptr(), reinterpret_cast<PyTypeObject*>(type.ptr())) != 0;
  });
}

// Reads the arguments of one call. Each member gives false for a value that is not plain.
class PlainRow {
 public:
  explicit PlainRow(SharedMonitor& self) : monitor(self.monitor), self_(self) {}

  // As text_of in tallymark/_columns.py names it.
  bool ReadName(nb::handle value, std::string_view& name) {
    if (PyUnicode_Check(value.ptr())) return nb::try_cast(value, name);
    return (PyLong_CheckExact(value.ptr()) || IsA(value, plain_types.names)) &&
           nb::try_cast(made_.emplace_back(nb::str(value)), name);
  }

  bool ReadId(nb::handle value) {
    std::string_view name;
    if (!monitor->options().wait || !ReadName(value, name)) return false;
    id = CanonicalId(name);
    return !id.empty();
  }

  // Appends the value of the task's column at this place.
  bool ReadColumn(size_t column, nb::handle value) {
    const AnyAccumulator& like = monitor->like();
    const ColumnInfo& info = like.task().columns[column];
    const ColumnType type = info.TypeIn(like.settings());
    if (type == ColumnType::kClassScores) return ReadScores(value);
    // Labels may be spelled in ways that only Python knows.
    if (info.is_list || info.HasPartsIn(like.settings()))
      return type != ColumnType::kLabel && ReadSeveral(info, value);
    if (type != ColumnType::kClass) return ReadNumber(value, row.numbers.emplace_back());
    std::string_view name;
    if (!ReadName(value, name)) return false;
    row.texts.emplace_back(name);
    return true;
  }

  bool ReadPrediction(nb::handle prediction, nb::handle weight, nb::handle key) {
    const AnyAccumulator& like = monitor->like();
    if (like.task().columns.size() != 2 || like.settings().cluster || !ReadColumn(1, prediction) ||
        (!weight.is_none() && !ReadNumber(weight, row.weight)))
      return false;
    if (PyTuple_Check(key.ptr())) {
      for (const nb::handle value : nb::borrow<nb::tuple>(key)) {
        if (!ReadName(value, key_.emplace_back())) return false;
      }
    } else if (!ReadName(key, key_.emplace_back())) {
      return false;
    }
    return key_.size() == monitor->options().by.size();
  }

  Place PlaceAt(std::optional<int64_t> time) {
    self_.is_live |= !time;
    return {SliceView(key_), time ? std::optional(absl::FromUnixMicros(*time)) : std::nullopt};
  }

  int Outcome(const AddResult& result) const {
    return (result ? 1 : 0) + (self_.store || self_.inbox->empty() ? 0 : kHooksAreDue);
  }

  // Naming a UUID runs Python code, during which another thread may close the monitor.
  const std::shared_ptr<Monitor> monitor;
  std::string id;
  AnyRow row;

 private:
  static bool ReadNumber(nb::handle value, double& number) {
    return ReadPlain(value.ptr(), number) ||
           (IsA(value, plain_types.numbers) && nb::try_cast(value, number));
  }

  bool ReadScores(nb::handle value) {
    if (value.type().is(plain_types.array)) value = made_.emplace_back(value.attr("tolist")());
    if (!self_.order || !(PyList_Check(value.ptr()) || PyTuple_Check(value.ptr())) ||
        nb::len(value) != self_.order->places().size())
      return false;
    return std::ranges::all_of(self_.order->places(), [&](size_t place) {
      return ReadNumber(PySequence_Fast_GET_ITEM(value.ptr(), place), row.numbers.emplace_back());
    });
  }

  bool ReadSeveral(const ColumnInfo& info, nb::handle value) {
    if (value.type().is(plain_types.array)) value = made_.emplace_back(value.attr("tolist")());
    if (!PyList_Check(value.ptr()) && !PyTuple_Check(value.ptr())) return false;
    const size_t size = nb::len(value);
    if (info.is_list ? size == 0 : size != info.NumbersIn(monitor->like().settings())) return false;
    if (info.is_list) row.lengths.push_back(static_cast<uint32_t>(size));
    for (const nb::handle item : value) {
      if (!ReadNumber(item, row.numbers.emplace_back())) return false;
    }
    return true;
  }

  SharedMonitor& self_;
  absl::InlinedVector<nb::object, 4> made_;
  absl::InlinedVector<std::string_view, 8> key_;
};

AddResult AddTruth(Monitor& monitor, const std::string& id, const AnyRow& truth,
                   std::optional<absl::Time> time, bool replace) {
  const LabelMode mode = replace ? LabelMode::kReplace : LabelMode::kKeepFirst;
  if (!truth.texts.empty()) return monitor.AddLabel(id, truth.texts[0], time, mode);
  return truth.lengths.empty() && truth.numbers.size() == 1
             ? monitor.AddLabel(id, truth.numbers[0], time, mode)
             : monitor.AddLabel(id, std::span<const double>(truth.numbers), time, mode);
}

int AddPlainRow(SharedMonitor& self, nb::handle truth, nb::handle prediction, nb::handle weight,
                nb::handle key, std::optional<int64_t> time) {
  PlainRow read(self);
  if (!self.takes_rows || !read.ReadColumn(0, truth) ||
      !read.ReadPrediction(prediction, weight, key))
    return kNotPlain;
  return read.Outcome(read.monitor->Add(read.row, read.PlaceAt(time)));
}

int AddPlainPrediction(SharedMonitor& self, nb::handle id, nb::handle prediction, nb::handle weight,
                       nb::handle key, std::optional<int64_t> time) {
  PlainRow read(self);
  if (!self.takes_rows || !read.ReadId(id) || !read.ReadPrediction(prediction, weight, key))
    return kNotPlain;
  return read.Outcome(read.monitor->AddPrediction(read.id, read.row, read.PlaceAt(time)));
}

int AddPlainLabel(SharedMonitor& self, nb::handle id, nb::handle truth, std::optional<int64_t> time,
                  bool replace) {
  PlainRow read(self);
  if (!self.takes_rows || !read.ReadId(id) || !read.ReadColumn(0, truth)) return kNotPlain;
  return read.Outcome(AddTruth(*read.monitor, read.id, read.row, read.PlaceAt(time).time, replace));
}

// Calls add(monitor, id, values, place) for each row, and counts those that were taken.
template <class Add>
size_t AddHalves(SharedMonitor& self, const Batch& batch, Add add) {
  self.is_live |= !batch.times;
  return self.Use([&](Monitor& monitor) {
    size_t accepted = 0;
    batch.ForEachRow([&](const std::string& id, const AnyRow& values, const Place& place) {
      if (id.empty() || HasNullTime(place)) {
        monitor.Reject(Rejection::kMissing, HasNullTime(place) ? Place{place.key} : place);
      } else if (add(monitor, id, values, place)) {
        ++accepted;
      }
    });
    return accepted;
  });
}

}  // namespace

void DefineMonitorAdding(nb::class_<SharedMonitor>& monitor) {
  const nb::module_ numpy = nb::module_::import_("numpy");
  plain_types = {
      nb::make_tuple(numpy.attr("floating"), numpy.attr("integer"), numpy.attr("bool_")).release(),
      nb::make_tuple(numpy.attr("integer"), nb::module_::import_("uuid").attr("UUID")).release(),
      nb::object(numpy.attr("ndarray")).release()};

  const auto any = nb::arg().none();
  monitor.def("add_row", AddPlainRow, any, any, any, any, any);
  monitor.def("add_prediction", AddPlainPrediction, any, any, any, any, any);
  monitor.def("add_label", AddPlainLabel, any, any, any, any);
  monitor.def("add_rows", [](SharedMonitor& self, const Batch& batch) {
    self.is_live |= !batch.times;
    return self.Use([&](Monitor& each) { return Require(each.AddBatch(batch.All())); });
  });
  monitor.def("add_predictions", [](SharedMonitor& self, const Batch& batch) {
    return AddHalves(self, batch,
                     [](Monitor& each, const std::string& id, const AnyRow& row,
                        const Place& place) { return each.AddPrediction(id, row, place); });
  });
  monitor.def("add_labels", [](SharedMonitor& self, const Batch& batch, bool replace) {
    return AddHalves(
        self, batch,
        [&](Monitor& each, const std::string& id, const AnyRow& row, const Place& place) {
          return AddTruth(each, id, row, place.time, replace);
        });
  });
}

}  // namespace tallymark::python
