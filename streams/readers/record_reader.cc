#include "readers/record_reader.h"

#include <algorithm>
#include <array>

#include "readers/cells.h"
#include "tallymark/internal/status.h"

namespace tallymark::readers {
namespace {

using namespace std::string_view_literals;

struct Foreign {
  std::string_view mark;
  std::string_view advice;
  size_t at = 0;  // where the mark is in the first line
};

constexpr std::string_view kJsonArray =
    "it is a JSON array; write one object a line, as jq -c '.[]' does";

constexpr std::string_view kPackedTwice = "it is compressed twice; unpack it once";

constexpr std::string_view kTar = "it is a tar archive; unpack it, and name the files";

constexpr auto kForeign = std::to_array<Foreign>({
    {"\xff\xfe\0\0"sv, "it is UTF-32 text; pass `encoding` UTF-32"},
    {"\xff\xfe"sv, "it is UTF-16 text; pass `encoding` UTF-16"},
    {"\xfe\xff"sv, "it is UTF-16 text; pass `encoding` UTF-16"},
    {"\x1f\x8b"sv, kPackedTwice},
    {"\x28\xb5\x2f\xfd"sv, kPackedTwice},
    {"\xfd\x37zXZ"sv, "it is compressed; pipe it in, as in: xz -dc FILE | tallymark eval - ..."},
    {"1AY&SY"sv, "it is compressed; pipe it in, as in: bzip2 -dc FILE | tallymark eval - ...", 4},
    {"ustar\0"sv, kTar, 257},
    {"ustar  \0"sv, kTar, 257},
    {"PAR1\x15"sv, "it is Parquet, which must be given by name, and neither piped nor packed"},
    {"ARROW1\0"sv, "it is an Arrow or Feather file; export it as CSV, or read it in Python"},
    {"PK\x03\x04"sv, "it is an Excel workbook or a zip archive; save it as CSV, or unpack it"},
    {"\xd0\xcf\x11\xe0"sv, "it is an Excel workbook; save it as CSV"},
    {"[{"sv, kJsonArray},
    {"\x89TLY"sv, "it is a saved state; read it with tallymark merge"},
});

}  // namespace

absl::StatusOr<std::unique_ptr<RecordReader>> RecordReader::Open(LineReader& lines,
                                                                 std::span<const Wanted> columns,
                                                                 const Dialect& dialect) {
  if (lines.is_converted()) return OpenCsv(lines, columns, dialect);
  std::string_view first;
  for (std::optional<std::string_view> line; first.empty() && (line = lines.Next());)
    first = Trimmed(WithoutByteOrderMark(*line));
  TALLYMARK_RETURN_IF_ERROR(lines.status());
  for (const Foreign& foreign : kForeign) {
    if (first.substr(std::min(foreign.at, first.size())).starts_with(foreign.mark))
      return absl::InvalidArgumentError(internal::Cat(lines.name(), ": ", foreign.advice));
  }
  if (first == "[")
    return absl::InvalidArgumentError(internal::Cat(lines.name(), ": ", kJsonArray));
  const bool blank = first.empty() && !lines.too_long();
  std::string_view name = lines.name();
  if (name.ends_with(".gz") || name.ends_with(".zst")) name = name.substr(0, name.rfind('.'));
  // Without a header, a blank text has no rows in either format.
  const bool json =
      first.starts_with('{') ||
      (blank && (name.ends_with(".jsonl") || name.ends_with(".ndjson") || !dialect.has_header));
  if (blank && !json)
    return absl::OutOfRangeError(
        internal::Cat(lines.name(), ": the file is empty, where a header should name the columns"));
  lines.Rewind();
  return json ? OpenJsonLines(lines, columns) : OpenCsv(lines, columns, dialect);
}

}  // namespace tallymark::readers
