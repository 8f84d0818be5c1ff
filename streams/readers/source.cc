#include "readers/source.h"

#include <filesystem>

namespace tallymark::readers {

using text::Cat;

absl::StatusOr<std::unique_ptr<LineReader>> OpenLines(const std::string& path, const Input& input,
                                                      const Schema& schema) {
  std::error_code absent;
  const bool converts = !input.converter.empty();
  const bool is_folder = path != "-" && std::filesystem::is_directory(path, absent);
  if (!is_folder && !IsParquet(path)) return LineReader::Open(path, input.dialect);
  if (converts)
    return LineReader::OpenConverted(input.converter, path,
                                     RowDecoder(schema, input.like).columns());
  return absl::InvalidArgumentError(
      Cat(text::Printable(path),
          is_folder ? ": it is a directory; name its files, as with *.csv; for Parquet, "
                    : ": it is a Parquet file; ",
          "use the command that comes with pip install 'tallymark[arrow]', or tallymark.evaluate "
          "in Python, or export it as CSV"));
}

absl::StatusOr<Source> Source::Open(LineReader& lines, const Input& input, const Schema& schema) {
  Source source(lines, input, schema);
  TALLYMARK_ASSIGN_OR_RETURN(reader,
                             RecordReader::Open(lines, source.decoder_.columns(), input.dialect));
  source.reader_ = std::move(reader);
  return source;
}

bool Source::Next() {
  if (!reader_->Next(record_)) return false;
  fault_ = decoder_.Read(record_, row_);
  return true;
}

std::string Source::Locate(const Fault& fault, std::optional<uint64_t> line) const {
  return Cat(lines_->name(), lines_->is_converted() ? ": row " : ":", line.value_or(record_.line),
             ": ", fault.message);
}

bool Source::Skip(const Fault& fault, std::optional<uint64_t> line) {
  if (++skipped_[fault.reason] > 1) return false;
  first_skipped_[fault.reason] = Cat(line.value_or(record_.line), ": ", fault.message);
  return true;
}

absl::Status Source::SkipOrStop(const Fault& fault) {
  if (fault.fatal) return absl::InvalidArgumentError(Locate(fault));
  if (fault.reason != Rejection::kMissing && !input_->skip_bad) {
    return absl::InvalidArgumentError(Locate(fault) + " (`skip_bad` counts such rows and goes on)");
  }
  Skip(fault);
  return absl::OkStatus();
}

void Source::Summarize() const {
  for (const auto& [reason, first] : first_skipped_) {
    const char* const with = !input_->schema.query   ? ""
                             : skipped_[reason] == 1 ? ", with any query that it names"
                                                     : ", with any queries that they name";
    input_->Warn(Cat(lines_->name(), ": skipped ", text::Counted(skipped_[reason], "row"), " as ",
                     Name(reason), with, ", first on ", lines_->is_converted() ? "row " : "line ",
                     first));
  }
  for (const auto& warnings : {reader_->Warnings(), decoder_.Warnings(*reader_)}) {
    for (const std::string& warning : warnings) input_->Warn(Cat(lines_->name(), ": ", warning));
  }
}

}  // namespace tallymark::readers
