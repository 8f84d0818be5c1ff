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

#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>

#include "tallymark/tally.h"

namespace tallymark::python {

namespace nb = nanobind;

// The keyword for an option of the library, such as bins= for bins.
inline std::string KeywordFor(std::string_view option) { return text::Cat(option, "="); }

// A failure becomes a ValueError.
inline void Require(const absl::Status& status) {
  if (!status.ok())
    throw std::invalid_argument(text::AsUtf8(Respell(text::Message(status), KeywordFor)));
}

template <class T>
T Require(absl::StatusOr<T> result) {
  Require(result.status());
  return *std::move(result);
}

// This throws for a state of another layout, which the package never passes.
inline AnyAccumulator& AccumulatorOf(Tally& tally) {
  if (tally.accumulator() == nullptr)
    throw std::invalid_argument("the state has slices or windows");
  return *tally.accumulator();
}

// A state that Python threads may share. Work on it runs without the GIL, and so must not touch a
// Python object. The mutex is never held while the GIL is awaited.
class SharedState {
 public:
  explicit SharedState(Tally tally) : tally_(std::move(tally)) {}
  explicit SharedState(AnyAccumulator whole) : tally_(std::move(whole)) {}
  // Only for one that Python has yet to see.
  SharedState(SharedState&& other) noexcept : tally_(std::move(other.tally_)) {}

  // Runs the work on the state itself, under its lock.
  template <class Work>
  auto Change(Work work) {
    const nb::gil_scoped_release unlocked;
    const std::lock_guard lock(mutex_);
    return work(tally_);
  }

  // The same, but it keeps the GIL if it can. That is for work which is quicker than giving it up.
  template <class Work>
  auto ChangeWithGil(Work work) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    return lock ? work(tally_) : Change(work);
  }

  Tally Copy() {
    return Change([](const Tally& tally) { return tally; });
  }

  // Runs the work on a copy, so that other threads can add rows meanwhile.
  template <class Work>
  auto Read(Work work) {
    const nb::gil_scoped_release unlocked;
    std::unique_lock lock(mutex_);
    if (tally_.options().last) return work(tally_);  // which is quick to read, and slow to copy
    Tally copy = tally_;
    lock.unlock();
    return work(copy);
  }

 private:
  std::mutex mutex_;
  Tally tally_;
};

using StateClass = nb::class_<SharedState>;

// rows.cc: the methods that add rows.
void DefineAdding(StateClass& state);
// texts.cc: the function that encodes a column of texts.
void DefineTexts(nb::module_& module);
// results.cc: the methods that read a state, and the class Result.
void DefineReading(nb::module_& module, StateClass& state);

// These need the GIL. Bytes that are not UTF-8 come through as Python keeps them in file names.
nb::object ToPython(std::string_view text);
nb::object ToPython(const SliceKey& key);
nb::object ToPython(const Rejections& rejected);
NamedOptions OptionsFrom(const nb::dict& options);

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
