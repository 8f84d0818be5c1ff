#ifndef TALLYMARK_READERS_SOURCE_H_
#define TALLYMARK_READERS_SOURCE_H_

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "readers/input.h"
#include "readers/line_reader.h"
#include "readers/plain_scanner.h"

namespace tallymark::readers {

// Opens a file of text, or has the input's converter make text of the columns of a Parquet file.
absl::StatusOr<std::unique_ptr<LineReader>> OpenLines(const std::string& path, const Input& input,
                                                      const Schema& schema);

// The rows of one file, and what the user is told about those that are bad.
class Source {
 public:
  // The lines and the input must outlive this.
  static absl::StatusOr<Source> Open(LineReader& lines, const Input& input, const Schema& schema);

  // False at the end of input, or if reading has failed.
  bool Next();
  Row& row() { return row_; }
  const std::optional<Fault>& fault() const { return fault_; }
  uint64_t line() const { return record_.line; }

  // The fault's message, after the file and the line, which unless given is the current one.
  std::string Locate(const Fault& fault, std::optional<uint64_t> line = {}) const;
  // Notes that a row is left out. True if it is the first for its reason.
  bool Skip(const Fault& fault, std::optional<uint64_t> line = {});
  // The same, but it is a failure unless the row is missing a value or bad rows may be skipped.
  absl::Status SkipOrStop(const Fault& fault);
  // Warns of the rows that were skipped, and of what may have been misread.
  void Summarize() const;

  absl::Status CheckColumns() const { return reader_->CheckColumns(); }
  RowDecoder& decoder() { return decoder_; }
  std::optional<CsvLayout> layout() const { return reader_->layout(); }
  std::optional<PlainScanner> Scanner() const {
    const std::optional<CsvLayout> layout = reader_->layout();
    return layout ? PlainScanner::For(decoder_, *layout) : std::nullopt;
  }

 private:
  Source(LineReader& lines, const Input& input, const Schema& schema)
      : lines_(&lines),
        input_(&input),
        decoder_(lines.is_converted() ? schema.OfConverted() : schema, input.like) {}

  LineReader* lines_;
  const Input* input_;
  RowDecoder decoder_;
  std::unique_ptr<RecordReader> reader_;
  Record record_;
  Row row_;
  std::optional<Fault> fault_;
  Rejections skipped_;
  std::map<Rejection, std::string> first_skipped_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_SOURCE_H_
