#include "file_claim.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "tallymark/text.h"

namespace tallymark::internal {

FileClaim::FileClaim(std::filesystem::path path, int file) : path_(std::move(path)), file_(file) {}

absl::StatusOr<std::unique_ptr<FileClaim>> FileClaim::Take(
    const std::filesystem::path& checkpoint) {
  std::error_code unresolved;
  std::filesystem::path path = std::filesystem::weakly_canonical(checkpoint, unresolved);
  if (unresolved) path = checkpoint;
  path.replace_filename(text::Cat(".", path.filename().native(), ".lock"));
  const std::string name = text::Printable(checkpoint.native());
  const auto failed = [&] {
    return absl::FailedPreconditionError(
        text::Cat("cannot write ", name, ": ", std::generic_category().message(errno)));
  };
  while (true) {
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file < 0) return failed();
    std::unique_ptr<FileClaim> claim(new FileClaim(path, file));
    struct flock whole = {};
    whole.l_type = F_WRLCK;
    if (fcntl(file, F_SETLK, &whole) != 0) {
      if (errno != EACCES && errno != EAGAIN) return failed();
      return absl::FailedPreconditionError(
          text::Cat("another process is using the checkpoint ", name,
                    "; wait until it ends, or give each process a `checkpoint` of its own"));
    }
    // The last owner may have removed the file between our opening it and locking it.
    struct stat locked = {};
    if (fstat(file, &locked) != 0) return failed();
    if (locked.st_nlink == 0) continue;
    claim->owner_ = getpid();
    return claim;
  }
}

FileClaim::~FileClaim() {
  if (owner_ == getpid()) unlink(path_.c_str());
  close(file_);
}

}  // namespace tallymark::internal
