#ifndef TALLYMARK_SRC_CHECKPOINT_FILE_H_
#define TALLYMARK_SRC_CHECKPOINT_FILE_H_

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/status.h"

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

 private:
  using Clock = std::chrono::steady_clock;

  absl::Status Write(const Serializer& serialize);

  const std::filesystem::path path_;
  std::atomic<bool> unsaved_ = false;
  std::atomic<bool> urgent_ = false;
  std::atomic<bool> saving_ = false;
  std::atomic<Clock::time_point> saved_at_ = Clock::now();
  std::atomic<Clock::duration> save_took_ = Clock::duration();
  std::mutex mutex_;
  // It comes last, so that its destructor waits for the save while the rest is still there.
  std::future<absl::Status> background_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_SRC_CHECKPOINT_FILE_H_
