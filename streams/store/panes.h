#ifndef TALLYMARK_STORE_PANES_H_
#define TALLYMARK_STORE_PANES_H_

// The table of panes. The panes of one source never overlap, and a monitor's own have the source
// "".

#include <limits>
#include <map>

#include "store/catalog.h"

namespace tallymark::store {

// The start of the pane that has the rejected rows without a time.
inline constexpr Micros kTimeless = std::numeric_limits<Micros>::min() / 2;

// What became of a pane's predictions, or a change in that.
struct PaneCounts {
  int64_t predictions = 0, labeled = 0, pending = 0;

  PaneCounts& operator+=(const PaneCounts& other);
  // For predictions that were made before `finish`. There is none without a label join.
  std::optional<LabelCoverage> Coverage(const Definition& monitor, Micros finish,
                                        absl::Time now) const;
};

struct Pane {
  Micros start, finish;
  Tally state;  // without windows
  PaneCounts counts = {};
  Micros newest = internal::kBeforeAnyTime;  // none of its rows is later
  int64_t version = 0;

  absl::Status Merge(const Pane& other);
};

// What a transaction does to a monitor's panes.
struct PaneChanges {
  explicit PaneChanges(const Definition& monitor) : added(monitor.blank), replaced(monitor.blank) {}

  Tally added;
  Tally replaced;  // rows that the panes have with another label, and that are among `added` again
  std::map<Micros, PaneCounts> counts;  // by the start of a pane
};

using OnPane = absl::FunctionRef<void(Pane)>;

// These are for the work of a transaction. The first two give the panes in order.
void ReadPanes(Database& database, const Definition& monitor, Micros from, Micros to, OnPane visit);
// The panes, of any source, that start where one has changed since that version.
void ReadChangedPanes(Database& database, const Definition& monitor, int64_t version, OnPane visit);
// The times that the panes cover which start before this time and finish after it, if any do.
std::optional<Period> PanesAcross(Database& database, const Definition& monitor, absl::Time time);
// The least start from this time on.
std::optional<Micros> NextPane(Database& database, const Definition& monitor, Micros from);
// The time of the newest row.
Micros NewestRow(Database& database, const Definition& monitor);

// These need the monitor's head to be locked.
// The first returns the start of the earliest pane that it changed. It stops at a pane that cannot
// take its corrections, and fails as Tally::Replace does, but leaves the transaction sound.
absl::StatusOr<Micros> ChangePanes(Database& database, const Definition& monitor, Head& head,
                                   const PaneChanges& changes, std::string_view source = "");
void EraseSource(Database& database, const Definition& monitor, Head& head,
                 std::string_view source);
// Merges and deletes the panes that are old enough, where those that finish after `open_from` have
// no age yet. It does a bounded amount of work, and returns whether it did all.
bool TidyPanes(Database& database, const Definition& monitor, const Head& head, Micros open_from);

}  // namespace tallymark::store

#endif  // TALLYMARK_STORE_PANES_H_
