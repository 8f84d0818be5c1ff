#include "readers/log_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "tallymark/encoding.h"
#include "tallymark/text.h"

namespace tallymark::readers {
namespace {

constexpr size_t kPieceBytes = size_t{1} << 16;
constexpr size_t kMagicBytes = 4;

std::optional<FileStatus> StatusAt(int folder, const char* path) {
  struct statx info = {};
  if (statx(folder, path, AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &info) != 0)
    return std::nullopt;
  const auto nanoseconds = [](const statx_timestamp& time) {
    return absl::ToInt64Nanoseconds(absl::Seconds(time.tv_sec) + absl::Nanoseconds(time.tv_nsec));
  };
  return FileStatus{
      {info.stx_ino, (info.stx_mask & STATX_BTIME) != 0 ? nanoseconds(info.stx_btime) : 0},
      info.stx_size,
      nanoseconds(info.stx_mtime),
      S_ISREG(info.stx_mode)};
}

}  // namespace

std::optional<FileStatus> FileStatus::Of(const std::string& path) {
  return path == "-" ? StatusAt(STDIN_FILENO, "") : StatusAt(AT_FDCWD, path.c_str());
}

absl::StatusOr<std::shared_ptr<LogFile>> LogFile::Open(const std::string& path) {
  const std::string name = path == "-" ? "standard input" : text::Printable(path);
  const int file = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return absl::ErrnoToStatus(errno, text::Cat("cannot read ", name));
  return std::make_shared<LogFile>(file, name);
}

LogFile::LogFile(int file, std::string name)
    : file_(file), name_(std::move(name)), opened_(Status()) {
  decompressor_ = Decompressor::For(Stored(0, kMagicBytes));
  SkipHole();
}

LogFile::~LogFile() { close(file_); }

FileStatus LogFile::Status() const { return StatusAt(file_, "").value_or(FileStatus()); }

uint64_t LogFile::TextSize(const FileStatus& status) const {
  return is_packed() ? UINT64_MAX : status.size - std::min(status.size, hole_);
}

void LogFile::SkipHole() {
  const off_t data = is_packed() ? 0 : lseek(file_, 0, SEEK_DATA);
  hole_ = static_cast<uint64_t>(std::max<off_t>(data, 0));
  for (size_t nuls = 1; nuls > 0; hole_ += nuls) {
    start_ = At(0, kFingerprintBytes);
    nuls = std::min(start_.size(), start_.find_first_not_of('\0'));
  }
}

std::string LogFile::Stored(uint64_t offset, size_t size) {
  std::string bytes(size, '\0');
  const ssize_t got = pread(file_, bytes.data(), size, static_cast<off_t>(offset));
  if (got < 0) error_.Update(absl::ErrnoToStatus(errno, text::Cat("cannot read ", name_)));
  bytes.resize(static_cast<size_t>(std::max<ssize_t>(got, 0)));
  return bytes;
}

bool LogFile::UnpackMore() {
  if (decompressor_->is_hungry()) {
    std::string stored = Stored(fed_, kPieceBytes);
    if (stored.empty()) {
      error_.Update(text::InContext(name_, decompressor_->Finish()));
      return false;
    }
    fed_ += stored.size();
    decompressor_->Feed(std::move(stored));
  }
  const absl::Status status = decompressor_->Unpack(kPieceBytes, unpacked_);
  error_.Update(text::InContext(name_, status));
  return status.ok();
}

std::string LogFile::Unpacked(uint64_t offset, size_t size) {
  if (offset < unpacked_offset_) {
    std::unique_ptr<Decompressor> afresh = Decompressor::For(Stored(0, kMagicBytes));
    if (afresh == nullptr) return "";
    decompressor_ = std::move(afresh);
    unpacked_.clear();
    fed_ = unpacked_offset_ = 0;
  }
  while (unpacked_offset_ + unpacked_.size() < offset + size) {
    // It keeps a piece before the offset, since a checksum of that is often wanted next.
    const uint64_t before = std::min<uint64_t>(offset - unpacked_offset_, unpacked_.size());
    const uint64_t passed = before - std::min<uint64_t>(before, kPieceBytes);
    unpacked_.erase(0, passed);
    unpacked_offset_ += passed;
    if (!UnpackMore()) break;
  }
  return unpacked_.substr(std::min<uint64_t>(offset - unpacked_offset_, unpacked_.size()), size);
}

std::string LogFile::At(uint64_t offset, size_t size) {
  return is_packed() ? Unpacked(hole_ + offset, size) : Stored(hole_ + offset, size);
}

std::optional<uint64_t> LogFile::ChecksumBefore(uint64_t end) {
  const uint64_t size = std::min(end, kFingerprintBytes);
  const std::string bytes = At(end - size, size);
  if (bytes.size() < size) return std::nullopt;
  return internal::Checksum(bytes);
}

uint64_t LogFile::Size() {
  if (!is_packed()) return TextSize(Status());
  Unpacked(INT64_MAX, 1);
  return unpacked_offset_ + unpacked_.size() - hole_;
}

bool LogFile::HasHeadOf(const Cursor& cursor) {
  return ChecksumBefore(cursor.head_size) == cursor.head_checksum;
}

bool LogFile::HasStartOf(const Cursor& cursor) {
  return HasHeadOf(cursor) &&
         (!cursor.start_checksum ||
          ChecksumBefore(std::min(cursor.position.offset, kFingerprintBytes)) ==
              cursor.start_checksum);
}

bool LogFile::Has(const Cursor& cursor) {
  return HasStartOf(cursor) && ChecksumBefore(cursor.position.offset) == cursor.tail_checksum;
}

bool LogFile::IsCopyOf(LogFile& other) {
  if (other.At(0, start_.size()) != start_) return false;
  const uint64_t size = Size();
  return ChecksumBefore(size) == other.ChecksumBefore(size);
}

}  // namespace tallymark::readers
