#ifndef TALLYMARK_READERS_RECORD_READER_H_
#define TALLYMARK_READERS_RECORD_READER_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "readers/line_reader.h"

namespace tallymark::readers {

struct Record {
  uint64_t line = 0;  // where it starts, from 1
  // The text of each column asked for, without spaces around it. Good until the
  // next record is read.
  std::vector<std::string_view> cells;
  // If not empty, why the record could not be cut into cells.
  std::string fault;
};

// Reads chosen columns of a table, a record at a time, in constant memory.
class RecordReader {
 public:
  // Reads up to the header. `lines` must outlive the result.
  static absl::StatusOr<std::unique_ptr<RecordReader>> Open(LineReader& lines,
                                                            std::span<const std::string> columns);

  virtual ~RecordReader() = default;

  // Skips blank records. False at the end, or if the LineReader has failed.
  virtual bool Next(Record& record) = 0;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_RECORD_READER_H_
