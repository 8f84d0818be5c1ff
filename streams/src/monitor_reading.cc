// The readers of a monitor in memory.

#include "monitor_core.h"
#include "tallymark/times.h"

namespace tallymark {

using internal::AnyState;
using internal::AnyWindows;
using text::Cat;

Monitor::Core::Reading Monitor::Core::Read() const {
  const Lock lock(mutex);
  if (!options.last) return {rows, JoinCountsNow()};
  // The last rows themselves would take long to copy, and a reader needs only their state.
  return {{.tally = TallyOf(rows.held().Pooled()), .all = rows.all, .newest = rows.newest},
          std::nullopt};
}

std::optional<JoinCounts> Monitor::Core::JoinCountsNow() const {
  return join ? std::optional(join->counts()) : std::nullopt;
}

std::optional<LabelCoverage> Monitor::Core::CoverageOf(const Rows& of, Period period) const {
  if (!options.wait || !of.first_time) return std::nullopt;
  std::optional<LabelCoverage> labels = of.labels.Of(period);
  if (labels) labels->provisional = of.tally.watermark() < period.end + grid->options().lateness;
  return labels;
}

Tally Monitor::Core::Current() const {
  const Rows now = Read().rows;
  return TallyOf(options.last ? now.held().Pooled() : now.held().windows()->Current().state);
}

Tally Monitor::Core::Total() const {
  const Rows now = Read().rows;
  return TallyOf(options.last ? now.all : now.held().Pooled());
}

std::optional<PeriodRows> Monitor::Core::CurrentWindow() const {
  const Rows now = Read().rows;
  std::optional<Window<Tally>> window = now.tally.Current();
  if (!window) return std::nullopt;
  const Period period = {window->start, window->end};
  return PeriodRows{period, std::move(window->state), CoverageOf(now, period)};
}

absl::StatusOr<History> Monitor::Core::ReadHistory(const HistoryOptions& asked) const {
  const Rows now = Read().rows;
  // Options that cannot be read are no fault of the monitor's.
  TALLYMARK_RETURN_IF_ERROR(HistoryBuilder::Create(now.tally.Empty(), asked).status());
  absl::StatusOr<History> history = RollUp(now.tally, asked);
  if (!history.ok()) {
    return absl::Status(history.status().code(),
                        Cat(text::Message(history.status()),
                            "; a monitor keeps the times of closed windows only with a `store`"));
  }
  if (!history->windows) return history;
  for (PeriodRows& window : *history->windows) window.labels = CoverageOf(now, window.period);
  return history;
}

std::optional<absl::Time> Monitor::Core::watermark() const {
  const Lock lock(mutex);
  return rows.tally.watermark();
}

std::optional<JoinCounts> Monitor::Core::join_counts() const {
  const Lock lock(mutex);
  return JoinCountsNow();
}

std::vector<std::string> Monitor::Core::JoinIds() const {
  const Lock lock(mutex);
  return join ? join->Ids() : std::vector<std::string>();
}

absl::StatusOr<Monitor::View> Monitor::Core::Look(std::span<const absl::Duration> spans,
                                                  absl::Duration delay) const {
  const Reading reading = Read();
  const Rows& now = reading.rows;
  View view = {.windows = {}, .sums = {}, .join = reading.join, .newest_row = now.newest};
  if (options.last) {
    if (!spans.empty() || delay != absl::ZeroDuration())
      return absl::InvalidArgumentError("spans and a delay are for time windows, not `last`");
    view.windows.emplace_back(Cat("last_", *options.last), ReportBySlice(now.held().Pooled()));
    view.sums = now.all.BreakDown([](const AnyAccumulator& each) { return each.ComputeSums(); });
    return view;
  }
  const AnyWindows& windows = *now.held().windows();
  const WindowOptions layout = windows.options();
  const auto show = [&](const std::string& name, const AnyState& state, Period period) {
    view.windows.emplace_back(name, ReportBySlice(state));
    const std::optional<LabelCoverage> labels = CoverageOf(now, period);
    // A checkpoint does not keep the rows of the window that closed last.
    if (labels && (labels->labeled == 0 || internal::RowsSeen(state) > 0))
      view.labels[name] = *labels;
  };
  for (const absl::Duration span : spans.empty() ? std::span(&layout.window, 1) : spans) {
    TALLYMARK_ASSIGN_OR_RETURN(window, windows.Current(span, delay));
    show(DurationText(span), window.state, {window.start, window.end});
  }
  // A window without rows may have closed since the last one with any.
  const absl::Time end = internal::NextClose(windows) - layout.lateness - *layout.step;
  show(DurationText(layout.window) + "_closed",
       now.closed && now.closed->end == end ? now.closed->state : now.held().blank,
       {end - layout.window, end});
  view.sums = windows.TotalSums();
  return view;
}

}  // namespace tallymark
