#ifndef TALLYMARK_STORE_LEDGER_H_
#define TALLYMARK_STORE_LEDGER_H_

// The transactions that write rows. Each takes the monitor's lock, so writers take turns.

#include <string>
#include <vector>

#include "store/join.h"

namespace tallymark::store {

// What a writer sends at once. It never changes once it has a number, and the store records each
// writer's last number with its rows, so one that is sent again counts once.
struct Delta {
  Tally rows;
  std::vector<Half> halves = {};
  uint64_t size = 0;  // its rows and halves
  uint64_t dropped = 0;
  std::string bookmark = {};
  int64_t number = 0;

  // A time in the earliest pane of its rows and predictions.
  std::optional<absl::Time> Earliest() const;
};

// The corrections of labels that a delta could not make, and the reason for the last.
struct Refusals {
  uint64_t count = 0;
  absl::Status reason = {};
};

// A name that no other writer has.
std::string NewWriterName();

class Ledger {
 public:
  Ledger(Database& database, const Definition& monitor, absl::Duration lateness)
      : database_(database), monitor_(monitor), lateness_(absl::ToInt64Microseconds(lateness)) {}

  absl::StatusOr<Refusals> Send(const std::string& writer, const Delta& delta, absl::Time now);
  // Adds a batch job's rows, in place of the source's earlier ones if it has a source.
  absl::Status AddPart(const Tally& rows, const std::optional<std::string>& source, absl::Time now);
  // The writer's last delta, with only its number and its bookmark.
  absl::StatusOr<Delta> LastDelta(const std::string& writer);

  // Does one transaction's worth of ending waits and merging old panes, if any is due. Returns
  // whether it did, and so whether there may be more.
  absl::StatusOr<bool> Maintain(absl::Time now);

 private:
  // The start of the oldest pane that a window or a label may still need.
  Micros OpenFrom(const Head& head, Micros now) const;
  absl::Status Apply(Head& head, const PaneChanges& changes, std::string_view source, Micros now);
  absl::Status Write(const std::string& writer, const Delta& delta, Micros at, bool one_by_one,
                     Refusals& refused);

  Database& database_;
  const Definition& monitor_;
  const Micros lateness_;
  bool is_untidy_ = false;
};

}  // namespace tallymark::store

#endif  // TALLYMARK_STORE_LEDGER_H_
