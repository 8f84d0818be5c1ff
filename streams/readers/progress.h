#ifndef TALLYMARK_READERS_PROGRESS_H_
#define TALLYMARK_READERS_PROGRESS_H_

// What a reader keeps in a checkpoint. docs/reference/format.md gives its bytes.

#include <cstdint>
#include <optional>
#include <string>

#include "readers/line_reader.h"
#include "tallymark/monitor.h"

namespace tallymark::readers {

// The most bytes that one checksum covers.
inline constexpr uint64_t kFingerprintBytes = 4096;

// It stays with a file that is renamed. An inode is soon used again, but not with the same birth.
struct FileId {
  uint64_t inode = 0;  // 0 if the file is unknown
  int64_t birth = 0;   // in nanoseconds, or 0 if the file system keeps none

  bool operator==(const FileId&) const = default;
};

// A place in one file of a log, and what that file is known by.
struct Cursor {
  LineReader::Position position;  // just after the last row that was taken
  uint64_t head_size = 0;         // the offset after the first row
  uint64_t head_checksum = 0;     // of the bytes before that
  uint64_t tail_checksum = 0;     // of the bytes before the position
  // Of the first bytes, as far as the position. The earliest checkpoints lack it.
  std::optional<uint64_t> start_checksum;
  FileId id;
  bool was_live = false;  // it had the log's own name, so a writer may still have it open
  std::string header;     // the text that stands in for its header, if it has none
  std::string learnt;     // as RowDecoder encodes it, or empty

  bool has_rows() const { return position.offset > 0; }
};

// The place in a log, which is a file and those that it has been rotated into.
struct LogPlace {
  Cursor current;
  std::optional<Cursor> previous;  // the file before, which may still get rows
  std::string header;              // the latest, for a file that has none
  // A rotated file that was last written by then, in nanoseconds, has nothing left to read.
  std::optional<int64_t> done_until;
};

struct Progress {
  LogPlace log;  // a pipe has none
  // How far ahead, in microseconds, the clock of some host was last seen to run, or 0.
  int64_t lead = 0;
  // As StreamQueries saves them, if the rows are items of queries.
  std::string queries;

  static absl::StatusOr<Progress> Of(const Bookmark& bookmark);
  Bookmark Marked() const;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_PROGRESS_H_
