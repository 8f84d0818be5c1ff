#ifndef TALLYMARK_READERS_LOG_FILE_H_
#define TALLYMARK_READERS_LOG_FILE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "readers/decompressor.h"
#include "readers/progress.h"

namespace tallymark::readers {

struct FileStatus {
  FileId id;
  uint64_t size = 0;
  int64_t modified = 0;  // in nanoseconds
  bool is_regular = false;

  // It follows links. "-" is standard input.
  static std::optional<FileStatus> Of(const std::string& path);
};

// The text of one file of a log, unpacked if it is compressed. It starts after any NULs, which a
// writer leaves if it keeps its offset in a file that has been truncated.
class LogFile {
 public:
  static absl::StatusOr<std::shared_ptr<LogFile>> Open(const std::string& path);

  LogFile(int file, std::string name);
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;
  ~LogFile();

  // Fewer bytes at the end of the text, or after a failure.
  std::string At(uint64_t offset, size_t size);
  // That of the bytes just before an offset, if the text reaches it.
  std::optional<uint64_t> ChecksumBefore(uint64_t end);
  // That of the text, for which a compressed file is read through.
  uint64_t Size();

  // Whether the text is known by this cursor's first row, and by its first bytes.
  bool HasHeadOf(const Cursor& cursor);
  bool HasStartOf(const Cursor& cursor);
  // Whether the text up to the cursor is what was read there.
  bool Has(const Cursor& cursor);
  // Whether all of the text is at the start of the other's.
  bool IsCopyOf(LogFile& other);

  // These are as they were when the file was opened.
  const std::string& name() const { return name_; }
  const FileStatus& opened() const { return opened_; }
  const std::string& start() const { return start_; }
  bool is_packed() const { return decompressor_ != nullptr; }
  // The size of the text that a file of this size holds, unless it is compressed.
  uint64_t TextSize(const FileStatus& status) const;

  FileStatus Status() const;
  const absl::Status& error() const { return error_; }

 private:
  std::string Stored(uint64_t offset, size_t size);
  std::string Unpacked(uint64_t offset, size_t size);
  bool UnpackMore();
  void SkipHole();

  int file_;
  std::string name_;
  FileStatus opened_;
  uint64_t hole_ = 0;
  std::string start_;
  absl::Status error_;

  std::unique_ptr<Decompressor> decompressor_;
  uint64_t fed_ = 0;
  std::string unpacked_;  // the latest of it
  uint64_t unpacked_offset_ = 0;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_LOG_FILE_H_
