#ifndef TALLYMARK_READERS_CSV_SPLITTER_H_
#define TALLYMARK_READERS_CSV_SPLITTER_H_

#include <csv.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "readers/line_reader.h"

namespace tallymark::readers {

// Cuts records into cells. libcsv reads those that have a quoted cell; the
// others are simply split at each separator.
class CsvSplitter {
 public:
  CsvSplitter();
  CsvSplitter(const CsvSplitter&) = delete;
  CsvSplitter& operator=(const CsvSplitter&) = delete;
  ~CsvSplitter();

  // Marks and reads a record; false at the end of input. After a fault, call
  // SkipLine, so that a stray quote cannot swallow the rows after it.
  bool Next(LineReader& lines, char separator);

  // Without spaces around them. Good until the next call.
  const std::vector<std::string_view>& cells() const { return cells_; }
  bool is_blank() const { return std::ranges::all_of(cells_, &std::string_view::empty); }
  bool starts_quoted() const { return starts_quoted_; }
  // Empty unless the record could not be cut.
  std::string_view fault() const { return fault_; }

 private:
  bool SplitPlain(std::string_view line, char separator);
  void SplitQuoted(std::string_view line, LineReader& lines, char separator);

  csv_parser parser_;
  std::string unquoted_;
  std::vector<size_t> ends_;  // of the cells in unquoted_
  bool record_ended_ = false;
  bool starts_quoted_ = false;
  std::vector<std::string_view> cells_;
  std::string_view fault_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_CSV_SPLITTER_H_
