#ifndef TALLYMARK_READERS_LOG_READER_H_
#define TALLYMARK_READERS_LOG_READER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "readers/feeder.h"
#include "readers/rotation.h"

namespace tallymark::readers {

// Gives a Feeder the rows of one file of a log, from a cursor on, as far as they are written. A
// record that is half written waits.
class LogReader {
 public:
  LogReader(Unread unread, Feeder& feeder);
  LogReader(const LogReader&) = delete;
  LogReader& operator=(const LogReader&) = delete;
  ~LogReader();

  // The failure of Begin or Read if the file no longer holds what it did.
  static absl::Status Truncated() { return absl::AbortedError("the file has been truncated"); }

  // Notes how much has been written, which is all that Begin and Read then see.
  void Look();
  // Reads the header, if that has been written and not yet read. A file without one takes `header`,
  // and any other replaces it. The former also goes on with the last record of the file `before`,
  // of which the files between the two hold the `middle`.
  absl::Status Begin(std::string& header, LogReader* before, std::string_view middle = {});
  absl::Status Read();
  // The same for a file that has ended, so that its last line needs no line end.
  absl::Status ReadToEnd(std::string& header);

  // Whether it is reading this very file, and has got this far.
  bool IsAt(const Unread& unread) const;
  // For a file that has ended without the rest of the record of the file before.
  void ForgetFileBefore();

  bool has_begun() const { return source_.has_value(); }
  bool has_rows() const { return cursor_.has_rows(); }
  bool was_live() const { return cursor_.was_live; }
  // Whether a record of the file before is to end in this one.
  bool awaits_rest() const { return before_ != nullptr; }
  // Whether it is a copy that was cut off within a record, which a later file goes on with.
  bool is_cut_off() const { return !was_live() && !fragment().empty(); }
  // Whether it is a copy that has no line end, and so at most a piece of one record.
  bool is_piece() const;
  // The half-written record, after Read.
  std::string_view fragment() const;
  const std::shared_ptr<LogFile>& file() const { return file_; }
  const Cursor& cursor();

 private:
  absl::Status Open(std::string header_text);
  absl::Status OpenOwn(std::string& header, std::string_view text);
  absl::Status GoToCursor();
  absl::Status Supply(std::string& bytes);
  void MoveTo(const LineReader::Position& position);
  void PassFragment(const std::string& header);
  uint64_t ChecksumBefore(uint64_t end);

  std::shared_ptr<LogFile> file_;
  Cursor cursor_;
  bool has_moved_ = false;  // since the cursor's checksums were worked out
  Feeder& feeder_;
  std::unique_ptr<LineReader> lines_;
  std::optional<Source> source_;

  uint64_t limit_ = 0;
  bool has_ended_ = false;
  std::optional<std::string> opening_;  // all that the lines get while they are read for a header
  LineReader::Position opening_end_;    // where the first row starts
  LogReader* before_ = nullptr;
  std::string carried_;  // the start of the first record, which the file before has
  uint64_t shift_ = 0;   // its size, by which the lines' offsets exceed the file's

  // Checksums are of the bytes as they were read, since the file may be truncated at any time.
  std::string start_;
  std::string recent_;
  uint64_t read_ = 0;  // the offset at which those end
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_LOG_READER_H_
