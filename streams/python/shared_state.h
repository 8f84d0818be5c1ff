#ifndef TALLYMARK_PYTHON_SHARED_STATE_H_
#define TALLYMARK_PYTHON_SHARED_STATE_H_

#include <nanobind/nanobind.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "tallymark/gathering.h"
#include "tallymark/tally.h"

namespace tallymark::python {

namespace nb = nanobind;

// Gives up the GIL while it lives.
class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  // An interpreter that is shutting down ends a daemon thread here by unwinding it, which would
  // abort the process. The thread sleeps instead, as it does from Python 3.14 on.
  ~ReleasedGil() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      while (true) pause();
    }
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

// Gives up the GIL, and makes a fork wait until it is destroyed. The thread that forks holds the
// GIL, so the child never finds a state locked or half changed.
class WithoutGil {
 public:
  // Call it once.
  static void GuardForks() {
    // The child's thread has a new id, and so cannot unlock what the parent's locked.
    const auto renew = [] { std::construct_at(&forks_); };
    if (pthread_atfork([] { forks_.lock(); }, [] { forks_.unlock(); }, renew) != 0)
      throw std::bad_alloc();
  }

 private:
  static inline std::shared_mutex forks_;

  ReleasedGil released_;
  std::shared_lock<std::shared_mutex> no_fork_{forks_};
};

// A state that Python threads may share. Work on it runs without the GIL, and so must not touch a
// Python object. The mutex is never held while the GIL is awaited.
class SharedState {
 public:
  // A copy to change at leisure, and how many changes the state had seen when it was made.
  struct Draft {
    Tally tally;
    uint64_t changes;
  };

  explicit SharedState(Tally tally) : tally_(std::move(tally)) {}
  explicit SharedState(AnyAccumulator whole) : tally_(std::move(whole)) {}
  // Only for one that Python has yet to see.
  SharedState(SharedState&& other) noexcept : tally_(std::move(other.tally_)) {}

  // Runs the work on the state itself, under its lock.
  template <class Work>
  auto Change(Work work) {
    return Locked([&] { return work(Changed()); });
  }

  // The same, but it keeps the GIL if it can. That is for work which is quicker than giving it up.
  template <class Work>
  auto ChangeWithGil(Work work) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    return lock ? work(Changed()) : Change(work);
  }

  // These two are their likes for work that changes nothing.
  template <class Work>
  auto Look(Work work) {
    return Locked([&] { return work(std::as_const(tally_)); });
  }
  template <class Work>
  auto LookWithGil(Work work) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    return lock ? work(std::as_const(tally_)) : Look(work);
  }

  // Runs the work on a copy, so that other threads can add rows meanwhile.
  template <class Work>
  auto Read(Work work) {
    const WithoutGil unlocked;
    std::unique_lock lock(mutex_);
    if (tally_.options().last) return work(tally_);  // which is quick to read, and slow to copy
    Tally copy = tally_;
    lock.unlock();
    return work(copy);
  }

  Tally Copy() { return NewDraft().tally; }

  Draft NewDraft() {
    return Locked([&] { return Draft{tally_, changes_}; });
  }
  bool HasChangedSince(const Draft& draft) {
    return Locked([&] { return changes_ != draft.changes; });
  }
  // Puts the draft in the state's place, unless that has changed meanwhile.
  bool Commit(Draft draft) {
    return Locked([&] {
      if (changes_ != draft.changes) return false;
      Changed() = std::move(draft.tally);
      return true;
    });
  }

  // The queries that were added by id, if any were. Only work under the lock may use it.
  std::unique_ptr<QueryMemory> queries;

 private:
  template <class Work>
  std::invoke_result_t<Work> Locked(Work work) {
    const WithoutGil unlocked;
    const std::lock_guard lock(mutex_);
    return work();
  }

  Tally& Changed() {
    ++changes_;
    return tally_;
  }

  std::mutex mutex_;
  uint64_t changes_ = 0;
  Tally tally_;
};

}  // namespace tallymark::python

#endif  // TALLYMARK_PYTHON_SHARED_STATE_H_
