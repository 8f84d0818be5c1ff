// What a backend outside this library needs from the inside of a Tally.

#include "monitor_backend.h"

#include "partition.h"
#include "tallymark/times.h"

namespace tallymark {

absl::StatusOr<size_t> Monitor::Backend::CountRows(const Events& events) const {
  return setup.blank.held_->CountRows(events, /*needs_times=*/false);
}

size_t Monitor::Backend::AddOneByOne(const Events& events) {
  internal::Partition partition(events, setup.blank.held_->blank, setup.blank.like());
  size_t accepted = 0;
  for (size_t row = 0; row < events.times.size(); ++row) {
    const Place place = {partition.KeyAt(row), absl::FromUnixMicros(events.times[row])};
    const bool is_missing = events.times[row] == Events::kNoTime;
    accepted += (is_missing ? Reject(Rejection::kMissing, place) : Add(partition.RowAt(row), place))
                    ? 1
                    : 0;
  }
  return accepted;
}

void Monitor::Backend::AdvanceQuietly(Tally& windows, absl::Time clock) {
  windows.held_->windows()->AdvanceTo(clock);
}

absl::StatusOr<Monitor::View> Monitor::Backend::LookAt(const Tally& rows,
                                                       std::span<const absl::Duration> spans,
                                                       absl::Duration delay,
                                                       CoverageOf coverage_of) const {
  const internal::AnyWindows& windows = *rows.held_->windows();
  const WindowOptions grid = windows.options();
  View view;
  const auto show = [&](const std::string& name, const Window<internal::AnyState>& window) {
    view.windows.emplace_back(name, ReportBySlice(window.state));
    if (const auto labels = coverage_of({window.start, window.end})) view.labels[name] = *labels;
  };
  for (const absl::Duration span : spans.empty() ? std::span(&grid.window, 1) : spans) {
    TALLYMARK_ASSIGN_OR_RETURN(window, windows.Current(span, delay));
    show(DurationText(span), window);
  }
  show(DurationText(grid.window) + "_closed", *windows.Current(grid.window, grid.lateness));
  view.sums = windows.TotalSums();
  return view;
}

}  // namespace tallymark
