#ifndef TALLYMARK_DYNAMIC_VARIANTS_H_
#define TALLYMARK_DYNAMIC_VARIANTS_H_

// What the run-time choices of state have in common.

#include <utility>
#include <variant>

#include "absl/status/statusor.h"

namespace tallymark {

template <class Wrapper, class Held>
absl::StatusOr<Wrapper> Wrap(absl::StatusOr<Held> held) {
  if (!held.ok()) return held.status();
  return Wrapper(*std::move(held));
}

// The two must hold the same alternative.
template <class Variant>
absl::Status MergeAlike(Variant& ours, const Variant& theirs) {
  return std::visit([&]<class Held>(Held& held) { return held.Merge(std::get<Held>(theirs)); },
                    ours);
}

}  // namespace tallymark

#endif  // TALLYMARK_DYNAMIC_VARIANTS_H_
