#ifndef TALLYMARK_PYTHON_MODULE_H_
#define TALLYMARK_PYTHON_MODULE_H_

// What the parts of the module tallymark._engine share. tallymark/_engine.pyi describes the module,
// and the package around it is the public interface.

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "python/shared_state.h"
#include "tallymark/diagnostics.h"
#include "tallymark/tally.h"

namespace tallymark::python {

// The keyword for an option of the library, such as bins= for bins.
inline std::string KeywordFor(std::string_view option) { return text::Cat(option, "="); }

using Keyword = std::string (*)(std::string_view option);

// A failure becomes a ValueError.
inline void Require(const absl::Status& status, Keyword keyword = KeywordFor) {
  if (!status.ok())
    throw std::invalid_argument(text::AsUtf8(Respell(text::Message(status), keyword)));
}

template <class T>
T Require(absl::StatusOr<T> result, Keyword keyword = KeywordFor) {
  Require(result.status(), keyword);
  return *std::move(result);
}

// Runs Python's handlers of any signals that have come, and throws what they raise, such as
// KeyboardInterrupt. It needs the GIL.
inline void HandleSignals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

// This throws for a state of another layout, which the package never passes.
inline AnyAccumulator& AccumulatorOf(Tally& tally) {
  if (tally.accumulator() == nullptr)
    throw std::invalid_argument("the state has slices or windows");
  return *tally.accumulator();
}

// The nanoseconds in the unit of times, and the positive label.
using Hints = std::pair<int64_t, std::optional<std::string>>;

inline InputHints HintsOf(const Hints& hints) {
  return {.time_unit = absl::Nanoseconds(hints.first),
          .positive = hints.second,
          .has_time_format = false};
}

using StateClass = nb::class_<SharedState>;

// batch.cc: the class Batch.
void DefineBatch(nb::module_& module);
// label_table.cc: the class LabelTable.
void DefineLabelTable(nb::module_& module);
// monitor.cc: the class Monitor, and the functions of stores and history.
void DefineMonitor(nb::module_& module);
// queries.cc: the functions that add items with query ids, and the class Gatherer.
void DefineQueries(nb::module_& module);
// rows.cc: the methods that add rows.
void DefineAdding(StateClass& state);
// texts.cc: the function that encodes a column of texts.
void DefineTexts(nb::module_& module);
// results.cc: the methods that read a state, and the class Result.
void DefineReading(nb::module_& module, StateClass& state);
// slices.cc: explanations and gaps.
void DefineSlices(nb::module_& module, StateClass& state);
// task_choice.cc
void DefineTaskChoice(nb::module_& module, StateClass& state);

// These need the GIL. Bytes that are not UTF-8 come through as Python keeps them in file names.
nb::object ToPython(std::string_view text);
nb::object ToPython(const SliceKey& key);
nb::object ToPython(const Rejections& rejected);
nb::object ToPython(const std::optional<Period>& period);
nb::object ToPython(const JoinCounts& counts);
nb::object ToPython(const Comparison& comparison);
// With its options named as keywords.
nb::object NoteOf(const std::string& note);
nb::object IntervalOf(const MetricValue& value);
// A list of numbers is the bytes of its doubles, both ways.
NamedOptions OptionsFrom(const nb::dict& options);
// Each option's name, type, help and default, and its word for no limit.
nb::tuple Declarations(OptionList options);

// A tuple of each item, converted.
template <class Items, class Convert>
nb::tuple Each(const Items& items, Convert convert) {
  nb::list list;
  for (const auto& item : items) list.append(convert(item));
  return nb::tuple(list);
}

nb::tuple EachText(const auto& texts) {
  return Each(texts, [](std::string_view text) { return ToPython(text); });
}

}  // namespace tallymark::python

#endif  // TALLYMARK_PYTHON_MODULE_H_
