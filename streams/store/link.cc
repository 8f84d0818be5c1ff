#include "store/link.h"

#include <bit>
#include <exception>

#include "absl/cleanup/cleanup.h"

namespace tallymark::store {

using text::Cat;

Link::Link(std::shared_ptr<Database> database, const Definition& monitor,
           const Monitor::Backend::Setup& setup, Options options)
    : monitor_(monitor),
      setup_(setup),
      options_(std::move(options)),
      outbox_(monitor.blank, options_.max_held, options_.last_number, !options_.has_bookmarks),
      database_(std::move(database)),
      ledger_(*database_, monitor, setup.options.lateness.value_or(absl::ZeroDuration())),
      replica_(monitor, *setup.blank.options().lateness),
      reporter_(monitor, setup, /*takes_turns=*/options_.max_held > 0 && !setup.hooks.on_window) {
  reporter_.StartAt(options_.reports_from);
}

Link::~Link() {
  {
    const std::lock_guard lock(thread_mutex_);
    stops_ = true;
  }
  woken_.notify_all();
  if (thread_.joinable()) thread_.join();
  if (options_.max_held == 0) return;
  if (!has_bookmarks()) outbox_.Seal();
  const absl::Status sent = Send();
  if (!sent.ok() && !has_bookmarks()) {
    Say(Cat("the monitor has closed, and its last ", text::Counted(outbox_.status().held, "row"),
            " may be lost: ", text::Message(sent)));
  }
}

void Link::WakeThread() { woken_.notify_all(); }

void Link::Run() {
  using Clock = std::chrono::steady_clock;
  // So that a row is in the store within a second, with time left for the transaction.
  constexpr std::chrono::milliseconds kPeriod(750);
  for (Clock::time_point due = Clock::now() + kPeriod;;) {
    {
      std::unique_lock lock(thread_mutex_);
      if (!stops_) woken_.wait_until(lock, due);
      if (stops_) return;
    }
    due = Clock::now() + kPeriod;
    // While the store is down, rows gather in the open delta, where they take the least room.
    if (options_.max_held > 0 && !has_bookmarks() && !outbox_.Oldest()) outbox_.Seal();
    try {
      if (!Sync().ok()) due = Clock::now() + kPeriod;
    } catch (const std::exception& error) {
      const std::lock_guard lock(hooks_mutex_);
      Say(Cat("a hook has thrown: ", text::Printable(error.what())));
    }
  }
}

void Link::AdvanceTo(absl::Time time) {
  const Micros wanted = std::min(absl::ToUnixMicros(time), internal::kEndOfTime - 1);
  for (Micros seen = advanced_to_; seen < wanted;) {
    if (advanced_to_.compare_exchange_weak(seen, wanted)) return;
  }
}

absl::Time Link::clock() const {
  const absl::Time advanced = absl::FromUnixMicros(advanced_to_);
  return follows_clock_ ? std::max(advanced, setup_.hooks.clock()) : advanced;
}

absl::Status Link::Noted(const absl::Status& status) {
  // These are faults of what was asked, and not of the store.
  if (absl::IsInvalidArgument(status) || absl::IsResourceExhausted(status)) return status;
  outbox_.SetError(status);
  recovery_.Note(status);
  return status;
}

// It stops at what was sealed before it began, so that a busy producer cannot keep it for ever.
absl::Status Link::Send() {
  const int64_t last = outbox_.last_number();
  for (auto delta = outbox_.Oldest(); delta && delta->number <= last; delta = outbox_.Oldest()) {
    const absl::StatusOr<Refusals> refused =
        ledger_.Send(options_.writer, *delta, setup_.hooks.clock());
    TALLYMARK_RETURN_IF_ERROR(Noted(refused.status()));
    if (refused->count > 0) refused_ = {refused_.count + refused->count, refused->reason};
    dropped_in_store_ += delta->dropped;
    outbox_.MarkSent();
    reporter_.NoteSent(*delta);
    if (delta->size > delta->halves.size() && std::has_single_bit(++deltas_with_rows_))
      unchecked_ = delta->rows;
  }
  return absl::OkStatus();
}

absl::Status Link::Maintain() {
  // A process with nothing to send must also learn that the store is back.
  if (recovery_.is_down()) {
    TALLYMARK_RETURN_IF_ERROR(
        Noted(database_->Transact(Access::kRead, [&] { ReadHead(*database_, monitor_.id); })));
  }
  while (options_.max_held > 0 && recovery_.IsOver()) {
    const absl::StatusOr<bool> worked = ledger_.Maintain(setup_.hooks.clock());
    if (worked.ok() && !*worked) break;
    TALLYMARK_RETURN_IF_ERROR(Noted(worked.status()));
    // A backlog of upkeep must not keep new rows waiting.
    if (outbox_.OpenFor() > std::chrono::seconds(1)) break;
  }
  return absl::OkStatus();
}

absl::Status Link::Sync(bool open_too) {
  std::unique_lock database(database_mutex_);
  absl::Status sent = Send();
  const bool may_report = sent.ok() && Maintain().ok() && (open_too || recovery_.IsOver());
  const std::optional<Tally> unchecked = std::exchange(unchecked_, std::nullopt);
  const Refusals refused = std::exchange(refused_, {});
  database.unlock();

  const std::lock_guard hooks(hooks_mutex_);
  if (refused.count > 0) {
    Say(Cat(text::Counted(refused.count, "row"),
            " kept an earlier label: ", text::Message(refused.reason)));
  }
  if (may_report) Report(open_too).IgnoreError();  // it has been noted, and the rows are in
  if (unchecked && setup_.hooks.on_warning) {
    Result result = *unchecked->WithoutWindows().Compute();
    result.watermark = unchecked->watermark();
    Warn(result);
  }
  SayHowItGoes();
  return sent;
}

absl::Status Link::Report(bool open_too) {
  const MonitorHooks& hooks = setup_.hooks;
  const bool is_wanted = hooks.on_window || (hooks.on_alert && !setup_.alerts.empty());
  if (!is_wanted || std::exchange(is_reporting_, true)) return absl::OkStatus();
  const absl::Cleanup done = [this] { is_reporting_ = false; };
  while (true) {
    std::unique_lock database(database_mutex_);
    auto reports = reporter_.Next(*database_, clock(), open_too);
    if (!Noted(reports.status()).ok() || reports->empty()) return reports.status();
    database.unlock();
    for (WindowReport& report : *reports) {
      report.rejected = outbox_.rejected();
      const auto& total = report.window.reports.total;
      if (hooks.on_window && total.rows + total.rejected.total() + total.rejected.estimated > 0)
        hooks.on_window(report);
      if (!hooks.on_alert) continue;
      for (const Alert& alert : report.alerts) hooks.on_alert(alert);
    }
  }
}

Replica Link::Read() {
  if (options_.max_held > 0 && !has_bookmarks()) outbox_.Seal();
  const std::lock_guard lock(database_mutex_);
  if (Send().ok() && Noted(replica_.Refresh(*database_, clock())).ok())
    dropped_in_store_ = static_cast<uint64_t>(replica_.head().dropped);
  return replica_;
}

absl::StatusOr<History> Link::ReadHistory(const HistoryOptions& options) {
  if (options_.max_held > 0 && !has_bookmarks()) outbox_.Seal();
  const std::lock_guard lock(database_mutex_);
  TALLYMARK_RETURN_IF_ERROR(Send());
  absl::StatusOr<History> history =
      store::ReadHistory(*database_, monitor_, options, setup_.hooks.clock());
  Noted(history.status()).IgnoreError();
  return history;
}

StoreStatus Link::status() const {
  StoreStatus status = outbox_.status();
  status.dropped += dropped_in_store_;
  return status;
}

void Link::Say(const std::string& warning) const {
  if (setup_.hooks.on_warning) setup_.hooks.on_warning(warning);
}

void Link::Warn(const Result& result) {
  const std::lock_guard lock(hooks_mutex_);
  for (const std::string& warning : Warnings(result, setup_.hooks.hints)) {
    if (warned_.insert(warning).second) Say(warning);
  }
}

void Link::SayHowItGoes() {
  const StoreStatus now = outbox_.status();
  const uint64_t dropped = outbox_.dropped() - said_dropped_;
  const bool was_down = std::exchange(said_down_, !now.error.ok());
  if (said_down_ && !was_down) {
    Say(Cat(text::Message(now.error),
            options_.max_held == 0 ? ""
                                   : Cat("; until the store works again, this process holds up to ",
                                         options_.max_held, " rows (`max_held`)")));
  }
  if (was_down && !said_down_) Say("the store works again");
  if (dropped == 0) return;
  if (said_down_ && !std::exchange(said_dropping_, true))
    Say("this process holds all the rows that `max_held` allows, and drops any more");
  if (said_down_) return;
  Say(Cat("this process dropped ", text::Counted(dropped, "row"),
          " that the store could not take"));
  said_dropped_ += dropped;
  said_dropping_ = false;
}

}  // namespace tallymark::store
