#ifndef TALLYMARK_READERS_CSV_HEADER_H_
#define TALLYMARK_READERS_CSV_HEADER_H_

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "readers/line_reader.h"

namespace tallymark::readers {

struct CsvHeader {
  char separator;
  std::vector<size_t> places;      // of the columns asked for
  std::vector<std::string> names;  // as the header spells them; none without a header
  size_t width;
  size_t named_width;  // without unnamed columns at the end
  // Whether the rows look like those of R's write.table, whose names have no column.
  bool suggests_row_names = false;
  // For each column like probs[1]: its index among those asked for, and its place in the array.
  std::vector<std::pair<size_t, size_t>> entries = {};
  bool may_be_a_row = false;  // the columns were asked for by number
};

// Reads up to the first line that holds all the columns, whatever their case. That
// settles the separator: a comma, tab, semicolon or pipe.
absl::StatusOr<CsvHeader> ReadCsvHeader(LineReader& lines, std::span<const Wanted> columns,
                                        Quoting quoting);

// For a file without a header, whose columns are named 1, 2, 3 and so on. Its first row settles the
// separator and the width, and stays unread.
absl::StatusOr<CsvHeader> NumberColumns(LineReader& lines, std::span<const Wanted> columns,
                                        Quoting quoting);

// That of what a Converter writes.
CsvHeader ConvertedHeader(size_t columns);

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_CSV_HEADER_H_
