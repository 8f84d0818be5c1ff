#include "checkpoint_file.h"

#include <algorithm>

#include "tallymark/errors.h"
#include "tallymark/state_file.h"

namespace tallymark::internal {

std::optional<absl::Status> CheckpointFile::Save(const std::function<Serializer()>& copy,
                                                 bool in_background) {
  const std::lock_guard lock(mutex_);
  if (background_.valid()) background_.wait();
  std::unique_lock numbers(numbers_mutex_);
  const uint64_t number = ++last_begun_;
  unsaved_ = urgent_ = false;
  numbers.unlock();
  Serializer serialize = copy();
  if (!serialize) return std::nullopt;
  absl::Status before = background_.valid() ? background_.get() : absl::OkStatus();
  saving_ = true;
  if (!in_background) return Write(serialize, number);
  background_ =
      std::async(std::launch::async, &CheckpointFile::Write, this, std::move(serialize), number);
  return before;
}

absl::Status CheckpointFile::Write(const Serializer& serialize, uint64_t number) {
  const Clock::time_point start = Clock::now();
  absl::Status status = WriteStateFile(path_, serialize());
  if (!status.ok()) unsaved_ = true;
  saved_at_ = Clock::now();
  save_took_ = saved_at_.load() - start;
  saving_ = false;
  const std::lock_guard numbers(numbers_mutex_);
  last_written_ = number;
  written_.notify_all();
  return status;
}

void CheckpointFile::Await(absl::Duration patience) {
  std::unique_lock numbers(numbers_mutex_);
  if (unsaved_) urgent_ = true;
  const uint64_t awaited = last_begun_ + (unsaved_ ? 1 : 0);
  written_.wait_for(numbers, absl::ToChronoMilliseconds(std::min(patience, absl::Hours(1))),
                    [&] { return last_written_ >= awaited; });
}

bool CheckpointFile::IsDue() const {
  const Clock::duration pause =
      std::max<Clock::duration>(9 * save_took_.load(), std::chrono::seconds(urgent_ ? 0 : 1));
  return unsaved_ && !saving_ && Clock::now() - saved_at_.load() >= pause;
}

}  // namespace tallymark::internal
