#ifndef TALLYMARK_INTERNAL_RUNNING_H_
#define TALLYMARK_INTERNAL_RUNNING_H_

#include <cstdint>

#include "tallymark/internal/parts.h"
#include "tallymark/internal/running_state.h"
#include "tallymark/internal/state_access.h"

namespace tallymark::internal {

// The merge of a changing set of states of the type S, at a cost that follows the changes. A type
// opts in with a specialization that has the members of the one below. Containers merge the states
// of any other type afresh at each read.
template <class S>
class Running {};

template <class S>
concept CanRun = requires(Running<S>& running, S& target) {
  running.MergeInto(target);
};

template <PlainAccumulator S>
class Running<S> {
 public:
  // Of no parts. Each part must have the options of `like`.
  Running(const S& like, Detail detail) : running_(AccumulatorView(like).state(), detail) {}

  // Each part has its own place in the order of merging. It must stay where it is, and unchanged,
  // until it is erased.
  void Insert(int64_t /*place*/, const S& part) { running_.Insert(AccumulatorView(part).state()); }
  void Erase(int64_t /*place*/, const S& part) { running_.Erase(AccumulatorView(part).state()); }

  // The same as merging each part into `target`, in order.
  void MergeInto(S& target) {
    if (!empty()) MergeChecked(StateAccess::Of<S>(target), running_.Read());
  }

  // Leaves only what Detail::kSums asks for.
  static void KeepSums(S& state) { RunningState::KeepSums(StateAccess::Of<S>(state)); }

  // Whether the same rows in another order might have given another state.
  static bool DependsOnOrder(const S& /*state*/) { return false; }

 private:
  template <class>
  friend class Running;

  bool empty() const { return running_.empty(); }

  RunningState running_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_RUNNING_H_
