#include "store/panes.h"

#include <algorithm>

#include "tallymark/internal/parts.h"

namespace tallymark::store {
namespace {

#define TALLYMARK_SELECT_PANES                                                        \
  "SELECT start, finish, state, predictions, labeled, pending, newest, version FROM " \
  "tallymark_panes"

// A pane leaves out the fitted edges, which the monitor's blank state has.
internal::EarlierParts EarlierPartsOf(const Definition& monitor) {
  return AccumulatorView(monitor.blank.like()).state().AsEarlierPart();
}

void SelectPanes(Database& database, const Definition& monitor, Sql sql, Values values,
                 OnPane visit) {
  database.Run(sql, values, [&](const Record& record) {
    internal::EarlierParts earlier = EarlierPartsOf(monitor);
    absl::StatusOr<Tally> state = Tally::ParseAfter(earlier, record.Bytes(2));
    if (!database.Check(text::InContext("a pane cannot be read", state.status()))) return;
    const auto at = [&](int column) { return record.Integer(column).value_or(0); };
    visit({at(0), at(1), *std::move(state), {at(3), at(4), at(5)}, at(6), at(7)});
  });
}

// The earliest start of a pane that reaches past this time.
Micros EarliestStart(const Definition& monitor, Micros time) {
  return time - std::max(kDay, monitor.grid().pane());
}

void PutPane(Database& database, const Definition& monitor, std::string_view source,
             const Pane& pane) {
  internal::EarlierParts earlier = EarlierPartsOf(monitor);
  database.Run(
      "INSERT INTO tallymark_panes VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)"
      " ON CONFLICT (monitor, start, source) DO UPDATE SET finish = $4, newest = $5, version = $6,"
      " predictions = $7, labeled = $8, pending = $9, state = $10",
      {monitor.id, pane.start, source, pane.finish, pane.newest, pane.version,
       pane.counts.predictions, pane.counts.labeled, pane.counts.pending,
       Blob{pane.state.SerializeAfter(earlier)}});
}

// Merges the panes of a source that lie within one period of this length, and finish by `until`.
// A merged pane keeps the latest version of its parts, since it has nothing new for a reader.
bool MergePanes(Database& database, const Definition& monitor, Micros length, Micros until) {
  constexpr size_t kMostAtOnce = 2000;
  const auto periods = *internal::WindowGrid::Create({absl::Microseconds(length)});
  std::map<std::pair<Micros, std::string>, size_t> counts;
  database.Run(
      "SELECT start, finish, source FROM tallymark_panes"
      " WHERE monitor = $1 AND start > $2 AND start < $3",
      {monitor.id, kTimeless, periods.PaneStart(until)}, [&](const Record& record) {
        const Micros period = periods.PaneStart(record.Integer(0).value_or(0));
        if (record.Integer(1) <= period + length) ++counts[{period, std::string(record.Bytes(2))}];
      });
  size_t done = 0;
  for (const auto& [group, count] : counts) {
    if (count < 2) continue;
    if (done >= kMostAtOnce) return false;
    done += count;
    const Values within = {monitor.id, group.second, group.first, group.first + length};
    std::optional<Pane> merged;
    SelectPanes(database, monitor,
                TALLYMARK_SELECT_PANES
                " WHERE monitor = $1 AND source = $2 AND start >= $3 AND start < $4"
                " AND finish <= $4",
                within, [&](Pane pane) {
                  if (merged) database.Check(merged->Merge(pane));
                  if (!merged) merged = std::move(pane);
                });
    database.Run(
        "DELETE FROM tallymark_panes"
        " WHERE monitor = $1 AND source = $2 AND start >= $3 AND start < $4 AND finish <= $4",
        within);
    if (!merged) continue;
    // Otherwise a pane that crosses an end of the period might overlap it.
    if (length % monitor.grid().pane() == 0) {
      merged->start = group.first;
      merged->finish = group.first + length;
    }
    PutPane(database, monitor, group.second, *merged);
  }
  return true;
}

}  // namespace

PaneCounts& PaneCounts::operator+=(const PaneCounts& other) {
  predictions += other.predictions;
  labeled += other.labeled;
  pending += other.pending;
  return *this;
}

std::optional<LabelCoverage> PaneCounts::Coverage(const Definition& monitor, Micros finish,
                                                  absl::Time now) const {
  if (!monitor.wait()) return std::nullopt;
  return LabelCoverage{static_cast<uint64_t>(predictions), static_cast<uint64_t>(labeled),
                       pending > 0 || absl::FromUnixMicros(finish) + *monitor.wait() > now};
}

absl::Status Pane::Merge(const Pane& other) {
  start = std::min(start, other.start);
  finish = std::max(finish, other.finish);
  counts += other.counts;
  newest = std::max(newest, other.newest);
  version = std::max(version, other.version);
  return state.Merge(other.state);
}

void ReadPanes(Database& database, const Definition& monitor, Micros from, Micros to,
               OnPane visit) {
  SelectPanes(database, monitor,
              TALLYMARK_SELECT_PANES
              " WHERE monitor = $1 AND start >= $2 AND start < $3 AND finish > $4 ORDER BY start",
              {monitor.id, EarliestStart(monitor, from), to, from}, visit);
}

void ReadChangedPanes(Database& database, const Definition& monitor, int64_t version,
                      OnPane visit) {
  SelectPanes(database, monitor,
              TALLYMARK_SELECT_PANES
              " WHERE monitor = $1 AND start IN (SELECT start FROM tallymark_panes"
              " WHERE monitor = $1 AND version > 0 AND version > $2) ORDER BY start",
              {monitor.id, version}, visit);
}

std::optional<Period> PanesAcross(Database& database, const Definition& monitor, absl::Time time) {
  const Micros at = absl::ToUnixMicros(time);
  std::optional<Period> across;
  if (!internal::IsValidTime(at)) return across;
  database.Run(
      "SELECT min(start), max(finish) FROM tallymark_panes"
      " WHERE monitor = $1 AND start >= $2 AND start < $3 AND finish > $3",
      {monitor.id, EarliestStart(monitor, at), at}, [&](const Record& record) {
        const std::optional<Micros> start = record.Integer(0), finish = record.Integer(1);
        if (start && finish)
          across = Period{absl::FromUnixMicros(*start), absl::FromUnixMicros(*finish)};
      });
  return across;
}

std::optional<Micros> NextPane(Database& database, const Definition& monitor, Micros from) {
  return database.Integer(
      "SELECT min(start) FROM tallymark_panes WHERE monitor = $1 AND start >= $2",
      {monitor.id, from});
}

Micros NewestRow(Database& database, const Definition& monitor) {
  return database
      .Integer("SELECT max(newest) FROM tallymark_panes WHERE monitor = $1", {monitor.id})
      .value_or(internal::kBeforeAnyTime);
}

absl::StatusOr<Micros> ChangePanes(Database& database, const Definition& monitor, Head& head,
                                   const PaneChanges& changes, std::string_view source) {
  const Tally blank = monitor.blank.WithoutWindows();
  const Micros length = monitor.grid().pane();
  const Micros newest = changes.added.watermark() ? absl::ToUnixMicros(*changes.added.watermark())
                                                  : internal::kBeforeAnyTime;
  head.newest = std::max(head.newest, newest);

  std::map<Micros, Pane> added;
  std::map<Micros, Tally> replaced;
  const auto pane_at = [&](Micros start) -> Pane& {
    return added
        .try_emplace(start,
                     Pane{start, start + length, blank, {}, internal::kBeforeAnyTime, head.version})
        .first->second;
  };
  changes.added.ForEachPane([&](Period period, const Tally& rows) {
    Pane& pane = pane_at(absl::ToUnixMicros(period.start));
    pane.state = rows;
    pane.newest = std::min(newest, pane.finish - 1);
  });
  if (Tally rows = changes.added.Paneless(); internal::RowsSeen(rows) > 0)
    pane_at(kTimeless).state = std::move(rows);
  for (const auto& [start, counts] : changes.counts) pane_at(start).counts = counts;
  changes.replaced.ForEachPane([&](Period period, const Tally& rows) {
    replaced.emplace(absl::ToUnixMicros(period.start), rows);
  });

  for (const auto& entry : added) {
    const Pane& change = entry.second;
    // The pane that has this time may be an hour or a day by now.
    Pane pane = {change.start, change.finish, blank};
    SelectPanes(database, monitor,
                TALLYMARK_SELECT_PANES
                " WHERE monitor = $1 AND source = $2 AND finish > $4 AND start ="
                " (SELECT max(start) FROM tallymark_panes"
                " WHERE monitor = $1 AND source = $2 AND start > $3 AND start <= $4)",
                {monitor.id, source, EarliestStart(monitor, change.start), change.start},
                [&](Pane stored) { pane = std::move(stored); });
    const auto old = replaced.find(change.start);
    // A pane that has been dropped has no rows to correct, and its counts went with it.
    if (pane.counts.predictions + change.counts.predictions == 0 &&
        changes.counts.contains(change.start))
      continue;
    if (old == replaced.end()) {
      database.Check(pane.Merge(change));
    } else {
      TALLYMARK_RETURN_IF_ERROR(pane.state.Replace(old->second, change.state));
      database.Check(pane.Merge(
          {change.start, change.finish, blank, change.counts, change.newest, change.version}));
    }
    PutPane(database, monitor, source, pane);
  }
  const auto earliest = added.upper_bound(kTimeless);
  return earliest != added.end() ? earliest->first : internal::kEndOfTime;
}

void EraseSource(Database& database, const Definition& monitor, Head& head,
                 std::string_view source) {
  const Values of_source = {monitor.id, source};
  if (!database.Integer("SELECT 1 FROM tallymark_panes WHERE monitor = $1 AND source = $2 LIMIT 1",
                        of_source))
    return;
  database.Run("DELETE FROM tallymark_panes WHERE monitor = $1 AND source = $2", of_source);
  head.rewritten = head.version;
  head.newest = NewestRow(database, monitor);
}

bool TidyPanes(Database& database, const Definition& monitor, const Head& head, Micros open_from) {
  // A pane whose predictions still wait stays, however old its rows are.
  if (head.drop_after != Head::kNever) {
    database.Run(
        "DELETE FROM tallymark_panes"
        " WHERE monitor = $1 AND start > $2 AND start < $3 AND finish <= $3 AND pending = 0",
        {monitor.id, kTimeless, open_from - head.drop_after});
  }
  return MergePanes(database, monitor, kDay, open_from - head.daily_after) &&
         MergePanes(database, monitor, kHour, open_from - head.hourly_after);
}

#undef TALLYMARK_SELECT_PANES

}  // namespace tallymark::store
