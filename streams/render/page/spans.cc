// Chooses the windows in which a page shows a span of time.

#include "render/page/spans.h"

#include <numeric>

#include "tallymark/internal/calendar.h"
#include "tallymark/live_page.h"
#include "tallymark/times.h"

namespace tallymark {
namespace render::page {
namespace {

constexpr int64_t kMostCharted = 200;

// The windows that are whole panes of the monitor and few enough for a chart, the shortest first.
std::vector<absl::Duration> WindowsFor(const MonitorOptions& options, absl::Duration span) {
  if (!options.window) return {};
  const absl::Duration pane = absl::Microseconds(
      std::gcd(absl::ToInt64Microseconds(*options.window),
               absl::ToInt64Microseconds(options.step.value_or(*options.window))));
  std::vector<absl::Duration> windows = {pane};
  for (const int minutes : {1, 5, 15, 60, 6 * 60, 24 * 60}) {
    const absl::Duration window = absl::Minutes(minutes);
    if (window > pane && window % pane == absl::ZeroDuration()) windows.push_back(window);
  }
  while (windows.size() > 1 && span / windows.front() > kMostCharted)
    windows.erase(windows.begin());
  return windows;
}

// Old panes may have been merged into longer ones, which then refuse a short window.
absl::StatusOr<History> FirstThatFits(
    const std::vector<absl::Duration>& windows,
    absl::FunctionRef<absl::StatusOr<History>(const std::string& window)> read) {
  absl::StatusOr<History> history = absl::InvalidArgumentError("the monitor has no time windows");
  for (const absl::Duration window : windows) {
    history = read(DurationText(window));
    if (!absl::IsInvalidArgument(history.status())) break;
  }
  return history;
}

}  // namespace

absl::StatusOr<History> ReadLatest(const Monitor& monitor, HistoryOptions options,
                                   absl::Duration span, absl::Time now) {
  TALLYMARK_ASSIGN_OR_RETURN(zone, internal::ReadZone(options.tz.value_or("UTC")));
  const auto read = [&](const std::string& window) -> absl::StatusOr<History> {
    TALLYMARK_ASSIGN_OR_RETURN(calendar, internal::Calendar::Create(window, zone));
    options.from = TimeText(calendar.WindowAt(now - span).start);
    options.window = window;
    return monitor.ReadHistory(options);
  };
  if (options.window) return read(std::string(*options.window));
  return FirstThatFits(WindowsFor(monitor.options(), span), read);
}

}  // namespace render::page

absl::StatusOr<History> ReadForPage(const Monitor& monitor, HistoryOptions options) {
  using render::page::FirstThatFits;
  using render::page::WindowsFor;
  if (options.window || !monitor.options().window) return monitor.ReadHistory(options);
  const auto read = [&](const std::string& window) {
    options.window = window;
    return monitor.ReadHistory(options);
  };
  // The first reading, in the longest windows, tells how much time the rows cover.
  const absl::Duration longest = WindowsFor(monitor.options(), absl::InfiniteDuration()).front();
  absl::StatusOr<History> coarse = read(DurationText(longest));
  if (absl::IsInvalidArgument(coarse.status()) && !options.tz) {
    options.window.reset();
    return monitor.ReadHistory(options);
  }
  if (!coarse.ok() || coarse->windows->empty()) return coarse;
  const absl::Time end = coarse->newest.value_or(coarse->windows->back().period.end);
  std::vector<absl::Duration> shorter =
      WindowsFor(monitor.options(), end - coarse->windows->front().period.start);
  shorter.pop_back();
  absl::StatusOr<History> fine = FirstThatFits(shorter, read);
  return absl::IsInvalidArgument(fine.status()) ? std::move(coarse) : std::move(fine);
}

}  // namespace tallymark
