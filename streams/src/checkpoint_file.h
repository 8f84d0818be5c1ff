#ifndef TALLYMARK_SRC_CHECKPOINT_FILE_H_
#define TALLYMARK_SRC_CHECKPOINT_FILE_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace tallymark::internal {

// Writes a monitor's checkpoints, one at a time and in order, and decides when the next is due.
// Thread-safe.
class CheckpointFile {
 public:
  // Makes a checkpoint's bytes from a copy of the monitor.
  using Serializer = std::function<std::string()>;

  explicit CheckpointFile(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }

  // Waits for the save before, calls `copy`, and writes what that gives. If it writes in the
  // background, it returns the outcome of the save before.
  // It saves nothing, and has no result, if `copy` gives a null.
  std::optional<absl::Status> Save(const std::function<Serializer()>& copy, bool in_background);

  void NoteRows() { unsaved_.store(true, std::memory_order_relaxed); }
  // A save is then due at once, so that a restart seldom reports the window again.
  void NoteClosedWindow() { unsaved_ = urgent_ = true; }
  bool IsDue() const;
  // Makes a save due at once, and waits until one has the rows that were noted, or for this long.
  void Await(absl::Duration patience);

 private:
  using Clock = std::chrono::steady_clock;

  absl::Status Write(const Serializer& serialize, uint64_t number);

  const std::filesystem::path path_;
  std::atomic<bool> unsaved_ = false;
  std::atomic<bool> urgent_ = false;
  std::atomic<bool> saving_ = false;
  std::atomic<Clock::time_point> saved_at_ = Clock::now();
  std::atomic<Clock::duration> save_took_ = Clock::duration();
  std::mutex mutex_;
  // Saves are numbered. These have a lock of their own, since mutex_ is held during a save.
  std::mutex numbers_mutex_;
  std::condition_variable written_;
  uint64_t last_begun_ = 0;
  uint64_t last_written_ = 0;
  // It comes last, so that its destructor waits for the save while the rest is still there.
  std::future<absl::Status> background_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_SRC_CHECKPOINT_FILE_H_
