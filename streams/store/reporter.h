#ifndef TALLYMARK_STORE_REPORTER_H_
#define TALLYMARK_STORE_REPORTER_H_

#include <optional>
#include <string>
#include <vector>

#include "monitor_backend.h"
#include "store/ledger.h"

namespace tallymark::store {

// Finds the windows of a store that have closed, and checks the alert rules on them.
// Thread-compatible.
class Reporter {
 public:
  // With `takes_turns`, the store has how far the rules have been checked, and whichever process
  // first moves that on gets the windows.
  Reporter(const Definition& monitor, const Monitor::Backend::Setup& setup, bool takes_turns);

  // Unless the store says otherwise, the first window to report is the first that is open at this
  // time, or has the earliest row of this process's first delta.
  void StartAt(Micros clock);
  void NoteSent(const Delta& delta);

  // Some of the windows that have closed since the last call, or none once there are no more. The
  // clock is the later of `clock` and the store's newest row; from the moment that a row is of the
  // present, it is the present. With `open_too`, windows that have rows need not have closed.
  absl::StatusOr<std::vector<WindowReport>> Next(Database& database, absl::Time clock,
                                                 bool open_too);

 private:
  // The end of the next window to report, and what the rules remember.
  struct Progress {
    std::optional<Micros> next_end;
    std::string tracker = {};
  };

  Progress ReadProgress(Database& database) const;
  bool WriteProgress(Database& database, const Progress& before, const Progress& after) const;
  // The least end of a window that has not closed.
  Micros FirstOpenEnd(const Head& head, absl::Time clock, absl::Time now);
  std::vector<WindowReport> Walk(Database& database, Progress& progress, Micros closed_until,
                                 bool open_too) const;

  const Definition& monitor_;
  const Monitor::Backend::Setup& setup_;
  const internal::WindowGrid grid_;
  const bool takes_turns_;
  const std::string rules_;  // the key under which processes take turns
  Progress progress_;
  Progress ahead_;  // through windows that were reported while the clock had them open
  bool has_sent_ = false;
  bool is_live_ = false;
};

}  // namespace tallymark::store

#endif  // TALLYMARK_STORE_REPORTER_H_
