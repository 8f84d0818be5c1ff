#ifndef TALLYMARK_SRC_TALLY_HELD_H_
#define TALLYMARK_SRC_TALLY_HELD_H_

// The inside of a Tally, which a Monitor works on too.

#include <optional>
#include <string_view>
#include <variant>

#include "any_state.h"
#include "tallymark/last_rows.h"
#include "tallymark/tally.h"

namespace tallymark {
namespace internal {

using AnyWindows = Windowed<AnyState>;
using AnyLastRows = LastRows<AnyState, SliceKey>;

// The kind of a Monitor's checkpoint, whose first field is a state that merges.
inline constexpr std::string_view kCheckpointKind = "checkpoint";

// Counts a row in its window and slice, as far as they are known.
void RejectIn(AnyWindows& windows, Rejection reason, const Place& place);

// It checks the key against the slices of `blank`, since a row that is kept must be a good one.
bool AddToLastRows(AnyLastRows& last, const AnyState& blank, const SliceView& key,
                   const AnyRow& row);

}  // namespace internal

struct Tally::Held {
  using Layout = std::variant<internal::AnyState, internal::AnyWindows, internal::AnyLastRows>;

  // It finds the other two members from the layout.
  static Held Of(Layout layout);
  // For rows with the slices and options of this one.
  Tally With(Layout other) const { return Tally(Held{std::move(other), blank, like}); }
  Window<Tally> With(Window<internal::AnyState> window) const {
    return {window.start, window.end, With(Layout(std::move(window.state)))};
  }

  // Each is null unless the layout is that one.
  internal::AnyState* timeless() { return std::get_if<internal::AnyState>(&layout); }
  internal::AnyWindows* windows() { return std::get_if<internal::AnyWindows>(&layout); }
  internal::AnyLastRows* last() { return std::get_if<internal::AnyLastRows>(&layout); }

  // All its rows, whatever their windows.
  internal::AnyState Pooled() const;
  // How many rows the events have, or why they do not fit. Times may be lacking if they are
  // optional.
  absl::StatusOr<size_t> CountRows(const Events& events, bool needs_times) const;
  // How many more rows are sure to keep its panes and their slices within the limit, or the failure
  // of Tally::CheckSize. It counts anew only if it would otherwise give fewer than `wanted`.
  absl::StatusOr<uint64_t> Room(uint64_t wanted = 1);

  Layout layout;
  internal::AnyState blank;  // a pane without rows
  AnyAccumulator like;
  uint64_t fits_until = 0;  // it is within the limit while it has seen no more rows than this
};

}  // namespace tallymark

#endif  // TALLYMARK_SRC_TALLY_HELD_H_
