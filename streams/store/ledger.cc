#include "store/ledger.h"

#include <random>

namespace tallymark::store {
namespace {

// No process holds a delta this long, so a writer without a bookmark can then be forgotten.
constexpr Micros kWriterMemory = 30 * kDay;
// A label that came at the very end of its wait may take this long to reach the store.
constexpr Micros kLabelInTransit = 1'000'000;

}  // namespace

std::optional<absl::Time> Delta::Earliest() const {
  absl::Time earliest = absl::InfiniteFuture();
  rows.ForEachPane([&](Period pane, const Tally&) { earliest = std::min(earliest, pane.start); });
  for (const Half& half : halves) {
    if (half.kind == Half::kPrediction)
      earliest = std::min(earliest, absl::FromUnixMicros(half.time));
  }
  return earliest != absl::InfiniteFuture() ? std::optional(earliest) : std::nullopt;
}

std::string NewWriterName() {
  std::random_device random;
  return text::Cat(random(), "-", random(), "-", random(), "-", random());
}

// It moves an hour at a time, and so do the panes that are old enough to tidy.
Micros Ledger::OpenFrom(const Head& head, Micros now) const {
  const internal::WindowGrid grid = monitor_.grid();
  const Micros wait = absl::ToInt64Microseconds(monitor_.wait().value_or(absl::ZeroDuration()));
  const Micros from = std::min(head.newest, now) - grid.window() - 2 * grid.step() - wait;
  return from - (from % kHour + kHour) % kHour;
}

absl::Status Ledger::Apply(Head& head, const PaneChanges& changes, std::string_view source,
                           Micros now) {
  TALLYMARK_ASSIGN_OR_RETURN(earliest, ChangePanes(database_, monitor_, head, changes, source));
  // A row from the future must not make the present look old.
  head.newest = std::min(head.newest, now);
  const Micros open_from = OpenFrom(head, now);
  if (earliest < open_from - head.YoungestAge()) head.tidied = Head::kUntidy;
  is_untidy_ = head.tidied < open_from;
  WriteHead(database_, monitor_.id, head);
  return absl::OkStatus();
}

// A correction that cannot be made must not hold back the delta's other rows, or all later ones.
absl::StatusOr<Refusals> Ledger::Send(const std::string& writer, const Delta& delta,
                                      absl::Time now) {
  const Micros at = absl::ToUnixMicros(now);
  Refusals refused;
  const absl::Status at_once = Write(writer, delta, at, /*one_by_one=*/false, refused);
  if (refused.count == 0) return at_once.ok() ? absl::StatusOr<Refusals>(refused) : at_once;
  refused = {};
  TALLYMARK_RETURN_IF_ERROR(Write(writer, delta, at, /*one_by_one=*/true, refused));
  return refused;
}

absl::Status Ledger::Write(const std::string& writer, const Delta& delta, Micros at,
                           bool one_by_one, Refusals& refused) {
  return database_.Transact(Access::kWrite, [&] {
    Head head = LockHead(database_, monitor_.id);
    if (database_.Integer("SELECT delta FROM tallymark_writers WHERE monitor = $1 AND writer = $2",
                          {monitor_.id, writer}) >= delta.number)
      return;
    database_.Run(
        "INSERT INTO tallymark_writers VALUES ($1, $2, $3, $4, $5)"
        " ON CONFLICT (monitor, writer) DO UPDATE SET delta = $3, seen = $4, bookmark = $5",
        {monitor_.id, writer, delta.number, at, Blob{delta.bookmark}});
    PaneChanges changes(monitor_);
    changes.added = delta.rows;
    const auto apply = [&] {
      const absl::Status status =
          Apply(head, std::exchange(changes, PaneChanges(monitor_)), "", at);
      if (!status.ok() && database_.ok()) refused = {refused.count + 1, status};
      return status.ok();
    };
    JoinScope scope = {database_, monitor_, head, changes, at, lateness_};
    if (one_by_one) scope.apply_now = apply;
    JoinHalves(scope, delta.halves);
    head.dropped += static_cast<int64_t>(delta.dropped);
    if (!apply()) database_.Check(refused.reason);
  });
}

absl::Status Ledger::AddPart(const Tally& rows, const std::optional<std::string>& source,
                             absl::Time now) {
  return database_.Transact(Access::kWrite, [&] {
    Head head = LockHead(database_, monitor_.id);
    if (source) EraseSource(database_, monitor_, head, *source);
    PaneChanges changes(monitor_);
    changes.added = rows;
    database_.Check(Apply(head, changes, source.value_or(""), absl::ToUnixMicros(now)));
  });
}

absl::StatusOr<Delta> Ledger::LastDelta(const std::string& writer) {
  Delta last = {monitor_.blank};
  TALLYMARK_RETURN_IF_ERROR(database_.Transact(Access::kWrite, [&] {
    // The server may still be committing the last delta of a run that was killed.
    LockHead(database_, monitor_.id);
    database_.Run(
        "SELECT delta, bookmark FROM tallymark_writers WHERE monitor = $1 AND writer = $2",
        {monitor_.id, writer}, [&](const Record& record) {
          last.number = record.Integer(0).value_or(0);
          last.bookmark = record.Bytes(1);
        });
  }));
  return last;
}

absl::StatusOr<bool> Ledger::Maintain(absl::Time now) {
  const Micros at = absl::ToUnixMicros(now);
  const Micros due_by = at - kLabelInTransit;
  bool expires = false;
  if (monitor_.wait()) {
    TALLYMARK_RETURN_IF_ERROR(database_.Transact(
        Access::kRead, [&] { expires = AnyHalfIsDue(database_, monitor_, due_by); }));
  }
  if (!expires && !is_untidy_) return false;
  TALLYMARK_RETURN_IF_ERROR(database_.Transact(Access::kWrite, [&] {
    Head head = LockHead(database_, monitor_.id);
    PaneChanges changes(monitor_);
    if (expires) {
      ExpireHalves({database_, monitor_, head, changes, due_by, lateness_});
    } else if (const Micros open_from = OpenFrom(head, at); head.tidied < open_from) {
      if (TidyPanes(database_, monitor_, head, open_from)) head.tidied = open_from;
      database_.Run(
          "DELETE FROM tallymark_writers WHERE monitor = $1 AND seen < $2 AND length(bookmark) = 0",
          {monitor_.id, at - kWriterMemory});
    }
    database_.Check(Apply(head, changes, "", at));
  }));
  return true;
}

}  // namespace tallymark::store
