#ifndef TALLYMARK_CLI_SOURCE_H_
#define TALLYMARK_CLI_SOURCE_H_

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "cli/input.h"
#include "dynamic/any_state.h"
#include "readers/row_decoder.h"

namespace tallymark::cli {

// The rows of one file, and what the user is told about those that are bad.
class Source {
 public:
  // Both must outlive this.
  static absl::StatusOr<Source> Open(readers::LineReader& lines, const Input& input);

  // False at the end of input, or if reading has failed.
  bool Next();
  readers::Row& row() { return row_; }
  const std::optional<readers::Fault>& fault() const { return fault_; }

  // The fault's message, after the current file and line.
  std::string Locate(const readers::Fault& fault) const;

  // Notes that the current row is left out. True if it is the first for its reason.
  bool Skip(const readers::Fault& fault);

  // Skips the row as eval does: a failure unless it is missing a value, or bad
  // rows may be skipped.
  absl::Status SkipOrStop(const readers::Fault& fault, bool skip_bad);

  // Warns of skipped rows and of doubts.
  void Summarize() const;

  absl::Status CheckColumns() const { return reader_->CheckColumns(); }
  readers::RowDecoder& decoder() { return decoder_; }

  std::optional<readers::PlainScanner> Scanner() const {
    const std::optional<readers::CsvLayout> layout = reader_->layout();
    return layout ? decoder_.Scanner(*layout) : std::nullopt;
  }

 private:
  Source(readers::LineReader& lines, const readers::Schema& schema, const AnyState& judge)
      : lines_(&lines), judge_(&judge), decoder_(schema) {}

  readers::LineReader* lines_;
  const AnyState* judge_;  // says which values are in range
  readers::RowDecoder decoder_;
  std::unique_ptr<readers::RecordReader> reader_;
  readers::Record record_;
  readers::Row row_;
  std::optional<readers::Fault> fault_;
  Rejections skipped_;
  std::map<Rejection, std::string> first_skipped_;
};

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_SOURCE_H_
