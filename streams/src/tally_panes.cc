// What a store does with a Tally: it reads and sets panes, and corrects rows.

#include "tally_held.h"

namespace tallymark {

void Tally::ForEachPane(absl::FunctionRef<void(Period, const Tally&)> visit) const {
  if (held_->windows() == nullptr) return;
  held_->windows()->ForEachPaneWithTimes(
      [&](absl::Time start, absl::Time end, const internal::AnyState& pane) {
        if (internal::RowsSeen(pane) > 0) visit({start, end}, held_->With(pane));
      });
}

Tally Tally::Paneless() const {
  const internal::AnyWindows* windows = held_->windows();
  return windows != nullptr ? held_->With(windows->paneless()) : WithoutWindows();
}

absl::Status Tally::SetPane(absl::Time start, const Tally& rows) {
  if (held_->windows() == nullptr || rows.held_->timeless() == nullptr) {
    return absl::FailedPreconditionError(
        "a pane takes rows without windows, and only a state with time windows has panes");
  }
  held_->fits_until = 0;
  return held_->windows()->SetPane(start, *rows.held_->timeless());
}

absl::Status Tally::Replace(const Tally& removed, const Tally& added) {
  if (held_->timeless() == nullptr || removed.held_->timeless() == nullptr ||
      added.held_->timeless() == nullptr)
    return absl::FailedPreconditionError("rows can be replaced only in states without windows");
  return held_->timeless()->Replace(*removed.held_->timeless(), *added.held_->timeless());
}

}  // namespace tallymark
