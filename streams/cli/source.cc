#include "cli/source.h"

#include "cli/console.h"

namespace tallymark::cli {

using internal::Cat;

absl::StatusOr<Source> Source::Open(readers::LineReader& lines, const Input& input) {
  Source source(lines, input.schema, input.empty);
  TALLYMARK_ASSIGN_OR_RETURN(
      reader, readers::RecordReader::Open(lines, source.decoder_.columns(), input.dialect));
  source.reader_ = std::move(reader);
  return source;
}

bool Source::Next() {
  if (!reader_->Next(record_)) return false;
  fault_ = decoder_.Read(record_, row_);
  if (fault_) return true;
  if (const auto reason = judge_->Check(AnyRow::Of(row_))) {
    fault_ = decoder_.Explain(*reason, record_, row_);
  }
  return true;
}

std::string Source::Locate(const readers::Fault& fault) const {
  return Cat(lines_->name(), ":", record_.line, ": ", fault.message);
}

bool Source::Skip(const readers::Fault& fault) {
  if (++skipped_[fault.reason] > 1) return false;
  first_skipped_[fault.reason] = Cat(record_.line, ": ", fault.message);
  return true;
}

absl::Status Source::SkipOrStop(const readers::Fault& fault, bool skip_bad) {
  if (fault.fatal) return absl::InvalidArgumentError(Locate(fault));
  if (fault.reason != Rejection::kMissing && !skip_bad) {
    return absl::InvalidArgumentError(Locate(fault) + " (--skip-bad counts such rows and goes on)");
  }
  Skip(fault);
  return absl::OkStatus();
}

void Source::Summarize() const {
  for (const auto& [reason, first] : first_skipped_) {
    Warn(Cat(lines_->name(), ": skipped ", internal::Counted(skipped_[reason], "row"), " as ",
             Name(reason), ", first on line ", first));
  }
  for (const auto& remarks : {reader_->Remarks(), decoder_.Doubts(*reader_)}) {
    for (const std::string& remark : remarks) Warn(Cat(lines_->name(), ": ", remark));
  }
}

}  // namespace tallymark::cli
