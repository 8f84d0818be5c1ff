#include "readers/csv_splitter.h"

#include "readers/cells.h"

namespace tallymark::readers {

bool CsvSplitter::Next(LineReader& lines, char separator) {
  cells_.clear();
  first_line_.clear();
  last_line_.clear();
  fault_ = {};
  lines.Mark();
  const std::optional<std::string_view> line = lines.Next();
  if (line) {
    const std::string_view text = WithoutByteOrderMark(*line);
    starts_quoted_ = quoting_ != Quoting::kOff && text.starts_with('"');
    if (!SplitPlain(text, separator)) SplitQuoted(text, lines, separator);
    if (cells_.size() > kMaxColumns) {
      fault_ = kTooManyColumns;
      cells_.clear();
    }
  } else if (lines.too_long()) {
    fault_ = kLineTooLong;
  }
  return lines.status().ok() && (line || !fault_.empty());
}

bool CsvSplitter::SplitPlain(std::string_view line, char separator) {
  while (true) {
    const size_t end = line.find(separator);
    if (cells_.emplace_back(Trimmed(line.substr(0, end))).starts_with('"') &&
        quoting_ != Quoting::kOff)
      return false;
    if (end == std::string_view::npos || cells_.size() > kMaxColumns) return true;
    line.remove_prefix(end + 1);
  }
}

void CsvSplitter::SplitAtEverySeparator(std::string_view line, char separator) {
  cells_.clear();
  fault_ = {};
  for (size_t end = 0; end != std::string_view::npos && cells_.size() <= kMaxColumns;) {
    end = line.find(separator);
    const std::string_view cell = Trimmed(line.substr(0, end));
    // Such a cell must mean what it does on a line without a stray quote.
    const bool is_quoted = cell.starts_with('"') && cell.find('"', 1) == cell.size() - 1;
    cells_.push_back(is_quoted ? Trimmed(cell.substr(1, cell.size() - 2)) : cell);
    line.remove_prefix(end + 1);
  }
}

void CsvSplitter::SplitQuoted(std::string_view line, LineReader& lines, char separator) {
  const std::string_view spaces = separator == '\t' ? " " : " \t";
  const auto skip_spaces = [&] {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(spaces)));
  };
  first_line_ = line;
  cells_.clear();
  unquoted_.clear();
  ends_.clear();
  while (ends_.size() <= kMaxColumns) {
    skip_spaces();
    if (line.starts_with('"')) {
      if (!TakeQuoted(line, lines)) return;
      skip_spaces();
    } else {
      const std::string_view cell = line.substr(0, line.find(separator));
      unquoted_ += cell;
      line.remove_prefix(cell.size());
    }
    ends_.push_back(unquoted_.size());
    if (line.empty()) break;
    if (line.front() != separator) {
      fault_ =
          "a quote is unclosed or out of place; quote the whole cell, and double the quotes within "
          "it, or pass `quoting` off";
      return;
    }
    line.remove_prefix(1);
  }
  size_t start = 0;
  for (const size_t end : ends_) {
    const std::string_view cell = std::string_view(unquoted_).substr(start, end - start);
    cells_.push_back(keeps_spaces_ ? cell : Trimmed(cell));
    start = end;
  }
}

// Reads from an opening quote to just past the closing one, which may be on a later line.
bool CsvSplitter::TakeQuoted(std::string_view& rest, LineReader& lines) {
  rest.remove_prefix(1);
  while (true) {
    const size_t quote = rest.find('"');
    unquoted_ += rest.substr(0, quote);
    if (quote != std::string_view::npos) {
      rest.remove_prefix(quote + 1);
      if (!rest.starts_with('"')) return true;
      unquoted_ += '"';
      rest.remove_prefix(1);
    } else if (lines.record_has_max_lines()) {
      fault_ = "a quote opens here and is not closed within a few lines";
      return false;
    } else if (const std::optional<std::string_view> next = lines.Next()) {
      unquoted_ += '\n';
      rest = last_line_ = *next;
    } else {
      fault_ = "a quote opens here and is never closed; if quotes are text, pass `quoting` off";
      return false;
    }
  }
}

}  // namespace tallymark::readers
