#include "tallymark/state_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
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
  const int file =
      open(directory.empty() ? "." : directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (file < 0) return;
  fsync(file);
  close(file);
}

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
  if (exists && !S_ISREG(old.st_mode)) return WriteInPlace(path, bytes);

  std::error_code error;
  const fs::path target = exists ? fs::canonical(path, error) : path;
  if (error)
    return absl::ErrnoToStatus(error.value(),
                               Cat("cannot write ", internal::Printable(path.native())));
  // Hidden, so that a pattern such as * does not pick up a half-written file.
  const fs::path temporary =
      target.parent_path() / Cat(".tallymark-", std::random_device()(), ".tmp");
  const int file = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return SystemError("write", path);
  const absl::Cleanup close_file = [file] { close(file); };
  if ((exists && fchmod(file, old.st_mode & 0777) != 0) || !WriteAll(file, bytes) ||
      fsync(file) != 0 || rename(temporary.c_str(), target.c_str()) != 0) {
    absl::Status status = SystemError("write", path);
    unlink(temporary.c_str());
    return status;
  }
  SyncDirectory(target.parent_path());
  return absl::OkStatus();
}

}  // namespace tallymark
