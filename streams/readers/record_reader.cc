#include "readers/record_reader.h"

#include <array>

#include "readers/cells.h"
#include "readers/csv_reader.h"
#include "readers/json_reader.h"
#include "tallymark/internal/status.h"

namespace tallymark::readers {
namespace {

using namespace std::string_view_literals;

struct Foreign {
  std::string_view start;
  std::string_view advice;
};

constexpr std::string_view kJsonArray =
    "it is a JSON array; write one object a line, as jq -c '.[]' does";

constexpr auto kForeign = std::to_array<Foreign>({
    {"\xff\xfe"sv, "it is UTF-16 or UTF-32 text; convert it to UTF-8, as iconv -t UTF-8 does"},
    {"\xfe\xff"sv, "it is UTF-16 text; convert it to UTF-8, as iconv -t UTF-8 does"},
    {"\x1f\x8b"sv, "it is compressed; pipe it in, as in: gzip -dc FILE | tallymark eval - ..."},
    {"PAR1\x15"sv, "it is a Parquet file; export it as CSV"},
    {"PK\x03\x04"sv, "it is a workbook or a zip archive; export it as CSV"},
    {"[{"sv, kJsonArray},
    {"\x89TLY"sv, "it is a saved state; read it with tallymark merge"},
});

}  // namespace

absl::StatusOr<std::unique_ptr<RecordReader>> RecordReader::Open(
    LineReader& lines, std::span<const std::string> columns) {
  std::string_view first;
  for (std::optional<std::string_view> line; first.empty() && (line = lines.Next());)
    first = Trimmed(WithoutByteOrderMark(*line));
  TALLYMARK_RETURN_IF_ERROR(lines.status());
  for (const Foreign& foreign : kForeign) {
    if (first.starts_with(foreign.start))
      return absl::InvalidArgumentError(internal::Cat(lines.name(), ": ", foreign.advice));
  }
  if (first == "[")
    return absl::InvalidArgumentError(internal::Cat(lines.name(), ": ", kJsonArray));
  const bool blank = first.empty() && !lines.too_long();
  const bool json =
      first.starts_with('{') ||
      (blank && (lines.name().ends_with(".jsonl") || lines.name().ends_with(".ndjson")));
  if (blank && !json)
    return absl::OutOfRangeError(
        internal::Cat(lines.name(), ": the file is empty, where a header should name the columns"));
  lines.Rewind();
  return json ? OpenJsonLines(lines, columns) : OpenCsv(lines, columns);
}

}  // namespace tallymark::readers
