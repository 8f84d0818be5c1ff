#ifndef TALLYMARK_READERS_CSV_HEADER_H_
#define TALLYMARK_READERS_CSV_HEADER_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "readers/line_reader.h"

namespace tallymark::readers {

struct CsvHeader {
  char separator;
  std::vector<size_t> places;      // of the columns asked for
  std::vector<std::string> names;  // as the header spells them
  size_t width;
  size_t named_width;  // without unnamed columns at the end
  // Whether the rows look like those of R's write.table, whose names have no column.
  bool suggests_row_names;
};

// Reads up to the first line that holds all the columns, whatever their case. That
// settles the separator: a comma, tab, semicolon or pipe.
absl::StatusOr<CsvHeader> ReadCsvHeader(LineReader& lines, std::span<const std::string> columns);

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_CSV_HEADER_H_
