#ifndef TALLYMARK_STORE_LINK_H_
#define TALLYMARK_STORE_LINK_H_

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "store/outbox.h"
#include "store/recovery.h"
#include "store/replica.h"
#include "store/reporter.h"

namespace tallymark::store {

// One process's link to a monitor in a store: its rows on their way there, its copy of everyone's,
// and the thread that sends and reports. Thread-safe.
class Link {
 public:
  struct Options {
    uint64_t max_held;  // it is 0 for a link that only reads
    std::string writer = NewWriterName();
    int64_t last_number = 0;
    // Whether only the caller ends a delta, since each must have a bookmark.
    bool has_bookmarks = false;
    // The clock from which windows are reported.
    Micros reports_from = internal::kBeforeAnyTime;
  };

  // It uses neither the database nor a thread yet, and so can be made just after a fork.
  Link(std::shared_ptr<Database> database, const Definition& monitor,
       const Monitor::Backend::Setup& setup, Options options);
  // It tries once to send what it holds.
  ~Link();

  void StartThread() {
    if (!has_thread_.load(std::memory_order_relaxed) && !has_thread_.exchange(true))
      thread_ = std::thread(&Link::Run, this);
  }
  void WakeThread();

  Outbox& outbox() { return outbox_; }
  bool has_bookmarks() const { return options_.has_bookmarks; }
  void AdvanceTo(absl::Time time);
  // From now on, readers see the window of the present.
  void FollowClock() { follows_clock_.store(true, std::memory_order_relaxed); }

  // Sends what has been sealed, and gives the hooks the windows that have closed.
  absl::Status Sync(bool open_too = false);
  // These first send the rows of this process.
  Replica Read();
  absl::StatusOr<History> ReadHistory(const HistoryOptions& options);

  StoreStatus status() const;
  // Gives on_warning those of a result that it has not had.
  void Warn(const Result& result);

 private:
  void Run();
  absl::Time clock() const;

  // These need database_mutex_.
  absl::Status Send();
  absl::Status Noted(const absl::Status& status);
  absl::Status Maintain();

  // These need hooks_mutex_.
  absl::Status Report(bool open_too);
  void Say(const std::string& warning) const;
  void SayHowItGoes();

  const Definition& monitor_;
  const Monitor::Backend::Setup& setup_;
  const Options options_;
  Outbox outbox_;
  std::atomic<Micros> advanced_to_ = internal::kBeforeAnyTime;
  std::atomic<bool> follows_clock_ = false;
  std::atomic<uint64_t> dropped_in_store_ = 0;

  std::mutex database_mutex_;
  const std::shared_ptr<Database> database_;
  Ledger ledger_;
  Replica replica_;
  Reporter reporter_;
  Recovery recovery_{setup_.hooks.clock};
  uint64_t deltas_with_rows_ = 0;
  std::optional<Tally> unchecked_;  // rows to look for warnings in
  Refusals refused_;                // on_warning has yet to hear of them

  // It is taken before database_mutex_, and again by a hook that uses the monitor.
  std::recursive_mutex hooks_mutex_;
  bool is_reporting_ = false;
  bool said_down_ = false;
  uint64_t said_dropped_ = 0;
  bool said_dropping_ = false;
  std::set<std::string> warned_;

  std::mutex thread_mutex_;
  std::condition_variable woken_;
  bool stops_ = false;
  std::atomic<bool> has_thread_ = false;
  std::thread thread_;
};

}  // namespace tallymark::store

#endif  // TALLYMARK_STORE_LINK_H_
