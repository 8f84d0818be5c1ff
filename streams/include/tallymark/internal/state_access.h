#ifndef TALLYMARK_INTERNAL_STATE_ACCESS_H_
#define TALLYMARK_INTERNAL_STATE_ACCESS_H_

#include <concepts>

#include "tallymark/accumulator.h"

namespace tallymark {

class AnyAccumulator;

namespace internal {

// Reaches the State within an accumulator of the type S, which must be named.
class StateAccess {
 public:
  template <class S, Task ForTask, class Input>
  static State& Of(Accumulator<S, ForTask, Input>& accumulator) {
    return accumulator.state_;
  }
  template <std::same_as<AnyAccumulator> S>
  static State& Of(S& accumulator) {
    return accumulator.state_;
  }
};

// A type that holds a State and nothing else. A user's class that derives from one may hold more,
// and so is not one.
template <class S>
concept PlainAccumulator = requires(S& accumulator) {
  StateAccess::Of<S>(accumulator);
};

}  // namespace internal
}  // namespace tallymark

#endif  // TALLYMARK_INTERNAL_STATE_ACCESS_H_
