#ifndef TALLYMARK_RECORDER_H_
#define TALLYMARK_RECORDER_H_

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "tallymark/internal/parts.h"
#include "tallymark/mergeable.h"

namespace tallymark {

namespace internal {

// Where this thread last found a free shard. It is only a hint and owns nothing,
// so threads and recorders may come and go in any order.
inline thread_local size_t shard_hint = 0;

}  // namespace internal

// A state that any number of threads add to while others read it.
//
//   Recorder<Regression> errors;
//   errors.Add(truth, prediction);                // on any thread
//   Report report = errors.Snapshot().Compute();  // on any other
//
// A writer takes whichever shard is free, and keeps to it while it stays free,
// so writers share no lock and soon no cache line. A reader holds each shard just
// long enough to swap it for an empty one, and merges afterwards. There is no
// background thread. Every row whose Add has returned is in the next read, once.
template <Mergeable State>
class Recorder {
 public:
  // Starts with the options and rows of `initial`. A writer waits only when all
  // shards are taken; by default there are two for each processor.
  explicit Recorder(State initial = State(),
                    size_t shards = size_t{2} * std::thread::hardware_concurrency())
      : collected_(std::move(initial)) {
    shards_.resize(std::max<size_t>(shards, 2));
    for (auto& shard : shards_) shard = std::make_unique<Shard>(collected_.Empty());
  }

  // These take the arguments of State's member.
  template <class... Row>
  bool Add(const Row&... row) {
    return Claim(*this)->Add(row...);
  }
  template <class... Columns>
  size_t AddBatch(const Columns&... columns) {
    return Claim(*this)->AddBatch(columns...);
  }
  template <class... Why>
  void Reject(const Why&... why) {
    Claim(*this)->Reject(why...);
  }

  // A copy of all that has been added since the last Drain.
  State Snapshot() {
    return Visit([](const State& state) { return state; });
  }

  // The same, and starts afresh: the merge of all drains has every row once.
  State Drain() {
    return Visit([](State& state) { return std::exchange(state, state.Empty()); });
  }

  // Returns visit(State&) on what Snapshot would copy. It holds up other readers,
  // but no writer. It may advance a clock or merge, but not change the options.
  template <class Function>
  auto Visit(Function visit) {
    const std::lock_guard lock(readers_);
    for (const auto& shard : shards_) Collect(*shard);
    return visit(collected_);
  }

 private:
  // Two cache lines, since processors fetch them in pairs.
  struct alignas(128) Shard {
    explicit Shard(State empty) : state(std::move(empty)) {}

    bool TryLock() {
      return !taken.load(std::memory_order_relaxed) &&
             !taken.exchange(true, std::memory_order_acquire);
    }
    void Unlock() { taken.store(false, std::memory_order_release); }

    std::atomic<bool> taken = false;
    State state;
  };

  // Holds a shard until the end of the expression.
  class Claim {
   public:
    explicit Claim(Recorder& recorder) {
      const size_t count = recorder.shards_.size();
      size_t index = internal::shard_hint < count ? internal::shard_hint : 0;
      for (size_t tries = 1; !recorder.shards_[index]->TryLock(); ++tries) {
        internal::shard_hint = index = (index + 1) % count;
        if (tries % count == 0) std::this_thread::yield();
      }
      shard_ = recorder.shards_[index].get();
    }
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim() { shard_->Unlock(); }

    State* operator->() const { return &shard_->state; }

   private:
    Shard* shard_;
  };

  void Collect(Shard& shard) {
    State taken = collected_.Empty();
    while (!shard.TryLock()) std::this_thread::yield();
    std::swap(shard.state, taken);
    shard.Unlock();
    internal::MergeChecked(collected_, taken);
  }

  std::vector<std::unique_ptr<Shard>> shards_;
  std::mutex readers_;
  State collected_;
};

}  // namespace tallymark

#endif  // TALLYMARK_RECORDER_H_
