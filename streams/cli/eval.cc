#include <filesystem>
#include <map>

#include "cli/commands.h"
#include "cli/format.h"
#include "cli/input.h"
#include "tallymark/internal/status.h"
#include "tallymark/state_file.h"

namespace tallymark::cli {
namespace {

using internal::Cat;

absl::Status AddFile(const std::string& path, const readers::Schema& schema, bool skip_bad,
                     AnyAccumulator& accumulator) {
  TALLYMARK_ASSIGN_OR_RETURN(lines, readers::LineReader::Open(path));
  readers::RowDecoder decoder(schema);
  TALLYMARK_ASSIGN_OR_RETURN(reader, readers::RecordReader::Open(*lines, decoder.columns()));
  readers::Record record;
  readers::Row row;
  Rejections skipped;
  std::map<Rejection, std::string> first_skipped;
  while (reader->Next(record)) {
    std::optional<readers::Fault> fault = decoder.Decode(record, row);
    if (fault) {
      accumulator.Reject(fault->reason);
    } else if (accumulator.Add(row.truth, row.prediction, row.weight)) {
      continue;
    } else {
      fault =
          decoder.Explain(*accumulator.Check(row.truth, row.prediction, row.weight), record, row);
    }
    if (fault->ambiguous || (fault->reason != Rejection::kMissing && !skip_bad)) {
      return absl::InvalidArgumentError(
          Cat(lines->name(), ":", record.line, ": ", fault->message,
              fault->ambiguous ? "" : " (--skip-bad counts such rows and goes on)"));
    }
    if (++skipped[fault->reason] == 1)
      first_skipped[fault->reason] = Cat(record.line, ": ", fault->message);
  }
  for (const auto& [reason, first] : first_skipped) {
    Warn(Cat(lines->name(), ": skipped ", internal::Counted(skipped[reason], "row"), " as ",
             Name(reason), ", first on line ", first));
  }
  if (decoder.labels().MissedPositive()) {
    Warn(Cat(lines->name(), ": no label is ", internal::Quoted(*schema.positive),
             ", so every row is negative; check --positive"));
  }
  return lines->status();
}

}  // namespace

absl::Status Run(const EvalFlags& flags) {
  TALLYMARK_ASSIGN_OR_RETURN(input, Input::From(flags.input));
  for (const std::string& file : flags.files) {
    std::error_code absent;
    if (flags.save && std::filesystem::equivalent(file, *flags.save, absent)) {
      return UsageError(Cat("--save would overwrite the input ", internal::Printable(file)));
    }
  }
  AnyAccumulator accumulator = input.empty;
  for (const std::string& file : flags.files) {
    TALLYMARK_RETURN_IF_ERROR(AddFile(file, input.schema, flags.input.skip_bad, accumulator));
  }
  if (flags.save) TALLYMARK_RETURN_IF_ERROR(WriteStateFile(*flags.save, accumulator.Serialize()));
  return Print(Format(accumulator.Compute(), flags.format));
}

}  // namespace tallymark::cli
