#ifndef TALLYMARK_READERS_CSV_READER_H_
#define TALLYMARK_READERS_CSV_READER_H_

#include <memory>
#include <span>
#include <string>

#include "readers/record_reader.h"

namespace tallymark::readers {

// Reads up to the header, as ReadCsvHeader does.
absl::StatusOr<std::unique_ptr<RecordReader>> OpenCsv(LineReader& lines,
                                                      std::span<const std::string> columns,
                                                      const Dialect& dialect);

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_CSV_READER_H_
