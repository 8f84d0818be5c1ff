#include "store/replica.h"

#include "monitor_backend.h"

namespace tallymark::store {
namespace {

// Its panes stay a step longer than they must, for the window that closed last.
Tally BlankReplica(const Definition& monitor, absl::Duration closes_after) {
  TallyOptions layout = monitor.blank.options();
  layout.lateness = closes_after + *layout.step;
  return *Tally::Create(monitor.blank.like(), layout);
}

}  // namespace

Replica::Replica(const Definition& monitor, absl::Duration closes_after)
    : monitor_(&monitor), closes_after_(closes_after), rows_(BlankReplica(monitor, closes_after)) {}

void Replica::AdvanceTo(absl::Time clock) { Monitor::Backend::AdvanceQuietly(rows_, clock); }

Tally Replica::rows() const {
  Tally all = rows_;
  if (timeless_) all.SetPane(absl::InfinitePast(), *timeless_).IgnoreError();
  return all;
}

absl::Status Replica::Refresh(Database& database, absl::Time clock) {
  std::optional<Replica> next;
  TALLYMARK_RETURN_IF_ERROR(database.Transact(Access::kRead, [&] {
    const Head head = ReadHead(database, monitor_->id);
    if (head.version == head_.version) return;
    // A version that has gone back is that of a database restored from a backup.
    const bool goes_on =
        head_.version >= 0 && head.rewritten <= head_.version && head.version > head_.version;
    if (!goes_on || !next.emplace(*this).Load(database, /*is_first=*/false)) {
      next.emplace(*monitor_, closes_after_);
      next->AdvanceTo(std::max(clock, absl::FromUnixMicros(head.newest)));
      next->Load(database, /*is_first=*/true);
    }
    next->head_ = head;
  }));
  if (next) *this = *std::move(next);
  AdvanceTo(std::max(clock, absl::FromUnixMicros(head_.newest)));
  return absl::OkStatus();
}

bool Replica::Load(Database& database, bool is_first) {
  const TallyOptions layout = rows_.options();
  const auto grid = *internal::WindowGrid::Create({*layout.window, layout.step, *layout.lateness});
  const Micros clock =
      rows_.watermark() ? absl::ToUnixMicros(*rows_.watermark()) : internal::kBeforeAnyTime;
  std::erase_if(counts_, [&](const auto& pane) { return grid.Expiry(pane.first) <= clock; });

  bool fits = true;
  std::optional<Pane> gathered;  // from all the sources that have its start
  const auto keep = [&] {
    if (!gathered) return;
    const bool is_open =
        grid.Expiry(gathered->start) > clock && gathered->finish - gathered->start == grid.pane();
    if (is_open) counts_[gathered->start] = gathered->counts;
    // It is kept apart, since a rejected row must not make every reader fetch all again.
    if (gathered->start == kTimeless) {
      database.Check(gathered->state.Merge(monitor_->blank.WithoutWindows()));
      timeless_ = std::move(gathered->state);
      return;
    }
    fits &= is_open || is_first;
    const absl::Time start = is_open ? absl::FromUnixMicros(gathered->start) : absl::InfinitePast();
    if (fits) database.Check(rows_.SetPane(start, gathered->state));
  };
  ReadChangedPanes(database, *monitor_, head_.version, [&](Pane pane) {
    if (gathered && gathered->start == pane.start) {
      database.Check(gathered->Merge(pane));
    } else {
      keep();
      gathered = std::move(pane);
    }
  });
  keep();
  return fits;
}

std::optional<LabelCoverage> Replica::Coverage(Period window, absl::Time now) const {
  const Micros end = absl::ToUnixMicros(window.end);
  PaneCounts sum;
  for (auto pane = counts_.lower_bound(absl::ToUnixMicros(window.start));
       pane != counts_.end() && pane->first < end; ++pane)
    sum += pane->second;
  return sum.Coverage(*monitor_, end, now);
}

std::optional<PeriodRows> ReadWindow(Database& database, const Definition& monitor, Period window,
                                     absl::Time now) {
  const Micros start = absl::ToUnixMicros(window.start), end = absl::ToUnixMicros(window.end);
  Pane all = {start, end, monitor.blank.WithoutWindows()};
  ReadPanes(database, monitor, start, end,
            [&](const Pane& pane) { database.Check(all.Merge(pane)); });
  if (all.start < start || all.finish > end) return std::nullopt;
  return PeriodRows{window, std::move(all.state), all.counts.Coverage(monitor, end, now)};
}

absl::StatusOr<History> ReadHistory(Database& database, const Definition& monitor,
                                    const HistoryOptions& options, absl::Time now) {
  TALLYMARK_ASSIGN_OR_RETURN(builder,
                             HistoryBuilder::Create(monitor.blank.WithoutWindows(), options));
  const auto widen_at = [&](absl::Time end) {
    const std::optional<Period> panes = PanesAcross(database, monitor, end);
    return panes && builder.WidenFor(*panes);
  };
  TALLYMARK_RETURN_IF_ERROR(database.Transact(Access::kRead, [&] {
    // The panes of two sources may overlap, so an end that has moved may cut through another.
    while (widen_at(builder.span().start) || widen_at(builder.span().end)) continue;
    const Micros from = std::max(absl::ToUnixMicros(builder.span().start), kTimeless);
    const Micros to = absl::ToUnixMicros(builder.span().end);
    const Micros newest = NewestRow(database, monitor);
    ReadPanes(database, monitor, from, to, [&](Pane pane) {
      if (pane.start == kTimeless) {
        database.Check(builder.AddTimeless(pane.state));
        return;
      }
      // Only the last pane is sure of its own newest time, whatever deltas its rows came in.
      std::optional<absl::Time> last;
      if (internal::IsValidTime(pane.newest))
        last = absl::FromUnixMicros(std::min(newest, pane.finish - 1));
      const Period period = {absl::FromUnixMicros(pane.start), absl::FromUnixMicros(pane.finish)};
      database.Check(builder.Add(
          {period, std::move(pane.state), pane.counts.Coverage(monitor, pane.finish, now)}, last));
    });
  }));
  return std::move(builder).Finish();
}

}  // namespace tallymark::store
