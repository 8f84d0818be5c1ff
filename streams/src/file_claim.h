#ifndef TALLYMARK_SRC_FILE_CLAIM_H_
#define TALLYMARK_SRC_FILE_CLAIM_H_

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"

namespace tallymark::internal {

// Keeps other processes from a checkpoint. Each save replaces the checkpoint, so the lock is on a
// file beside it. It lasts while the process has a claim to that checkpoint, and the system
// releases it however the process ends.
class FileClaim {
 public:
  // Fails with kFailedPrecondition if another process has the claim.
  static absl::StatusOr<std::unique_ptr<FileClaim>> Take(const std::filesystem::path& checkpoint);

  FileClaim(const FileClaim&) = delete;
  FileClaim& operator=(const FileClaim&) = delete;
  ~FileClaim();

 private:
  explicit FileClaim(std::filesystem::path path);

  const std::filesystem::path path_;
  const int process_;  // a child that is forked does not inherit the lock
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_SRC_FILE_CLAIM_H_
