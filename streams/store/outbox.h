#ifndef TALLYMARK_STORE_OUTBOX_H_
#define TALLYMARK_STORE_OUTBOX_H_

#include <chrono>
#include <deque>
#include <memory>
#include <mutex>

#include "store/ledger.h"

namespace tallymark::store {

// The rows that a process has yet to send. Thread-safe, and its lock is never held while the
// database is used.
class Outbox {
 public:
  // Its deltas are numbered from after `last_number`. With `cuts_itself`, it seals one whenever
  // that has enough halves for a transaction.
  Outbox(const Tally& blank, uint64_t max_held, int64_t last_number, bool cuts_itself)
      : blank_(blank), max_held_(max_held), cuts_itself_(cuts_itself), last_number_(last_number) {}

  // Has add(Delta&) put in this many rows or halves, if there is room, and returns whether there
  // was. It never has room if `max_held` is 0.
  template <class Add>
  bool Put(uint64_t count, Add add) {
    const std::lock_guard lock(mutex_);
    if (held_ + count > max_held_ && (max_held_ == 0 || IsBehind())) return false;
    add(open_);
    open_.size += count;
    held_ += count;
    if (cuts_itself_ && open_.halves.size() >= kHalvesInDelta) SealOpen();
    return true;
  }
  void CountDropped();

  // Closes the open delta, if it has anything or there is a bookmark.
  void Seal(std::string bookmark = "");
  // The number of the last delta that was sealed.
  int64_t last_number() const;
  // How long the open delta has been open, if it has anything.
  std::chrono::steady_clock::duration OpenFor() const;

  // The oldest sealed delta, or null. It stays until it is marked as sent.
  std::shared_ptr<const Delta> Oldest() const;
  void MarkSent();
  // Records how the latest use of the database went.
  void SetError(const absl::Status& error);

  // Its `dropped` has only those that the store has not been told of.
  StoreStatus status() const;
  // Those of this process, sent or not.
  uint64_t dropped() const;
  Rejections rejected() const;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr size_t kHalvesInDelta = 50'000;

  struct Sealed {
    std::shared_ptr<const Delta> delta;
    Clock::time_point since;
  };

  bool IsBehind() const;
  void SealOpen();

  const Tally& blank_;
  const uint64_t max_held_;
  const bool cuts_itself_;

  mutable std::mutex mutex_;
  int64_t last_number_;
  Delta open_ = {blank_};
  Clock::time_point opened_ = Clock::now();
  std::deque<Sealed> sealed_;
  uint64_t held_ = 0;
  uint64_t dropped_ = 0;
  uint64_t dropped_and_sent_ = 0;
  Rejections rejected_;
  absl::Status error_;
};

}  // namespace tallymark::store

#endif  // TALLYMARK_STORE_OUTBOX_H_
