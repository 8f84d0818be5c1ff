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
  bool fault_is_fatal = false;  // it affects the whole file
  // With a fault, what stands where the cells should, if the line merely has too few or too many.
  std::vector<std::string_view> guesses = {};
};

// Where the chosen columns are in each line of a CSV file.
struct CsvLayout {
  char separator;
  size_t width;
  std::span<const size_t> places;
  std::span<const std::string> names;  // as the header spells them, if there is one
  bool has_quoting;
  bool keeps_spaces;  // around a quoted text, as a converted file does
};

// Reads chosen columns of a table, a record at a time, in constant memory.
class RecordReader {
 public:
  // Reads up to the header. `lines` must outlive the result. The text is JSON
  // Lines if it starts with a brace, and CSV otherwise. Fails with kOutOfRange if
  // it is blank and should have a header, unless its name says JSON Lines.
  static absl::StatusOr<std::unique_ptr<RecordReader>> Open(LineReader& lines,
                                                            std::span<const Wanted> columns,
                                                            const Dialect& dialect = {});

  virtual ~RecordReader() = default;

  // Skips blank records. False at the end, or if the LineReader has failed.
  virtual bool Next(Record& record) = 0;

  // Absent unless the file is CSV, and each column is a whole cell.
  virtual std::optional<CsvLayout> layout() const { return std::nullopt; }

  // These three are for the end of input. What the user should know of the file:
  virtual std::vector<std::string> Warnings() const { return {}; }
  // Fails if records came, and none had some column. Only a header shows that sooner.
  virtual absl::Status CheckColumns() const { return absl::OkStatus(); }
  // Whether it is the kind of file in which numbers often have decimal commas.
  virtual bool SuggestsDecimalComma() const { return false; }
};

// Reads up to the header, as ReadCsvHeader does.
absl::StatusOr<std::unique_ptr<RecordReader>> OpenCsv(LineReader& lines,
                                                      std::span<const Wanted> columns,
                                                      const Dialect& dialect);

// Each line is an object. A column is one of its keys or, failing that, a path into it, such as
// outputs.probs[1]. An absent key and a null give an empty cell.
std::unique_ptr<RecordReader> OpenJsonLines(LineReader& lines, std::span<const Wanted> columns);

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_RECORD_READER_H_
