#ifndef TALLYMARK_SRC_MONITOR_CORE_H_
#define TALLYMARK_SRC_MONITOR_CORE_H_

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "checkpoint_file.h"
#include "file_claim.h"
#include "fork_guard.h"
#include "monitor_backend.h"
#include "monitor_notes.h"
#include "partition.h"
#include "tally_held.h"

namespace tallymark {

// A monitor in memory. It stays in one place, since the label join refers to it. monitor_core.cc
// has the path of a row, monitor_closing.cc the windows that close and the hooks,
// monitor_reading.cc the readers, monitor_setup.cc the options, and monitor_checkpoint.cc
// checkpoints and forks.
class Monitor::Core final : public Monitor::Backend {
 public:
  using Lock = std::unique_lock<std::mutex>;

  // The rows of a monitor.
  struct Rows {
    Tally tally;              // the time windows, or the last rows
    internal::AnyState all;   // with `last`, every row there has been
    uint64_t unreported = 0;  // with `last`, the rows since the last report
    std::optional<Window<internal::AnyState>> closed = std::nullopt;  // the window that closed last
    internal::PaneLabels labels = {};
    std::optional<absl::Time> newest = std::nullopt;      // of a row or prediction that was taken
    std::optional<absl::Time> first_time = std::nullopt;  // no gap comes before it
    uint64_t empty_windows = 0;  // in a row, as far as the alerts have seen them

    Tally::Held& held() const { return *tally.held_; }
  };

  // What a reader takes under the lock. With `last`, its tally is the state of those rows.
  struct Reading {
    Rows rows;
    std::optional<JoinCounts> join;
  };

  explicit Core(Setup made);

  AddResult Add(const AnyRow& row, const Place& place) override;
  absl::StatusOr<size_t> AddBatch(const Events& events) override;
  AddResult Reject(Rejection reason, const Place& place) override;
  AddResult AddPrediction(std::string_view id, const AnyRow& prediction,
                          const Place& place) override;
  AddResult AddLabel(std::string_view id, TruthView truth, std::optional<absl::Time> time,
                     LabelMode mode) override;
  void AdvanceTo(absl::Time time) override;
  void Finish() override;
  void CheckForWarnings() override;
  absl::Status Flush() override { return absl::OkStatus(); }
  std::optional<StoreStatus> store_status() const override { return std::nullopt; }
  Tally Current() const override;
  std::optional<PeriodRows> CurrentWindow() const override;
  Tally Total() const override;
  Tally Snapshot() const override { return Read().rows.tally; }
  absl::StatusOr<History> ReadHistory(const HistoryOptions& asked) const override;
  std::optional<absl::Time> watermark() const override;
  std::optional<JoinCounts> join_counts() const override;
  std::vector<std::string> JoinIds() const override;
  absl::StatusOr<View> Look(std::span<const absl::Duration> spans,
                            absl::Duration delay) const override;
  absl::Status SaveCheckpoint(const Bookmark& place, bool in_background) override;
  bool CheckpointIsDue() const override { return checkpoint && checkpoint->IsDue(); }
  void AwaitCheckpoint(absl::Duration patience) override;

  // These take the lock themselves, or need none.
  Reading Read() const;
  // Unless one half of a row has a fault, has `add` give it to the join with its time.
  AddResult AddHalf(std::optional<Rejection> fault, const Place& place,
                    absl::FunctionRef<void(absl::Time)> add);
  LabelJoin::AnySink JoinSink();
  absl::Status OpenCheckpoint();

  // These need the lock. Those that are given it release it while they run the hooks.

  // The time of a row, once the watermark has reached it. There is none if it is too far ahead,
  // and then the row has been counted.
  std::optional<absl::Time> Admit(const std::optional<absl::Time>& time, Lock& lock);
  AddResult Add(const AnyRow& row, const Place& place, Lock& lock);
  AddResult Reject(Rejection reason, const Place& place, Lock& lock);
  void AdvanceTo(absl::Time time, Lock& lock);
  void ReportLast(Lock& lock);
  void Deliver(Lock& lock);
  // Returns once each window that has closed has been through the hooks, unless a hook calls it.
  void AwaitHooks(Lock& lock);
  bool HooksRunElsewhere() const;
  // Whether a watermark at this time would close a window.
  bool Closes(const std::optional<absl::Time>& time) const;
  std::optional<JoinCounts> JoinCountsNow() const;
  // That of a window of these rows, if there is a label join.
  std::optional<LabelCoverage> CoverageOf(const Rows& of, Period period) const;

