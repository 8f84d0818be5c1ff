#ifndef TALLYMARK_BREAKDOWN_H_
#define TALLYMARK_BREAKDOWN_H_

#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "tallymark/slice_key.h"

namespace tallymark {

// Something read from a state, such as a Report, in all and slice by slice.
template <class T>
struct Breakdown {
  T total;
  std::vector<std::string> keys = {};               // none if the state has no slices
  std::vector<std::pair<SliceKey, T>> slices = {};  // sorted by key
  std::optional<T> overflow = std::nullopt;         // if rows came past the cap
};

// Applies `read` to an accumulator, or to the total and each slice of a Sliced.
template <class State, class Read>
auto BreakDown(const State& state, Read read) {
  if constexpr (requires { state.BreakDown(read); }) {
    return state.BreakDown(read);
  } else {
    return Breakdown<decltype(read(state))>{read(state)};
  }
}

template <class State>
auto ReportBySlice(const State& state) {
  return BreakDown(state, [](const auto& accumulator) { return accumulator.Compute(); });
}

}  // namespace tallymark

#endif  // TALLYMARK_BREAKDOWN_H_
