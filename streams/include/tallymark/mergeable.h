#ifndef TALLYMARK_MERGEABLE_H_
#define TALLYMARK_MERGEABLE_H_

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tallymark/rejection.h"

namespace tallymark {

// What windows, slices and the recorder ask of the state that they hold. The
// accumulators have it, and so do Windowed and Sliced, which is why they nest.
// Each member means what it does in accumulator.h; in particular, Merge fails
// only for other options or past kMaxRows. Add is not listed: a container takes
// its own first argument and hands the rest on.
template <class S>
concept Mergeable = std::copyable<S> && requires(S& state, const S& other, std::string_view bytes) {
  { other.Empty() } -> std::same_as<S>;
  { state.Merge(other) } -> std::same_as<absl::Status>;
  { other.Serialize() } -> std::same_as<std::string>;
  { S::Parse(bytes) } -> std::same_as<absl::StatusOr<S>>;
  { other.rows() } -> std::same_as<uint64_t>;
  { other.rejected() } -> std::convertible_to<Rejections>;
  state.Reject(Rejection::kMissing);
  state.Compact();
  typename S::Row;  // the accumulator's, as in rows.h
};

}  // namespace tallymark

#endif  // TALLYMARK_MERGEABLE_H_