  internal::AnyWindows* windows() const { return rows.held().windows(); }
  // A tally of these rows, which have the monitor's slices and options.
  Tally TallyOf(internal::AnyState state) const { return blank.held_->With(std::move(state)); }

  // These never change once the monitor is made.
  const Tally& blank = setup.blank;
  const MonitorOptions& options = setup.options;
  const MonitorHooks& hooks = setup.hooks;
  const std::optional<internal::WindowGrid> grid;  // of time windows
  std::unique_ptr<internal::FileClaim> claim;
  // It has a lock of its own. The child of a fork has none.
  std::unique_ptr<internal::CheckpointFile> checkpoint;

  mutable std::mutex mutex;  // for the rest
  Rows rows;
  std::optional<LabelJoin> join;
  bool warnings_due = false;
  // The rows of each open window, rejected or not, by its end, when Finish reported it.
  std::map<absl::Time, uint64_t> finished;

 private:
  // Finish reports windows that may yet grow, so it checks them with a copy of the alerts' tracker.
  using Trial = std::shared_ptr<std::optional<AlertTracker>>;

  // A window that has closed and waits for the hooks.
  struct Closed {
    internal::AnyState state;
    std::optional<Period> period;
    Rejections rejected;
    std::optional<JoinCounts> join;
    std::optional<LabelCoverage> labels;
    Trial trial;
    bool was_shown;  // by Finish, so that only the tracker needs it
  };

  // Adds a row at a time that has been admitted, or counts why not.
  template <class Key>
  AddResult Put(absl::Time time, const Key& key, const AnyRow& row, std::optional<Rejection> fault);
  void RejectAt(Rejection reason, const Place& place);
  // Whether the open windows are within the limit on their slices.
  bool HasRoom();
  bool IsLate(absl::Time time) const;
  void NoteLate(absl::Time time);
  // Notes the times of a batch's rows, which have been added.
  void NoteTimes(internal::Partition& partition, std::span<const int64_t> times, size_t first,
                 size_t end, bool took_all);
  // Keeps a warning for the next delivery.
  void Notify(std::optional<std::string> warning);
  void DeliverNotices(Lock& lock) {
    if (!notices_.empty()) Deliver(lock);
  }
  // The end of the next window that would be part of a gap, if it closed without rows.
  absl::Time NextEnd() const;
  void Report(internal::AnyState state, std::optional<Period> period, Lock& lock,
              const Trial& trial = nullptr);
  void ReportOpenWindows(Lock& lock);
  void ContinueInChild();

  absl::Status Restore(std::string_view bytes);
  absl::Status RestoreWindows(const Tally& state, Decoder& in);
  absl::Status RestoreLast(const Tally& state, Decoder& in);
  absl::Status RestoreNotes(Decoder& in);
  void Announce(const Closed& closed);
  void Warn();
  void WarnOnce(const std::string& warning);

  // The time of the join's latest pair, and what became of it.
  absl::Time pair_time_;
  AddResult pair_result_;
  internal::LateRows late_;
  std::optional<absl::Time> full_until_;  // once the windows have been full
  bool told_of_store_ = false;
  std::deque<std::string> notices_;
  std::deque<Closed> closed_;
  uint64_t closed_count_ = 0;
  std::optional<std::thread::id> deliverer_;  // the thread that is running the hooks
  std::condition_variable delivered_;

  // That thread changes these without `mutex`. Whoever needs both locks takes `mutex` first.
  std::mutex hooks_mutex_;
  AlertTracker alerts_;
  std::set<std::string> warned_;

  const uint64_t empty_windows_wanted_ = alerts_.EmptyWindowsWanted();
  internal::ForkGuard fork_guard_;
};

}  // namespace tallymark

#endif  // TALLYMARK_SRC_MONITOR_CORE_H_
