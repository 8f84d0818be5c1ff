#include "tallymark/state_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <optional>
#include <random>

#include "absl/cleanup/cleanup.h"
#include "tallymark/encoding.h"
#include "tallymark/internal/status.h"

namespace tallymark {
namespace {

namespace fs = std::filesystem;
using internal::Cat;

absl::Status SystemError(std::string_view action, const fs::path& path) {
  const int error = errno;
  return absl::ErrnoToStatus(error,
                             Cat("cannot ", action, " ", internal::Printable(path.native())));
}

absl::Status CheckSize(uint64_t size) {
  if (size <= kMaxStateFileBytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      Cat("the state's size, ", size, " bytes, is past the limit of 4 GiB"));
}

// Fails if no more bytes could make a state of these.
absl::Status CheckStart(std::string_view bytes) {
  constexpr size_t kEnoughToTell = 64;
  absl::Status status = Unseal(bytes.substr(0, kEnoughToTell)).status();
  if (absl::IsInvalidArgument(status)) return status;
  const uint64_t size = internal::DeclaredSize(bytes).value_or(bytes.size());
  return size < bytes.size() ? DamagedState("it has trailing bytes") : CheckSize(size);
}

bool WriteAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

absl::Status WriteInPlace(const fs::path& path, std::string_view bytes) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0) return SystemError("write", path);
  const absl::Cleanup close_file = [file] { close(file); };
  return WriteAll(file, bytes) ? absl::OkStatus() : SystemError("write", path);
}

// Makes a rename durable. Not every file system can, and the file is whole anyway.
void SyncDirectory(const fs::path& directory) {
  const int file = open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (file < 0) return;
  fsync(file);
  close(file);
}

// Where a dangling symbolic link leads. Any other path is its own end.
fs::path EndOfLinks(fs::path path) {
  constexpr int kMaxLinks = 40;  // as in Linux
  std::error_code not_a_link;
  for (int links = 0; links < kMaxLinks; ++links) {
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

// Gives `file` the mode, owner and group of the one that it will replace.
absl::Status KeepAccess(int file, const struct stat& old, const fs::path& path) {
  struct stat now = {};
  if (fchmod(file, old.st_mode & 0777) != 0 || fstat(file, &now) != 0) {
    return SystemError("write", path);
  }
  if (now.st_uid == old.st_uid && now.st_gid == old.st_gid) return absl::OkStatus();
  if (fchown(file, old.st_uid, old.st_gid) == 0) return absl::OkStatus();
  const int error = errno;
  return absl::ErrnoToStatus(error, Cat("cannot replace ", internal::Printable(path.native()),
                                        " and keep its owner (user ", old.st_uid, ", group ",
                                        old.st_gid, "); remove it first, or save to another file"));
}

// A new file that leaves nothing behind unless it is moved into place. Where the file system
// allows, it has no name until it is whole. While it has a temporary one, this thread's signals
// wait.
class Draft {
 public:
  // The name is hidden, so that a pattern such as * does not pick up a half-written file.
  explicit Draft(const fs::path& folder)
      : name_(folder / Cat(".tallymark-", std::random_device()(), ".tmp")) {
#ifdef O_TMPFILE
    if (access(kOpenFiles, X_OK) == 0) {
      file_ = open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    }
#endif
    if (file_ >= 0) return;
    HoldSignals();
    file_ = open(name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    named_ = file_ >= 0;
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  ~Draft() {
    if (named_) unlink(name_.c_str());
    if (file_ >= 0) close(file_);
    if (usual_signals_) pthread_sigmask(SIG_SETMASK, &*usual_signals_, nullptr);
  }

  // Negative, with errno set, if the file could not be made.
  int file() const { return file_; }

  bool MoveTo(const fs::path& target) {
    // A link cannot replace a file, so even a nameless one goes by way of the temporary name.
    if (!named_) {
      HoldSignals();
      const std::string self = Cat(kOpenFiles, file_);
      if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
        return false;
      }
    }
    named_ = rename(name_.c_str(), target.c_str()) != 0;
    return !named_;
  }

 private:
  static constexpr const char* kOpenFiles = "/proc/self/fd/";

  void HoldSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual_signals_.emplace());
  }

  fs::path name_;
  int file_ = -1;
  bool named_ = false;
  std::optional<sigset_t> usual_signals_;
};

}  // namespace

absl::StatusOr<std::string> ReadStateFile(const fs::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return SystemError("read", path);
  const absl::Cleanup close_file = [file] { close(file); };
  std::string bytes;
  std::string chunk(size_t{1} << 16, '\0');
  while (true) {
    const ssize_t size = read(file, chunk.data(), chunk.size());
    if (size == 0) return bytes;
    if (size < 0 && errno == EINTR) continue;
    if (size < 0) return SystemError("read", path);
    bytes.append(chunk, 0, static_cast<size_t>(size));
    TALLYMARK_RETURN_IF_ERROR(
        internal::InContext(internal::Printable(path.native()), CheckStart(bytes)));
  }
}

absl::Status WriteStateFile(const fs::path& path, std::string_view bytes) {
  TALLYMARK_RETURN_IF_ERROR(internal::InContext(
      Cat("cannot write ", internal::Printable(path.native())), CheckSize(bytes.size())));
  struct stat old = {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) return SystemError("write", path);
  if (exists && !S_ISREG(old.st_mode)) return WriteInPlace(path, bytes);

  std::error_code error;
  const fs::path target = exists ? fs::canonical(path, error) : EndOfLinks(path);
  if (error)
    return absl::ErrnoToStatus(error.value(),
                               Cat("cannot write ", internal::Printable(path.native())));
  const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
  Draft draft(folder);
  if (draft.file() < 0) return SystemError("write", path);
  if (exists) TALLYMARK_RETURN_IF_ERROR(KeepAccess(draft.file(), old, path));
  if (!WriteAll(draft.file(), bytes) || fsync(draft.file()) != 0 || !draft.MoveTo(target)) {
    return SystemError("write", path);
  }
  SyncDirectory(folder);
  return absl::OkStatus();
}

}  // namespace tallymark
