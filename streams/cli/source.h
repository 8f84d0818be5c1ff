#ifndef TALLYMARK_CLI_SOURCE_H_
#define TALLYMARK_CLI_SOURCE_H_

#include <map>
#include <memory>
#include <optional>
#include <string>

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
template <class Take, class Reject>
absl::Status ReadWhole(const std::string& path, const readers::Schema& schema,
                       const AnyState& judge, bool skip_bad, Take take, Reject reject) {
  TALLYMARK_ASSIGN_OR_RETURN(lines, readers::LineReader::Open(path));
  TALLYMARK_ASSIGN_OR_RETURN(source, Source::Open(*lines, schema, judge));
  while (source.Next()) {
    const std::optional<readers::Fault> fault =
        source.fault() ? source.fault() : take(source.row());
    if (!fault) continue;
    TALLYMARK_RETURN_IF_ERROR(source.SkipOrStop(*fault, skip_bad));
    reject(source.row(), fault->reason);
  }
  TALLYMARK_RETURN_IF_ERROR(lines->status());
  TALLYMARK_RETURN_IF_ERROR(source.CheckColumns());
  source.Summarize();
  return absl::OkStatus();
}

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_SOURCE_H_
