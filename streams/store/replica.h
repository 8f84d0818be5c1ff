#ifndef TALLYMARK_STORE_REPLICA_H_
#define TALLYMARK_STORE_REPLICA_H_

#include <map>

#include "store/panes.h"

namespace tallymark::store {

// A reader's copy of a monitor: the panes that a window may still show, and one state for all older
// rows. A copy of it is cheap. Thread-compatible.
class Replica {
 public:
  // A window closes this long after its end.
  Replica(const Definition& monitor, absl::Duration closes_after);

  // Fetches the panes that have changed. It must fetch all again if one of the older ones has, or
  // if a source has been replaced. A failure changes nothing.
  absl::Status Refresh(Database& database, absl::Time clock);
  void AdvanceTo(absl::Time clock);

  Tally rows() const;
  const Head& head() const { return head_; }
  std::optional<LabelCoverage> Coverage(Period window, absl::Time now) const;

 private:
  // Returns false, unless this is the first load, at a pane that it cannot replace.
  bool Load(Database& database, bool is_first);

  const Definition* monitor_;
  absl::Duration closes_after_;
  Tally rows_;
  std::optional<Tally> timeless_;
  std::map<Micros, PaneCounts> counts_;
  Head head_ = {.version = -1};
};

// These read from the store itself. The first is for the work of a transaction, and has no result
// if an edge of the window cuts through panes that have been merged.
std::optional<PeriodRows> ReadWindow(Database& database, const Definition& monitor, Period window,
                                     absl::Time now);
absl::StatusOr<History> ReadHistory(Database& database, const Definition& monitor,
                                    const HistoryOptions& options, absl::Time now);

}  // namespace tallymark::store

#endif  // TALLYMARK_STORE_REPLICA_H_
