#ifndef TALLYMARK_READERS_LINE_READER_H_
#define TALLYMARK_READERS_LINE_READER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "readers/converter.h"
#include "readers/decompressor.h"
#include "readers/dialect.h"
#include "readers/transcoder.h"

namespace tallymark::readers {

// Cuts a file or a pipe into lines, which end in LF, CRLF or CR. It hands on a
// line as soon as it has arrived. It unpacks gzip and zstd, which it knows by their first bytes.
class LineReader {
 public:
  // A place between two lines.
  struct Position {
    uint64_t offset = 0;
    uint64_t lines = 0;     // how many are before it
    bool after_cr = false;  // so an LF here belongs to the last line
  };

  // "-" is standard input.
  static absl::StatusOr<std::unique_ptr<LineReader>> Open(const std::string& path,
                                                          const Dialect& dialect = {});

  // The lines that a Converter makes of the file.
  static absl::StatusOr<std::unique_ptr<LineReader>> OpenConverted(
      const std::vector<std::string>& command, const std::string& path,
      std::span<const Wanted> columns);

  LineReader(int file, std::string name) : file_(file), name_(std::move(name)) {}
  // The lines of plain UTF-8 that `supply` appends. It appends nothing at the end of input.
  LineReader(std::function<absl::Status(std::string&)> supply, std::string name)
      : name_(std::move(name)), started_(true), supply_(std::move(supply)) {}
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader();

  // Called before each read, with the file descriptor. If it fails, so does this.
  void BeforeEachRead(std::function<absl::Status(int)> wait) { wait_ = std::move(wait); }

  // What that hook, or a supply, gives in place of waiting for input.
  static absl::Status NothingYet() { return absl::UnavailableError("no input is ready"); }
  // After that status, it goes back to the mark, so that reading can go on. False after any other.
  bool Retry();

  // For readers whose records can span lines. Unless set, there is no such limit.
  void set_max_record_lines(uint64_t lines) { max_record_lines_ = lines; }
  uint64_t record_lines() const { return next_.lines - mark_.lines; }
  bool record_has_max_lines() const { return record_lines() >= max_record_lines_; }

  // The next line without its end, good until the next call. Nothing at the end
  // of input, after a failure, or if the line reaches more than kMaxRecordBytes
  // past the mark: status() and too_long() tell these apart.
  std::optional<std::string_view> Next();

  // Some of the next lines, up to an LF; perhaps none. They are good until the next
  // call, and stay unread until they are passed. Both move the mark.
  std::string_view WholeLines();
  void Pass(size_t bytes, uint64_t lines) {
    mark_ = next_ = {next_.offset + bytes, next_.lines + lines, false};
  }

  // Marks the start of a record. Rewind goes back to the last mark.
  void Mark() { mark_ = next_; }
  void Rewind() {
    next_ = mark_;
    ran_out_ = false;
  }

  // Moves the mark past the line that starts there, however long it is.
  void SkipLine();
  // If false, SkipLine gives up on a line that is too long, which may have no end.
  void set_skips_long_lines(bool skips) { skips_long_lines_ = skips; }

  // From 0 to 1, for a regular file.
  std::optional<double> share_read() const;

  bool is_converted() const { return converter_ != nullptr; }
  // Whether it is a regular file of plain UTF-8, as Seek and Peek need. That is known once a line
  // has been read.
  bool can_seek() const;
  // A supply must go on from the position. Peek may give fewer bytes than asked for.
  void Seek(const Position& position);
  std::string Peek(uint64_t offset, size_t size) const;

  uint64_t file_size() const;

  // False if one name has come to stand for another file between two Opens.
  bool HasSameFile(const LineReader& other) const;
  // Whether a line has been wanted that the input ended within, or before.
  bool ran_out() const { return ran_out_; }
  const absl::Status& status() const { return status_; }
  bool too_long() const { return too_long_; }
  const std::string& name() const { return name_; }
  const Position& position() const { return next_; }

  // The text that has arrived after the position.
  std::string_view Unread() const {
    return std::string_view(buffer_).substr(next_.offset - buffer_offset_);
  }

 private:
  bool Fill();
  bool is_regular_file() const;
  void ReadChunk(std::string& bytes);
  void ReadStored(std::string& bytes);
  void FinishLineEnd();

  int file_ = -1;
  std::string name_;
  std::unique_ptr<Converter> converter_;
  std::unique_ptr<Decompressor> decompressor_;
  std::unique_ptr<Transcoder> transcoder_;  // null for UTF-8
  std::string buffer_;                      // from the mark, or before it
  uint64_t buffer_offset_ = 0;
  Position mark_;
  Position next_;
  absl::Status status_;
  absl::Status bad_bytes_;  // becomes the status once the text before it has been read
  bool started_ = false;
  bool ended_ = false;
  uint64_t max_record_lines_ = UINT64_MAX;
  bool ran_out_ = false;
  bool too_long_ = false;
  bool skips_long_lines_ = true;
  std::function<absl::Status(int)> wait_;
  std::function<absl::Status(std::string&)> supply_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_LINE_READER_H_
