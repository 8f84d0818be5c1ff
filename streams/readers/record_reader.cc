#include "readers/record_reader.h"

#include <array>

#include "readers/csv_reader.h"
#include "tallymark/internal/status.h"

namespace tallymark::readers {
namespace {

using namespace std::string_view_literals;

struct Foreign {
  std::string_view start;
  std::string_view advice;
};

constexpr auto kForeign = std::to_array<Foreign>({
    {"\xff\xfe"sv, "it is UTF-16 or UTF-32 text; convert it to UTF-8, as iconv -t UTF-8 does"},
    {"\xfe\xff"sv, "it is UTF-16 text; convert it to UTF-8, as iconv -t UTF-8 does"},
    {"\x1f\x8b"sv, "it is compressed; pipe it in, as in: gzip -dc FILE | tallymark eval - ..."},
    {"PAR1\x15"sv, "it is a Parquet file; export it as CSV"},
    {"PK\x03\x04"sv, "it is a workbook or a zip archive; export it as CSV"},
    {"\x89TLY"sv, "it is a saved state; read it with tallymark merge"},
});

}  // namespace

absl::StatusOr<std::unique_ptr<RecordReader>> RecordReader::Open(
    LineReader& lines, std::span<const std::string> columns) {
  const std::string_view first = lines.Next().value_or("");
  TALLYMARK_RETURN_IF_ERROR(lines.status());
  for (const Foreign& foreign : kForeign) {
    if (first.starts_with(foreign.start))
      return absl::InvalidArgumentError(internal::Cat(lines.name(), ": ", foreign.advice));
  }
  lines.Rewind();
  return OpenCsv(lines, columns);
}

}  // namespace tallymark::readers
