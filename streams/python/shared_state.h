#ifndef TALLYMARK_PYTHON_SHARED_STATE_H_
#define TALLYMARK_PYTHON_SHARED_STATE_H_

#include <nanobind/nanobind.h>

#include <mutex>
#include <stdexcept>
#include <utility>

#include "dynamic/tally.h"
#include "tallymark/internal/status.h"

namespace tallymark::python {

namespace nb = nanobind;

// A failure becomes a ValueError.
inline void Require(const absl::Status& status) {
  if (!status.ok()) throw std::invalid_argument(internal::AsUtf8(internal::Message(status)));
}

template <class T>
T Require(absl::StatusOr<T> result) {
  Require(result.status());
  return *std::move(result);
}

// A state that Python threads may share. Work on it runs without the GIL, and so
// must not touch a Python object; the mutex is never held while the GIL is awaited.
class SharedState {
 public:
  explicit SharedState(Tally tally) : tally_(std::move(tally)) {}
  explicit SharedState(AnyState state) : tally_(std::move(state)) {}
  explicit SharedState(AnyAccumulator whole) : tally_(AnyState(std::move(whole))) {}
  // Only for one that Python has yet to see.
  SharedState(SharedState&& other) noexcept : tally_(std::move(other.tally_)) {}

  template <class Work>
  auto With(Work work) {
    const nb::gil_scoped_release unlocked;
    const std::lock_guard lock(mutex_);
    return work(tally_);
  }

  template <class Work>
  auto With(SharedState& other, Work work) {
    if (&other == this) {
      return With([&](Tally& tally) {
        Tally copy = tally;
        return work(tally, copy);
      });
    }
    const nb::gil_scoped_release unlocked;
    const std::scoped_lock lock(mutex_, other.mutex_);
    return work(tally_, other.tally_);
  }

  // For work that takes less time than giving up the GIL would.
  template <class Work>
  auto Briefly(Work work) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    return lock ? work(tally_) : With(work);
  }

 private:
  std::mutex mutex_;
  Tally tally_;
};

// These throw for a state of another layout, which the package never passes.

template <class Part>
Part& Present(Part* part) {
  if (part == nullptr) throw std::invalid_argument("the state has another layout");
  return *part;
}

inline AnyAccumulator& WholeOf(Tally& tally) { return Present(Present(tally.timeless()).whole()); }

}  // namespace tallymark::python

#endif  // TALLYMARK_PYTHON_SHARED_STATE_H_
