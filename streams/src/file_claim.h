#ifndef TALLYMARK_SRC_FILE_CLAIM_H_
#define TALLYMARK_SRC_FILE_CLAIM_H_

#include <sys/types.h>

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"

namespace tallymark::internal {

// Keeps other processes from a checkpoint. Each save replaces the checkpoint, so the lock is on a
// file beside it. The system releases it however the process ends.
class FileClaim {
 public:
  // Fails with kFailedPrecondition if another process has the claim.
  static absl::StatusOr<std::unique_ptr<FileClaim>> Take(const std::filesystem::path& checkpoint);

  FileClaim(const FileClaim&) = delete;
  FileClaim& operator=(const FileClaim&) = delete;
  ~FileClaim();

 private:
  FileClaim(std::filesystem::path path, int file);

  const std::filesystem::path path_;
  const int file_;
  pid_t owner_ = 0;  // a child that is forked does not inherit the lock
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_SRC_FILE_CLAIM_H_
