#include "store/reporter.h"

#include <algorithm>

#include "store/replica.h"

namespace tallymark::store {
namespace {

internal::WindowGrid GridOf(const Tally& blank) {
  const TallyOptions layout = blank.options();
  return *internal::WindowGrid::Create({*layout.window, layout.step, *layout.lateness});
}

// The rules themselves may be too long for a key.
std::string KeyOfRules(const MonitorOptions& options) {
  std::vector<std::string> rules = options.alerts;
  std::ranges::sort(rules);
  const std::string all = text::Cat(options.min_rows.value_or(1), ";", text::Join(rules, ";"));
  return text::Cat(internal::Checksum(all), ";", all.substr(0, 1000));
}

Section SectionOfWindow(const PeriodRows& window) {
  return {window.state.Compute()->whole.reports, window.period, window.labels};
}

}  // namespace

Reporter::Reporter(const Definition& monitor, const Monitor::Backend::Setup& setup,
                   bool takes_turns)
    : monitor_(monitor),
      setup_(setup),
      grid_(GridOf(setup.blank)),
      takes_turns_(takes_turns),
      rules_(KeyOfRules(setup.options)) {}

void Reporter::StartAt(Micros clock) {
  if (internal::IsValidTime(clock)) progress_.next_end = grid_.FirstOpenEnd(clock);
}

void Reporter::NoteSent(const Delta& delta) {
  const std::optional<absl::Time> earliest = has_sent_ ? std::nullopt : delta.Earliest();
  if (!earliest) return;
  has_sent_ = true;
  const Micros end = grid_.FirstEnd(absl::ToUnixMicros(*earliest));
  progress_.next_end = std::min(end, progress_.next_end.value_or(end));
}

Micros Reporter::FirstOpenEnd(const Head& head, absl::Time clock, absl::Time now) {
  // Other writers send about once a second, so a window's last rows come after its end.
  constexpr absl::Duration kInTransit = absl::Seconds(2);
  const absl::Time newest = absl::FromUnixMicros(head.newest);
  is_live_ |= newest >= now - setup_.max_ahead;
  const absl::Time latest = is_live_ ? now : std::max(clock, newest);
  return grid_.FirstOpenEnd(absl::ToUnixMicros(std::min(latest, now - kInTransit)));
}

Reporter::Progress Reporter::ReadProgress(Database& database) const {
  Progress stored;
  database.Run("SELECT next_end, tracker FROM tallymark_alerts WHERE monitor = $1 AND rules = $2",
               {monitor_.id, Blob{rules_}}, [&](const Record& record) {
                 stored = {record.Integer(0), std::string(record.Bytes(1))};
               });
  return stored;
}

bool Reporter::WriteProgress(Database& database, const Progress& before,
                             const Progress& after) const {
  LockHead(database, monitor_.id);
  if (ReadProgress(database).next_end != before.next_end) return false;
  database.Run(
      "INSERT INTO tallymark_alerts VALUES ($1, $2, $3, $4)"
      " ON CONFLICT (monitor, rules) DO UPDATE SET next_end = $3, tracker = $4",
      {monitor_.id, Blob{rules_}, *after.next_end, Blob{after.tracker}});
  return true;
}

std::vector<WindowReport> Reporter::Walk(Database& database, Progress& progress,
                                         Micros closed_until, bool open_too) const {
  constexpr size_t kMostAtOnce = 64;
  const absl::Time now = setup_.hooks.clock();
  AlertTracker tracker(setup_.alerts, [&](Period period) -> std::optional<Section> {
    const std::optional<PeriodRows> window = ReadWindow(database, monitor_, period, now);
    return window ? std::optional(SectionOfWindow(*window)) : std::nullopt;
  });
  if (!progress.tracker.empty()) database.Check(tracker.Restore(progress.tracker));
  const auto gap = static_cast<Micros>(tracker.EmptyWindowsWanted()) * grid_.step();

  std::vector<WindowReport> reports;
  Micros& end = *progress.next_end;
  while (database.ok() && reports.size() < kMostAtOnce && (end < closed_until || open_too)) {
    // It leaps over a gap, but for the first windows of it, on which a rule may fire.
    const Micros reach = grid_.window() + (end < closed_until ? gap : 0);
    const std::optional<Micros> pane = NextPane(database, monitor_, end - reach);
    if (!pane || *pane >= end) {
      const Micros next = pane ? grid_.FirstEnd(*pane) : closed_until;
      end = std::max(end, open_too ? next : std::min(next, closed_until));
      if (!pane) break;
      continue;
    }
    const Period period = {absl::FromUnixMicros(end - grid_.window()), absl::FromUnixMicros(end)};
    end += grid_.step();
    if (const std::optional<PeriodRows> window = ReadWindow(database, monitor_, period, now)) {
      WindowReport& report = reports.emplace_back(WindowReport{SectionOfWindow(*window), {}});
      report.alerts = tracker.Check(report.window);
    }
  }
  progress.tracker = tracker.Serialize();
  return reports;
}

absl::StatusOr<std::vector<WindowReport>> Reporter::Next(Database& database, absl::Time clock,
                                                         bool open_too) {
  if (open_too && takes_turns_) {
    auto closed = Next(database, clock, /*open_too=*/false);
    if (!closed.ok() || !closed->empty()) return closed;
  }
  Progress stored, after;
  std::vector<WindowReport> reports;
  TALLYMARK_RETURN_IF_ERROR(database.Transact(Access::kRead, [&] {
    const Head head = ReadHead(database, monitor_.id);
    const Micros closed_until = FirstOpenEnd(head, clock, setup_.hooks.clock());
    if (takes_turns_) stored = ReadProgress(database);
    after = stored.next_end ? stored : progress_;
    if (open_too && ahead_.next_end > after.next_end) after = ahead_;
    // The store was empty when this process started, and another has written to it since.
    if (!after.next_end && internal::IsValidTime(head.newest))
      after.next_end =
          grid_.FirstEnd(NextPane(database, monitor_, internal::kFirstTime).value_or(head.newest));
    if (!after.next_end || (after.next_end >= closed_until && !open_too)) return;
    reports = Walk(database, after, closed_until, open_too);
    for (WindowReport& report : reports) {
      if (monitor_.wait()) report.join = head.join;
    }
  }));
  // Other processes go on, and must still test these windows when they do close.
  if (open_too && takes_turns_ &&
      after.next_end > grid_.FirstOpenEnd(absl::ToUnixMicros(setup_.hooks.clock()))) {
    ahead_ = std::move(after);
    return reports;
  }
  if (takes_turns_ && !reports.empty()) {
    bool is_first = false;
    TALLYMARK_RETURN_IF_ERROR(database.Transact(
        Access::kWrite, [&] { is_first = WriteProgress(database, stored, after); }));
    if (!is_first) reports.clear();
  }
  progress_ = std::move(after);
  return reports;
}

}  // namespace tallymark::store
