// How the windows of a monitor in memory close, and reach its hooks.

#include <algorithm>
#include <bit>

#include "absl/cleanup/cleanup.h"
#include "monitor_core.h"

namespace tallymark {

using internal::AnyState;
using internal::AnyWindows;

void Monitor::Core::AdvanceTo(absl::Time time) {
  Lock lock(mutex);
  if (!options.last) AdvanceTo(time, lock);
}

absl::Time Monitor::Core::NextEnd() const {
  return absl::FromUnixMicros(std::max(grid->FirstOpenEnd(absl::ToUnixMicros(windows()->clock())),
                                       grid->FirstEnd(absl::ToUnixMicros(*rows.first_time))));
}

void Monitor::Core::AdvanceTo(absl::Time time, Lock& lock) {
  // The join goes first, since a prediction that takes the default label belongs in the windows.
  if (join) join->AdvanceTo(time);
  // They close one by one, so that a long gap does not hold all its windows in memory. It walks
  // through the start of a gap for the alerts, and leaps over the rest.
  while (rows.first_time) {
    std::optional<absl::Time> gap_end;
    absl::Time until = time;
    if (rows.empty_windows < empty_windows_wanted_) {
      const absl::Time end = NextEnd();
      const absl::Time closes = end + grid->options().lateness;
      if (closes <= time) gap_end = end, until = closes;
    }
    if (std::optional<Window<AnyState>> window = windows()->CloseNext(until)) {
      rows.closed = window;
      rows.empty_windows = 0;
      Report(std::move(window->state), Period{window->start, window->end}, lock);
    } else if (gap_end) {
      windows()->AdvanceTo(until);
      ++rows.empty_windows;
      Report(rows.held().blank, Period{*gap_end - *options.window, *gap_end}, lock);
    } else {
      break;
    }
  }
  windows()->AdvanceTo(time);
  if (!rows.first_time) rows.first_time = rows.tally.watermark();
  if (!join || !rows.first_time) return;
  // Readers still show the window that closed last.
  rows.labels.ForgetBefore(absl::FromUnixMicros(
      grid->FirstOpenEnd(absl::ToUnixMicros(windows()->clock())) - grid->step() - grid->window()));
}

void Monitor::Core::Report(AnyState state, std::optional<Period> period, Lock& lock,
                           const Trial& trial) {
  const uint64_t seen = internal::RowsSeen(state);
  const auto shown = period ? finished.find(period->end) : finished.end();
  const bool was_shown = shown != finished.end() && shown->second == seen;
  if (trial) finished[period->end] = seen;
  if (!was_shown && seen > 0) warnings_due |= std::has_single_bit(++closed_count_);
  if (hooks.on_window || (hooks.on_alert && !setup.alerts.empty())) {
    closed_.push_back({std::move(state), period, rows.tally.rejected(), JoinCountsNow(),
                       period ? CoverageOf(rows, *period) : std::nullopt, trial, was_shown});
  }
  Deliver(lock);
  if (checkpoint) checkpoint->NoteClosedWindow();
}

void Monitor::Core::ReportLast(Lock& lock) {
  if (std::exchange(rows.unreported, 0) > 0) Report(rows.held().Pooled(), std::nullopt, lock);
}

void Monitor::Core::ReportOpenWindows(Lock& lock) {
  if (!rows.first_time) return;
  const AnyWindows open = *windows();
  const auto trial = std::make_shared<std::optional<AlertTracker>>();
  const absl::Duration step = absl::Microseconds(grid->step());
  absl::Time next = NextEnd();
  uint64_t empty_windows = rows.empty_windows;
  const auto report_gap_before = [&](absl::Time end) {
    for (; next < end && empty_windows < empty_windows_wanted_; next += step, ++empty_windows)
      Report(rows.held().blank, Period{next - *options.window, next}, lock, trial);
  };
  open.ForEachOpenWindow([&](Window<AnyState> window) {
    report_gap_before(window.end);
    Report(std::move(window.state), Period{window.start, window.end}, lock, trial);
    next = std::max(next, window.end + step);
    empty_windows = 0;
  });
  report_gap_before(open.clock() + absl::Microseconds(1));
}

void Monitor::Core::Finish() {
  Lock lock(mutex);
  if (options.last) {
    ReportLast(lock);
  } else {
    // Else the last windows would hold only the predictions that got a label.
    if (options.default_label) join->AdvanceTo(absl::InfiniteFuture());
    ReportOpenWindows(lock);
  }
  Notify(late_.Summary(internal::RowsSeen(rows.tally)));
  warnings_due = true;
  AwaitHooks(lock);
}

void Monitor::Core::CheckForWarnings() {
  Lock lock(mutex);
  Notify(late_.Summary(internal::RowsSeen(rows.tally)));
  warnings_due = true;
  Deliver(lock);
}

void Monitor::Core::Notify(std::optional<std::string> warning) {
  if (warning && hooks.on_warning) notices_.push_back(*std::move(warning));
}

// If another call is running the hooks, on this thread or another, it takes these windows too.
void Monitor::Core::Deliver(Lock& lock) {
  if (deliverer_) return;
  deliverer_ = std::this_thread::get_id();
  const absl::Cleanup done = [&] {
    if (!lock) lock.lock();  // a hook has thrown
    deliverer_.reset();
    delivered_.notify_all();
  };
  const auto take = [&](auto& queue) {
    auto next = std::move(queue.front());
    queue.pop_front();
    lock.unlock();
    return next;
  };
  while (!closed_.empty() || !notices_.empty() || warnings_due) {
    if (!closed_.empty()) {
      Announce(take(closed_));
    } else if (!notices_.empty()) {
      WarnOnce(take(notices_));
    } else {
      warnings_due = false;
      lock.unlock();
      Warn();
    }
    lock.lock();
  }
}

bool Monitor::Core::HooksRunElsewhere() const {
  return deliverer_ && deliverer_ != std::this_thread::get_id();
}

void Monitor::Core::AwaitHooks(Lock& lock) {
  delivered_.wait(lock, [this] { return !HooksRunElsewhere(); });
  Deliver(lock);  // any that were left when a hook threw
}

void Monitor::Core::Announce(const Closed& closed) {
  WindowReport report = {
      {ReportBySlice(closed.state), closed.period, closed.labels}, closed.rejected, closed.join};
  {
    const Lock lock(hooks_mutex_);
    if (closed.trial && !*closed.trial) *closed.trial = alerts_;
    report.alerts = (closed.trial ? **closed.trial : alerts_).Check(report.window);
  }
  if (closed.was_shown || (internal::RowsSeen(closed.state) == 0 && report.alerts.empty())) return;
  if (hooks.on_window) hooks.on_window(report);
  if (!hooks.on_alert) return;
  for (const Alert& alert : report.alerts) hooks.on_alert(alert);
}

void Monitor::Core::Warn() {
  if (!hooks.on_warning) return;
  const auto [now, counts] = Read();
  const AnyState all = options.last ? now.all : now.held().Pooled();
  const Result result = {{ReportBySlice(all)}, std::nullopt, counts, now.tally.watermark()};
  for (const std::string& warning : Warnings(result, hooks.hints)) WarnOnce(warning);
}

void Monitor::Core::WarnOnce(const std::string& warning) {
  Lock lock(hooks_mutex_);
  if (!warned_.insert(warning).second) return;
  lock.unlock();
  hooks.on_warning(warning);
}

}  // namespace tallymark
