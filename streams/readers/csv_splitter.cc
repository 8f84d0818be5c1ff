#include "readers/csv_splitter.h"

#include "readers/cells.h"

namespace tallymark::readers {
namespace {

void Start(csv_parser& parser) {
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  // Its buffer grows by this much at a time, and by default so little that a long cell takes ages.
  csv_set_blk_size(&parser, size_t{1} << 16);
}

}  // namespace

CsvSplitter::CsvSplitter() { Start(parser_); }

CsvSplitter::~CsvSplitter() { csv_free(&parser_); }

bool CsvSplitter::Next(LineReader& lines, char separator) {
  cells_.clear();
  fault_ = {};
  lines.Mark();
  const std::optional<std::string_view> line = lines.Next();
  if (line) {
    const std::string_view text = WithoutByteOrderMark(*line);
    starts_quoted_ = text.starts_with('"');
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
    if (cells_.emplace_back(Trimmed(line.substr(0, end))).starts_with('"')) return false;
    if (end == std::string_view::npos || cells_.size() > kMaxColumns) return true;
    line.remove_prefix(end + 1);
  }
}

void CsvSplitter::SplitQuoted(std::string_view line, LineReader& lines, char separator) {
  const auto on_cell = [](void* text, size_t size, void* self) {
    auto& splitter = *static_cast<CsvSplitter*>(self);
    if (splitter.ends_.size() > kMaxColumns) return;
    splitter.unquoted_.append(static_cast<const char*>(text), size);
    splitter.ends_.push_back(splitter.unquoted_.size());
  };
  const auto on_record = [](int /*line_end*/, void* self) {
    static_cast<CsvSplitter*>(self)->record_ended_ = true;
  };
  const auto parse = [&](std::string_view text) {
    return csv_parse(&parser_, text.data(), text.size(), on_cell, on_record, this) == text.size();
  };
  cells_.clear();
  unquoted_.clear();
  ends_.clear();
  record_ended_ = false;
  csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  for (std::optional<std::string_view> next = line;; next = lines.Next()) {
    if (!next) {
      fault_ = "a quote opens here and is never closed";
    } else if (!parse(*next) || !parse("\n")) {
      fault_ =
          "a quote is unclosed or out of place; quote the whole cell, and double the quotes within "
          "it";
    }
    if (fault_.empty() && !record_ended_ && lines.record_has_max_lines())
      fault_ = "a quote opens here and is not closed within a few lines";
    if (record_ended_ || !fault_.empty()) break;
  }
  if (!fault_.empty()) {
    csv_free(&parser_);
    Start(parser_);
    return;
  }
  size_t start = 0;
  for (const size_t end : ends_) {
    cells_.push_back(Trimmed(std::string_view(unquoted_).substr(start, end - start)));
    start = end;
  }
}

}  // namespace tallymark::readers
