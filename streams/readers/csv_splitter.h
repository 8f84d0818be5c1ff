#ifndef TALLYMARK_READERS_CSV_SPLITTER_H_
#define TALLYMARK_READERS_CSV_SPLITTER_H_

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "readers/line_reader.h"

namespace tallymark::readers {

// Cuts records into cells, as RFC 4180 does. A quote within an unquoted cell is text.
class CsvSplitter {
 public:
  // `keeps_spaces` is for those within quotes.
  explicit CsvSplitter(Quoting quoting, bool keeps_spaces = false)
      : quoting_(quoting), keeps_spaces_(keeps_spaces) {}

  // Marks and reads a record; false at the end of input. After a fault, call
  // SkipLine, so that a stray quote cannot swallow the rows after it.
  bool Next(LineReader& lines, char separator);

  // Without spaces around them. Good until the next call.
  const std::vector<std::string_view>& cells() const { return cells_; }
  bool is_blank() const { return std::ranges::all_of(cells_, &std::string_view::empty); }
  bool starts_quoted() const { return starts_quoted_; }
  // Empty unless the record could not be cut.
  std::string_view fault() const { return fault_; }

  // The record's first line, if a cell of it starts with a quote, and its last, if it has several.
  // Otherwise they are empty.
  std::string_view first_line() const { return first_line_; }
  std::string_view last_line() const { return last_line_; }

  // Cuts one line at every separator, in place of the record. The line must outlive the cells.
  void SplitAtEverySeparator(std::string_view line, char separator);

 private:
  bool SplitPlain(std::string_view line, char separator);
  void SplitQuoted(std::string_view line, LineReader& lines, char separator);
  bool TakeQuoted(std::string_view& rest, LineReader& lines);

  Quoting quoting_;
  bool keeps_spaces_;
  std::string first_line_, last_line_;
  std::string unquoted_;
  std::vector<size_t> ends_;  // of the cells in unquoted_
  bool starts_quoted_ = false;
  std::vector<std::string_view> cells_;
  std::string_view fault_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_CSV_SPLITTER_H_
