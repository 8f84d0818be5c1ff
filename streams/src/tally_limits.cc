// The limits on how many parts a Tally holds, and on how many it lists.

#include <algorithm>

#include "tally_held.h"
#include "tallymark/times.h"

namespace tallymark {
namespace {

constexpr size_t kAlwaysListed = 20'000;
constexpr size_t kBytesForEachMore = 4;
// The bytes of any accumulator are more than this.
constexpr size_t kFewestBytes = 32;

}  // namespace

// A row makes at most one part, so they need counting only once that many more rows have come.
absl::StatusOr<uint64_t> Tally::Held::Room(uint64_t wanted) {
  if (windows() == nullptr) return kMaxRows;
  const uint64_t seen = internal::RowsSeen(*windows());
  if (seen + wanted <= fits_until) return fits_until - seen;

  const auto* slices = blank.slices();
  const size_t limit =
      std::max(kMaxOpenPanes, slices != nullptr ? slices->options().max_slices : 0);
  const size_t panes = windows()->pane_count();
  size_t parts = panes;
  if (slices != nullptr) {
    parts = 0;
    windows()->ForEachPane(
        [&](const internal::AnyState& pane) { parts += std::max<size_t>(pane.slice_count(), 1); });
  }
  if (parts <= limit) {
    fits_until = seen + (limit - parts);
    return limit - parts;
  }
  const std::string full = text::Cat("the rows fill more than the limit of ", limit);
  if (parts < 2 * panes) {
    return absl::ResourceExhaustedError(
        text::Cat(full, " panes of time; choose a longer `window` or `step` than ",
                  DurationText(*windows()->options().step), ", or check the `time_unit`"));
  }
  return absl::ResourceExhaustedError(text::Cat(
      full, " slices in all, over ", text::Counted(panes, "pane"), " of time; if `by` ",
      text::Quoted(text::Join(slices->options().keys)),
      " is an id, slice by something with fewer values; or choose a longer `window` or `step`, or "
      "raise this limit with a `max_slices` above it"));
}

absl::Status Tally::CheckSize() { return held_->Room().status(); }

absl::Status Tally::VisitWindows(absl::FunctionRef<absl::Status(Window<Tally>)> visit) const {
  const internal::AnyWindows* windows = held_->windows();
  if (windows == nullptr) return absl::OkStatus();
  for (absl::Time end = absl::InfinitePast();;) {
    std::optional<Window<internal::AnyState>> window = windows->NextOpenWindow(end);
    if (!window) return absl::OkStatus();
    end = window->end;
    TALLYMARK_RETURN_IF_ERROR(visit(held_->With(*std::move(window))));
  }
}

absl::Status Tally::ForEachWindow(absl::FunctionRef<void(Window<Tally>)> visit) const {
  size_t parts = 0;
  std::optional<size_t> limit;
  return VisitWindows([&](Window<Tally> window) {
    parts += 1 + window.state.part_count();
    if (parts > kAlwaysListed && !limit)
      limit = kAlwaysListed + Serialize().size() / kBytesForEachMore;
    if (limit && parts > *limit) {
      return absl::ResourceExhaustedError(text::Cat(
          "there are more windows to list, counting any slices of them, than the limit of ", *limit,
          "; choose a longer `step`"));
    }
    visit(std::move(window));
    return absl::OkStatus();
  });
}

// Only windows that overlap much can pass the limit, so only those are worth a trial.
absl::Status Tally::CheckListing() const {
  const internal::AnyWindows* windows = held_->windows();
  if (windows == nullptr) return absl::OkStatus();
  const WindowOptions grid = windows->options();
  const auto overlap = static_cast<size_t>(absl::Ceil(grid.window, *grid.step) / *grid.step);
  size_t parts = 0;
  windows->ForEachPane([&](const internal::AnyState& pane) { parts += 1 + pane.slice_count(); });
  if (overlap * parts <= kAlwaysListed + parts * kFewestBytes / kBytesForEachMore)
    return absl::OkStatus();
  return ForEachWindow([](const Window<Tally>& /*window*/) {});
}

}  // namespace tallymark
