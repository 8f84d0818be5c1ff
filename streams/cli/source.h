#ifndef TALLYMARK_CLI_SOURCE_H_
#define TALLYMARK_CLI_SOURCE_H_

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "cli/console.h"
#include "cli/plain_rows.h"
#include "dynamic/any_state.h"
#include "readers/row_decoder.h"

namespace tallymark::cli {

// The rows of one file, and what the user is told about those that are bad.
class Source {
 public:
  // `judge` says which values are in range. It and `lines` must outlive this.
  static absl::StatusOr<Source> Open(readers::LineReader& lines, const readers::Schema& schema,
                                     const AnyState& judge);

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
  const AnyState* judge_;
  readers::RowDecoder decoder_;
  std::unique_ptr<readers::RecordReader> reader_;
  readers::Record record_;
  readers::Row row_;
  std::optional<readers::Fault> fault_;
  Rejections skipped_;
  std::map<Rejection, std::string> first_skipped_;
};

// Reads a file as eval does. Calls take(row) for each row without a fault, which
// may return one of its own, and reject(row, reason) for each that is skipped.
// Given `plain`, the rows that need no more go there instead.
template <class Take, class Reject>
absl::Status ReadWhole(const std::string& path, const readers::Schema& schema,
                       const AnyState& judge, bool skip_bad, Take take, Reject reject,
                       const PlainRows& plain = {nullptr, 1}) {
  TALLYMARK_ASSIGN_OR_RETURN(lines, readers::LineReader::Open(path));
  TALLYMARK_ASSIGN_OR_RETURN(source, Source::Open(*lines, schema, judge));
  absl::Status status;
  const auto step = [&] {
    if (!source.Next()) return false;
    const std::optional<readers::Fault> fault =
        source.fault() ? source.fault() : take(source.row());
    if (fault) status = source.SkipOrStop(*fault, skip_bad);
    if (fault && status.ok()) reject(source.row(), fault->reason);
    return status.ok();
  };
  const auto scanner = plain.accumulator != nullptr ? source.Scanner() : std::nullopt;
  if (plain.threads > 1 && (!scanner || path == "-" || !lines->is_regular_file())) {
    Warn(internal::Cat(lines->name(), " is read on one thread: --threads is for a named CSV file, ",
                       "with one column of predicted numbers and no slices or windows"));
  }
  if (scanner) ReadPlainRows(plain, *scanner, path, *lines, step);
  while (!scanner && step()) {
  }
  TALLYMARK_RETURN_IF_ERROR(status);
  TALLYMARK_RETURN_IF_ERROR(lines->status());
  TALLYMARK_RETURN_IF_ERROR(source.CheckColumns());
  source.Summarize();
  return absl::OkStatus();
}

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_SOURCE_H_
