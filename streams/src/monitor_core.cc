// The path of a row through a monitor in memory, and the reading of its windows.

#include "monitor_core.h"

#include <bit>

#include "absl/cleanup/cleanup.h"
#include "partition.h"
#include "tallymark/times.h"

namespace tallymark {

using internal::AnyState;
using internal::AnyWindows;
using text::Cat;

namespace {

// A time that is out of range is left for the windows to reject.
bool IsValid(absl::Time time) { return internal::IsValidTime(absl::ToUnixMicros(time)); }

// The time of such a row is not to be trusted with the watermark.
bool IsGarbled(Rejection fault) { return fault != Rejection::kMissing; }

}  // namespace

Monitor::Core::Reading Monitor::Core::Read() const {
  const Lock lock(mutex);
  if (!options.last) return {rows, JoinCountsNow()};
  // The last rows themselves would take long to copy, and a reader needs only their state.
  return {{TallyOf(rows.held().Pooled()), rows.all}, std::nullopt};
}

std::optional<JoinCounts> Monitor::Core::JoinCountsNow() const {
  return join ? std::optional(join->counts()) : std::nullopt;
}

LabelJoin::Sink Monitor::Core::JoinSink() {
  return [this](const Prediction& prediction, double truth) {
    const AnyRow row({truth, prediction.value}, prediction.weight);
    if (!windows()->Add(prediction.time, prediction.key, row)) late_pair_ = prediction.time;
  };
}

std::optional<absl::Time> Monitor::Core::Admit(const std::optional<absl::Time>& time, Lock& lock) {
  if (checkpoint) checkpoint->NoteRows();
  if (!time) {
    AdvanceTo(hooks.clock(), lock);
    // The watermark is later than the present if the system's clock has been set back.
    return windows()->clock();
  }
  if (*time <= windows()->clock() || !IsValid(*time)) return time;
  if (*time > hooks.clock() + setup.max_ahead) {
    windows()->Reject(Rejection::kFuture);
    return std::nullopt;
  }
  AdvanceTo(*time, lock);
  return time;
}

void Monitor::Core::AdvanceTo(absl::Time time, Lock& lock) {
  // The join goes first, since a prediction that takes the default label belongs in the windows.
  if (join) join->AdvanceTo(time);
  // They close one by one, so that a long gap does not hold all its windows in memory.
  while (std::optional<Window<AnyState>> window = windows()->CloseNext(time)) {
    rows.closed = window;
    Report(std::move(window->state), Period{window->start, window->end}, lock);
  }
  windows()->AdvanceTo(time);
}

void Monitor::Core::Report(AnyState state, std::optional<Period> period, Lock& lock) {
  if (const auto shown = period ? finished.find(period->end) : finished.end();
      shown != finished.end() && shown->second == state.rows())
    return;
  if (hooks.on_window || (hooks.on_alert && !setup.alerts.empty()))
    closed_.push_back({std::move(state), period, rows.tally.rejected(), JoinCountsNow()});
  warnings_due |= std::has_single_bit(++closed_count_);
  Deliver(lock);
  if (checkpoint) checkpoint->NoteClosedWindow();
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
  while (!closed_.empty() || warnings_due) {
    std::optional<Closed> next;
    if (closed_.empty()) {
      warnings_due = false;
    } else {
      next = std::move(closed_.front());
      closed_.pop_front();
    }
    lock.unlock();
    next ? Announce(*next) : Warn();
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

void Monitor::Core::Announce(const Closed& closed) const {
  WindowReport report = {
      {ReportBySlice(closed.state), closed.period}, closed.rejected, closed.join};
  report.alerts = setup.alerts.Check(report.window);
  if (hooks.on_window) hooks.on_window(report);
  if (!hooks.on_alert) return;
  for (const Alert& alert : report.alerts) hooks.on_alert(alert);
}

void Monitor::Core::Warn() {
  if (!hooks.on_warning) return;
  const auto [now, counts] = Read();
  const AnyState all = options.last ? now.all : now.held().Pooled();
  const Result result = {{ReportBySlice(all)}, std::nullopt, counts, now.tally.watermark()};
  for (const std::string& warning : Warnings(result, hooks.hints)) {
    if (warned_.insert(warning).second) hooks.on_warning(warning);
  }
}

bool Monitor::Core::Closes(const std::optional<absl::Time>& time) const {
  return time > windows()->clock() && *time >= internal::NextClose(*windows());
}

AddResult Monitor::Core::Reject(Rejection reason, const Place& place, Lock& lock) {
  if (checkpoint) checkpoint->NoteRows();
  if (options.last) {
    rows.tally.Reject(reason);
    rows.all.Reject(place.key, reason);
  } else if (IsGarbled(reason) && place.time > windows()->clock()) {
    windows()->Reject(reason);
  } else if (place.time && !Admit(place.time, lock)) {
    return {Rejection::kFuture, *place.time};
  } else {
    internal::RejectIn(*windows(), reason, place);
  }
  return {reason};
}

AddResult Monitor::Core::Add(const AnyRow& row, const Place& place, Lock& lock) {
  const std::optional<Rejection> fault = setup.Check(row, place.key);
  if (options.last) {
    if (fault) return Reject(*fault, place, lock);
    if (checkpoint) checkpoint->NoteRows();
    rows.tally.Add(row, place);
    rows.all.Add(place.key, row);
    if (++rows.unreported >= options.every.value_or(*options.last)) ReportLast(lock);
    return {};
  }
  if (fault && IsGarbled(*fault) && Closes(place.time)) return Reject(*fault, place, lock);
  const std::optional<absl::Time> time = Admit(place.time, lock);
  if (!time) return {Rejection::kFuture, *place.time};
  if (windows()->Add(*time, place.key, row)) return {};
  // The windows count a row that has no window as such, whatever its values are.
  if (!IsValid(*time)) return {Rejection::kInvalidTime};
  const auto grid = *internal::WindowGrid::Create(windows()->options());
  if (grid.Expiry(absl::ToUnixMicros(*time)) <= absl::ToUnixMicros(windows()->clock()))
    return {Rejection::kLate, *time};
  return {fault};
}

void Monitor::Core::ReportLast(Lock& lock) {
  if (std::exchange(rows.unreported, 0) > 0) Report(rows.held().Pooled(), std::nullopt, lock);
}

AddResult Monitor::Core::AddHalf(std::optional<Rejection> fault, const Place& place,
                                 absl::FunctionRef<void(absl::Time)> add) {
  Lock lock(mutex);
  if (!join) fault = Rejection::kMalformed;
  if (fault && (options.last || (IsGarbled(*fault) && Closes(place.time))))
    return Reject(*fault, place, lock);
  const std::optional<absl::Time> time = Admit(place.time, lock);
  if (!time) return {Rejection::kFuture, *place.time};
  if (!IsValid(*time)) fault = Rejection::kInvalidTime;
  if (fault) {
    internal::RejectIn(*windows(), *fault, {place.key, time});
    return {fault};
  }
  late_pair_.reset();
  add(*time);
  return late_pair_ ? AddResult{Rejection::kLate, *late_pair_} : AddResult();
}

AddResult Monitor::Core::Add(const AnyRow& row, const Place& place) {
  Lock lock(mutex);
  return Add(row, place, lock);
}

absl::StatusOr<size_t> Monitor::Core::AddBatch(const Events& events) {
  const Tally::Held& held = *blank.held_;
  TALLYMARK_ASSIGN_OR_RETURN(count, held.CountRows(events, /*needs_times=*/false));
  Events timed = events;
  internal::Partition partition(timed, held.blank, held.like);
  size_t accepted = 0;
  Lock lock(mutex);
  if (options.last) {
    for (size_t row = 0; row < count; ++row)
      accepted += Add(partition.RowAt(row), {partition.KeyAt(row)}, lock) ? 1 : 0;
    return accepted;
  }
  std::vector<int64_t> present;
  if (events.times.empty() && count > 0) {
    present.assign(count, absl::ToUnixMicros(*Admit(std::nullopt, lock)));
    timed.times = present;
  }
  for (size_t first = 0; first < count;) {
    // Only the first row of a run can close a window, so it is checked as a single row is.
    const Place place = {partition.KeyAt(first), absl::FromUnixMicros(timed.times[first])};
    const std::optional<Rejection> fault = setup.Check(partition.RowAt(first), place.key);
    const bool is_garbled = fault && IsGarbled(*fault) && Closes(place.time);
    if (is_garbled) Reject(*fault, place, lock);
    if (is_garbled || !Admit(place.time, lock)) {
      ++first;
      continue;
    }
    AnyWindows& open = *windows();
    const absl::Time limit = std::max(hooks.clock() + setup.max_ahead, open.clock());
    const size_t end = partition.NextClosingRow(open, first + 1, limit);
    accepted += partition.AddTo(open, first, end);
    first = end;
  }
  return accepted;
}

AddResult Monitor::Core::Reject(Rejection reason, const Place& place) {
  Lock lock(mutex);
  return Reject(reason, place, lock);
}

// Zero is valid in any column, so it stands in for the half that has yet to come.
AddResult Monitor::Core::AddPrediction(std::string_view id, const AnyRow& prediction,
                                       const Place& place) {
  AnyRow row = prediction;
  row.numbers.insert(row.numbers.begin(), 0);
  const SliceKey key(place.key);
  return AddHalf(setup.Check(row, place.key), place, [&](absl::Time time) {
    join->AddPrediction(id, {time, row.numbers[1], key, row.weight});
  });
}

AddResult Monitor::Core::AddLabel(std::string_view id, Truth truth, std::optional<absl::Time> time,
                                  LabelMode mode) {
  const double* number = std::get_if<double>(&truth);
  const std::optional<Rejection> fault = number != nullptr && mode == LabelMode::kKeepFirst
                                             ? blank.like().Check({*number, 0})
                                             : Rejection::kMalformed;
  return AddHalf(fault, {.time = time}, [&](absl::Time at) { join->AddLabel(id, at, *number); });
}

void Monitor::Core::AdvanceTo(absl::Time time) {
  Lock lock(mutex);
  if (!options.last) AdvanceTo(time, lock);
}

void Monitor::Core::Finish() {
  Lock lock(mutex);
  if (options.last) {
    ReportLast(lock);
  } else {
    // Else the last windows would hold only the predictions that got a label.
    if (options.default_label) join->AdvanceTo(absl::InfiniteFuture());
    const AnyWindows open = *windows();
    open.ForEachOpenWindow([&](Window<AnyState> window) {
      const uint64_t shown = window.state.rows();
      Report(std::move(window.state), Period{window.start, window.end}, lock);
      finished[window.end] = shown;
    });
  }
  warnings_due = true;
  AwaitHooks(lock);
}

void Monitor::Core::CheckForWarnings() {
  Lock lock(mutex);
  warnings_due = true;
  Deliver(lock);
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
  std::optional<Window<Tally>> window = Snapshot().Current();
  if (!window) return std::nullopt;
  return PeriodRows{{window->start, window->end}, std::move(window->state)};
}

absl::StatusOr<History> Monitor::Core::ReadHistory(const HistoryOptions& /*asked*/) const {
  return absl::FailedPreconditionError("history needs a `store`");
}

std::optional<absl::Time> Monitor::Core::watermark() const {
  const Lock lock(mutex);
  return rows.tally.watermark();
}

std::optional<JoinCounts> Monitor::Core::join_counts() const {
  const Lock lock(mutex);
  return JoinCountsNow();
}

absl::StatusOr<Monitor::View> Monitor::Core::Look(std::span<const absl::Duration> spans,
                                                  absl::Duration delay) const {
  const auto [now, counts] = Read();
  View view = {.windows = {}, .sums = {}, .join = counts};
  if (options.last) {
    if (!spans.empty() || delay != absl::ZeroDuration())
      return absl::InvalidArgumentError("spans and a delay are for time windows, not `last`");
    view.windows.emplace_back(Cat("last_", *options.last), ReportBySlice(now.held().Pooled()));
    view.sums = now.all.BreakDown([](const AnyAccumulator& each) { return each.ComputeSums(); });
    return view;
  }
  const AnyWindows& windows = *now.held().windows();
  const WindowOptions grid = windows.options();
  for (const absl::Duration span : spans.empty() ? std::span(&grid.window, 1) : spans) {
    TALLYMARK_ASSIGN_OR_RETURN(window, windows.Current(span, delay));
    view.windows.emplace_back(DurationText(span), ReportBySlice(window.state));
  }
  // A window without rows may have closed since the last one with any.
  const bool is_latest =
      now.closed && windows.clock() < now.closed->end + *grid.step + grid.lateness;
  view.windows.emplace_back(DurationText(grid.window) + "_closed",
                            ReportBySlice(is_latest ? now.closed->state : now.held().blank));
  view.sums = windows.TotalSums();
  return view;
}

}  // namespace tallymark
