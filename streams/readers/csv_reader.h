#ifndef TALLYMARK_READERS_CSV_READER_H_
#define TALLYMARK_READERS_CSV_READER_H_

#include <memory>
#include <span>
#include <string>

#include "readers/record_reader.h"

namespace tallymark::readers {

// The header is the first line that holds all the columns, whatever their case,
// and it settles the separator: a comma, tab, semicolon or pipe.
absl::StatusOr<std::unique_ptr<RecordReader>> OpenCsv(LineReader& lines,
                                                      std::span<const std::string> columns);

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_CSV_READER_H_
