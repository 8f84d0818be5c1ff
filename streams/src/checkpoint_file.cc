#include "checkpoint_file.h"

#include <algorithm>

#include "tallymark/errors.h"
#include "tallymark/state_file.h"

namespace tallymark::internal {

std::optional<absl::Status> CheckpointFile::Save(const std::function<Serializer()>& copy,
                                                 bool in_background) {
  const std::lock_guard lock(mutex_);
  if (background_.valid()) background_.wait();
  unsaved_ = urgent_ = false;
  Serializer serialize = copy();
  if (!serialize) return std::nullopt;
  absl::Status before = background_.valid() ? background_.get() : absl::OkStatus();
  saving_ = true;
  if (!in_background) return Write(serialize);
  background_ = std::async(std::launch::async, &CheckpointFile::Write, this, std::move(serialize));
  return before;
}

absl::Status CheckpointFile::Write(const Serializer& serialize) {
  const Clock::time_point start = Clock::now();
  absl::Status status = WriteStateFile(path_, serialize());
  if (!status.ok()) unsaved_ = true;
  saved_at_ = Clock::now();
  save_took_ = saved_at_.load() - start;
  saving_ = false;
  return status;
}

bool CheckpointFile::IsDue() const {
  const Clock::duration pause =
      std::max<Clock::duration>(9 * save_took_.load(), std::chrono::seconds(urgent_ ? 0 : 1));
  return unsaved_ && !saving_ && Clock::now() - saved_at_.load() >= pause;
}

}  // namespace tallymark::internal
