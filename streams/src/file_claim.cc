#include "file_claim.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <system_error>

#include "fork_guard.h"
#include "tallymark/text.h"

namespace tallymark::internal {
namespace {

// Closing any descriptor of a file drops the process's lock on it, so its claims share one.
struct LockedFiles {
  struct File {
    int descriptor;
    size_t claims = 0;
  };

  static LockedFiles& Get() {
    static LockedFiles& files = *new LockedFiles;
    return files;
  }

  void ForgetInChild() {
    for (const auto& [path, file] : by_path) close(file.descriptor);
    by_path.clear();
    mutex.unlock();
  }

  std::mutex mutex;
  std::map<std::filesystem::path, File> by_path;
  ForkGuard guard{{.before = [this] { mutex.lock(); },
                   .in_parent = [this] { mutex.unlock(); },
                   .in_child = [this] { ForgetInChild(); }}};
};

absl::StatusOr<int> OpenLocked(const std::filesystem::path& path, const std::string& name) {
  while (true) {
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    struct flock whole = {};
    whole.l_type = F_WRLCK;
    struct stat locked = {};
    const bool has_lock =
        file >= 0 && fcntl(file, F_SETLK, &whole) == 0 && fstat(file, &locked) == 0;
    // The last owner may have removed the file between our opening it and locking it.
    if (has_lock && locked.st_nlink > 0) return file;
    const int error = errno;
    if (file >= 0) close(file);
    if (has_lock) continue;
    return absl::FailedPreconditionError(
        file >= 0 && (error == EACCES || error == EAGAIN)
            ? text::Cat("another process is using the checkpoint ", name,
                        "; wait until it ends, or give each process a `checkpoint` of its own")
            : text::Cat("cannot write ", name, ": ", std::generic_category().message(error)));
  }
}

}  // namespace

FileClaim::FileClaim(std::filesystem::path path) : path_(std::move(path)), process_(getpid()) {}

absl::StatusOr<std::unique_ptr<FileClaim>> FileClaim::Take(
    const std::filesystem::path& checkpoint) {
  std::error_code unresolved;
  std::filesystem::path path = std::filesystem::weakly_canonical(
      std::filesystem::absolute(checkpoint, unresolved), unresolved);
  if (unresolved) path = checkpoint;
  path.replace_filename(text::Cat(".", path.filename().native(), ".lock"));
  LockedFiles& files = LockedFiles::Get();
  const std::lock_guard lock(files.mutex);
  if (!files.by_path.contains(path)) {
    const absl::StatusOr<int> file = OpenLocked(path, text::Printable(checkpoint.native()));
    if (!file.ok()) return file.status();
    files.by_path[path] = {*file};
  }
  ++files.by_path[path].claims;
  return std::unique_ptr<FileClaim>(new FileClaim(path));
}

FileClaim::~FileClaim() {
  if (process_ != getpid()) return;
  LockedFiles& files = LockedFiles::Get();
  const std::lock_guard lock(files.mutex);
  const auto file = files.by_path.find(path_);
  if (--file->second.claims > 0) return;
  unlink(path_.c_str());
  close(file->second.descriptor);
  files.by_path.erase(file);
}

}  // namespace tallymark::internal
