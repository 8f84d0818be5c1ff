#include "readers/line_reader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "tallymark/internal/status.h"

namespace tallymark::readers {
namespace {

using internal::Cat;

constexpr size_t kChunkBytes = size_t{1} << 16;

// Searches a window at a time, so that a file with only one kind of line end is
// not scanned to the end of the buffer for the other kind.
size_t FindLineEnd(std::string_view text, size_t from) {
  constexpr size_t kWindow = 512;
  for (; from < text.size(); from += kWindow) {
    const std::string_view window = text.substr(from, kWindow);
    const size_t lf = window.find('\n');
    const size_t end = std::min(lf, window.substr(0, lf).find('\r'));
    if (end != std::string_view::npos) return from + end;
  }
  return std::string_view::npos;
}

}  // namespace

absl::StatusOr<std::unique_ptr<LineReader>> LineReader::Open(const std::string& path,
                                                             const Dialect& dialect) {
  const std::string name = path == "-" ? "standard input" : internal::Printable(path);
  const int file = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return absl::ErrnoToStatus(errno, Cat("cannot read ", name));
  auto lines = std::make_unique<LineReader>(file, name);
  if (dialect.encoding) {
    TALLYMARK_ASSIGN_OR_RETURN(transcoder, Transcoder::From(*dialect.encoding));
    lines->transcoder_ = std::move(transcoder);
  }
  return lines;
}

absl::StatusOr<std::unique_ptr<LineReader>> LineReader::OpenConverted(
    const std::vector<std::string>& command, const std::string& path,
    std::span<const Wanted> columns) {
  int output = -1;
  TALLYMARK_ASSIGN_OR_RETURN(converter, Converter::Start(command, path, columns, output));
  auto lines = std::make_unique<LineReader>(output, internal::Printable(path));
  lines->converter_ = std::move(converter);
  lines->started_ = true;
  return lines;
}

LineReader::~LineReader() {
  if (file_ >= 0) close(file_);
}

bool LineReader::Retry() {
  if (status_ != NothingYet()) return false;
  status_ = absl::OkStatus();
  Rewind();
  return true;
}

void LineReader::FinishLineEnd() {
  if (next_.after_cr && (!Unread().empty() || Fill())) {
    next_.offset += Unread().front() == '\n' ? 1 : 0;
    next_.after_cr = false;
  }
}

std::string_view LineReader::WholeLines() {
  Mark();
  FinishLineEnd();
  if (Unread().size() < kChunkBytes && Unread().find('\n') == std::string_view::npos) Fill();
  const std::string_view text = Unread().substr(0, 2 * kChunkBytes);
  return text.substr(0, text.rfind('\n') + 1);
}

std::optional<std::string_view> LineReader::Next() {
  too_long_ = false;
  FinishLineEnd();
  size_t searched = 0;
  size_t end = 0;
  while ((end = FindLineEnd(Unread(), searched)) == std::string_view::npos) {
    searched = Unread().size();
    if (next_.offset + searched - mark_.offset > kMaxRecordBytes || !Fill()) break;
  }
  const std::string_view unread = Unread();
  const std::string_view line = unread.substr(0, end);
  too_long_ = next_.offset + line.size() - mark_.offset > kMaxRecordBytes;
  ran_out_ |= end == std::string_view::npos && ended_;
  if (unread.empty() || too_long_ || !status_.ok()) return std::nullopt;
  const bool terminated = line.size() < unread.size();
  next_ = {next_.offset + line.size() + (terminated ? 1 : 0), next_.lines + 1,
           terminated && unread[end] == '\r'};
  return line;
}

void LineReader::SkipLine() {
  next_ = mark_;
  while (!Next() && too_long_ && skips_long_lines_) {
    next_.offset += kMaxRecordBytes / 2;
    Mark();
  }
  Mark();
}

void LineReader::Seek(const Position& position) {
  if (supply_ || position.offset < buffer_offset_ ||
      position.offset > buffer_offset_ + buffer_.size()) {
    if (!supply_ && lseek(file_, static_cast<off_t>(position.offset), SEEK_SET) < 0)
      status_ = absl::ErrnoToStatus(errno, Cat("cannot read ", name_));
    buffer_.clear();
    buffer_offset_ = position.offset;
  }
  mark_ = next_ = position;
  started_ = true;
  ended_ = ran_out_ = false;
}

std::string LineReader::Peek(uint64_t offset, size_t size) const {
  std::string bytes(size, '\0');
  bytes.resize(static_cast<size_t>(
      std::max<ssize_t>(0, pread(file_, bytes.data(), size, static_cast<off_t>(offset)))));
  return bytes;
}

bool LineReader::HasSameFile(const LineReader& other) const {
  struct stat ours = {};
  struct stat theirs = {};
  return fstat(file_, &ours) == 0 && fstat(other.file_, &theirs) == 0 &&
         ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

uint64_t LineReader::file_size() const {
  struct stat info = {};
  return fstat(file_, &info) == 0 ? static_cast<uint64_t>(info.st_size) : 0;
}

bool LineReader::is_regular_file() const {
  struct stat info = {};
  return fstat(file_, &info) == 0 && S_ISREG(info.st_mode);
}

bool LineReader::can_seek() const {
  return transcoder_ == nullptr && decompressor_ == nullptr && is_regular_file();
}

std::optional<double> LineReader::share_read() const {
  const off_t offset = lseek(file_, 0, SEEK_CUR);
  const uint64_t size = file_size();
  if (offset < 0 || size == 0) return std::nullopt;
  return std::min(1.0, static_cast<double>(offset) / static_cast<double>(size));
}

// False if there is no more text.
bool LineReader::Fill() {
  status_.Update(bad_bytes_);
  if (ended_ || !status_.ok()) return false;
  buffer_.erase(0, mark_.offset - buffer_offset_);
  buffer_offset_ = mark_.offset;
  const size_t kept = buffer_.size();
  while (buffer_.size() == kept && !ended_ && status_.ok()) {
    std::string encoded;
    ReadChunk(transcoder_ != nullptr ? encoded : buffer_);
    if (transcoder_ != nullptr && status_.ok() && (ended_ || !encoded.empty()))
      bad_bytes_.Update(internal::InContext(name_, transcoder_->Append(encoded, buffer_)));
    if (buffer_.size() == kept) status_.Update(bad_bytes_);
  }
  return buffer_.size() > kept;
}

// Appends some bytes, or perhaps none, unpacked if they are compressed.
void LineReader::ReadChunk(std::string& bytes) {
  if (started_ && decompressor_ == nullptr) return ReadStored(bytes);
  std::string stored;
  if (!std::exchange(started_, true)) {
    while (Decompressor::NeedsMore(stored) && !ended_ && status_.ok()) ReadStored(stored);
    ended_ &= stored.empty();
    decompressor_ = Decompressor::For(stored);
    if (decompressor_ == nullptr) {
      bytes += stored;
      return;
    }
  } else if (decompressor_->is_hungry()) {
    ReadStored(stored);
  }
  if (!status_.ok()) return;
  if (!stored.empty()) decompressor_->Feed(std::move(stored));
  bad_bytes_ = internal::InContext(
      name_, ended_ ? decompressor_->Finish() : decompressor_->Unpack(kChunkBytes, bytes));
}

void LineReader::ReadStored(std::string& bytes) {
  const size_t kept = bytes.size();
  if (supply_) {
    status_ = supply_(bytes);
    ended_ = status_.ok() && bytes.size() == kept;
    return;
  }
  if (wait_) status_ = wait_(file_);
  if (!status_.ok()) return;
  bytes.resize(kept + kChunkBytes);
  ssize_t size = 0;
  do {
    size = read(file_, &bytes[kept], kChunkBytes);
  } while (size < 0 && errno == EINTR);
  if (size < 0) status_ = absl::ErrnoToStatus(errno, Cat("cannot read ", name_));
  ended_ = size == 0;
  if (ended_ && converter_ != nullptr) status_ = internal::InContext(name_, converter_->Finish());
  bytes.resize(kept + static_cast<size_t>(std::max<ssize_t>(size, 0)));
}

}  // namespace tallymark::readers
