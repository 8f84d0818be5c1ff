#ifndef TALLYMARK_INTERNAL_ROW_QUEUE_H_
#define TALLYMARK_INTERNAL_ROW_QUEUE_H_

#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "tallymark/internal/parts.h"

namespace tallymark::internal {

// The state of a queue of numbered rows, kept without subtraction, as a queue is kept in two
// stacks. The rows from a split onward are in one state, which new rows join. For those before the
// split there is a stack of states, each of the rows from some row up to the split. These lie ever
// closer together toward the oldest row, so the stack is short and a row is added O(log rows)
// times.
template <class State>
class RowQueue {
 public:
  // `back` has the rows from `split` up to `end`.
  RowQueue(uint64_t split, State back, uint64_t end) : back_(std::move(back)), end_(end) {
    fronts_.push_back({split, back_.Empty()});
  }

  uint64_t split() const { return fronts_.front().first; }
  uint64_t end() const { return end_; }

  // The rows from `first`, which is at most the split, up to `end`. Neither may go back.
  // add_rows(first, end, State&) adds some.
  template <class AddRows>
  State Read(uint64_t first, uint64_t end, AddRows add_rows) {
    while (fronts_.back().first < first) fronts_.pop_back();
    while (fronts_.back().first > first) {
      const uint64_t stride = (fronts_.back().first - first + kFanOut - 1) / kFanOut;
      while (fronts_.back().first >= first + stride) {
        Front longer = {fronts_.back().first - stride, fronts_.back().state};
        add_rows(longer.first, longer.first + stride, longer.state);
        fronts_.push_back(std::move(longer));
      }
    }
    add_rows(std::exchange(end_, end), end, back_);
    State window = back_;
    MergeChecked(window, fronts_.back().state);
    return window;
  }

 private:
  static constexpr uint64_t kFanOut = 8;

  struct Front {
    uint64_t first;
    State state;
  };

  std::vector<Front> fronts_;  // the first is empty, and starts at the split
  State back_;
  uint64_t end_;
};

// A RowQueue that const members may share between threads. A copy starts without one.
template <class State>
class RowQueueCache {
 public:
  RowQueueCache() = default;
  RowQueueCache(const RowQueueCache& /*other*/) noexcept {}
  RowQueueCache& operator=(const RowQueueCache& /*other*/) noexcept {
    queue_.reset();
    return *this;
  }
  ~RowQueueCache() = default;

  // Returns read(std::optional<RowQueue<State>>&). If that throws, the queue is forgotten.
  template <class Read>
  State With(Read read) const {
    const std::lock_guard lock(mutex_);
    std::optional<RowQueue<State>> queue = std::exchange(queue_, std::nullopt);
    State state = read(queue);
    queue_ = std::move(queue);
    return state;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<RowQueue<State>> queue_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_ROW_QUEUE_H_
