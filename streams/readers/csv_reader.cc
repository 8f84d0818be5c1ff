#include "readers/record_reader.h"

#include <algorithm>
#include <utility>

#include "readers/cells.h"
#include "readers/csv_header.h"
#include "readers/csv_splitter.h"
#include "readers/missing.h"
#include "tallymark/internal/status.h"

namespace tallymark::readers {
namespace {

using internal::Cat;
using internal::Counted;

// How often something was met, and the first line that had it.
struct Sightings {
  void Add(uint64_t line) {
    if (count++ == 0) first = line;
  }
  std::string Text() const { return Cat(Counted(count, "row"), ", first on line ", first); }

  uint64_t count = 0;
  uint64_t first = 0;
};

class CsvReader final : public RecordReader {
 public:
  CsvReader(LineReader& lines, CsvHeader header, std::span<const Wanted> columns,
            const Dialect& dialect)
      : lines_(lines),
        header_(std::move(header)),
        row_names_(dialect.row_names || header_.suggests_row_names ? 1 : 0),
        quoting_(dialect.quoting),
        splitter_(quoting_, /*keeps_spaces=*/lines.is_converted()) {
    header_.suggests_row_names &= !dialect.row_names;
    for (size_t i = 0; i < columns.size(); ++i) {
      header_.places[i] += row_names_;
      if (columns[i].holds == Holds::kNumber) number_places_.push_back(header_.places[i]);
    }
  }

  bool Next(Record& record) override {
    const std::vector<std::string_view>& cells = splitter_.cells();
    while (true) {
      record.line = lines_.position().lines + 1 - inner_lines_;
      if (!splitter_.Next(lines_, header_.separator)) return false;
      if (!splitter_.fault().empty() || !splitter_.is_blank()) break;
      if (cells.size() > 1) ++empty_rows_;
    }
    if (lines_.is_converted()) inner_lines_ = lines_.position().lines - record.line;
    const bool is_doubtful = quoting_ == Quoting::kUnknown && !splitter_.first_line().empty() &&
                             !SettleQuotes(record.line);
    record.fault = is_doubtful ? kRowsInQuotes : splitter_.fault();
    // Then the first row may have been the odd one.
    record.fault_is_fatal = header_.suggests_row_names && cells.size() == header_.width;
    record.guesses.clear();
    if (!record.fault.empty()) {
      lines_.SkipLine();
    } else if (!Fits(cells.size())) {
      record.fault = WrongWidth(cells.size() - row_names_, /*ends_empty=*/cells.back().empty());
      for (const size_t place : header_.places)
        record.guesses.push_back(place < cells.size() ? cells[place] : "");
      // A stray quote must not take the rows after it along.
      if (quoting_ == Quoting::kUnknown && !splitter_.last_line().empty() && SpansRows())
        lines_.SkipLine();
    } else {
      record.cells.clear();
      for (const size_t place : header_.places) record.cells.push_back(cells[place]);
      if (std::ranges::equal(header_.names, record.cells)) {
        record.fault =
            "the row repeats the header; give the files one by one instead of joining them";
      } else {
        TakeEntries(record);
      }
    }
    return true;
  }

  std::optional<CsvLayout> layout() const override {
    if (!header_.entries.empty()) return std::nullopt;
    return CsvLayout{header_.separator, header_.width + row_names_, header_.places,
                     header_.names,     quoting_ != Quoting::kOff,  lines_.is_converted()};
  }

  std::vector<std::string> Warnings() const override {
    std::vector<std::string> warnings;
    if (header_.suggests_row_names) {
      warnings.emplace_back(
          "each row's first cell was read as its name, as R writes them; confirm with `row_names`");
    }
    if (header_.may_be_a_row) {
      warnings.emplace_back(
          "a line of numbers was read as the header; if the file has none, pass `no_header`");
    }
    if (empty_rows_ > 0) {
      warnings.push_back(
          Cat("passed over ", Counted(empty_rows_, "row"), " in which every cell is empty"));
    }
    if (stray_quotes_.count > 0) {
      warnings.push_back(Cat("a stray quote was read as text in ", stray_quotes_.Text(),
                             "; confirm with `quoting` off"));
    }
    if (doubtful_cells_.count > 0) {
      warnings.push_back(Cat("a quoted cell holds lines that could be rows in ",
                             doubtful_cells_.Text(),
                             "; confirm with `quoting` on, or pass `quoting` off if they are"));
    }
    return warnings;
  }

  bool SuggestsDecimalComma() const override { return header_.separator != ','; }

 private:
  static constexpr std::string_view kRowsInQuotes =
      "a quote opens here and encloses lines that look like rows; pass `quoting` off if quotes are "
      "text, or `quoting` on if those lines are one cell";

  bool Fits(size_t cells) const {
    return cells >= header_.named_width + row_names_ && cells <= header_.width + row_names_;
  }
  bool IsAsWideAsARow(std::string_view line) const {
    return Fits(static_cast<size_t>(std::ranges::count(line, header_.separator)) + 1);
  }
  bool SpansRows() const {
    return IsAsWideAsARow(splitter_.first_line()) && IsAsWideAsARow(splitter_.last_line());
  }
  // For a line that is as wide as a row.
  bool HasItsNumbers(std::string_view line) const {
    CsvSplitter plain(Quoting::kOff);
    plain.SplitAtEverySeparator(line, header_.separator);
    return std::ranges::all_of(number_places_, [&](size_t place) {
      const std::string_view cell = plain.cells()[place];
      return LooseNumber(WithoutPercentSign(cell)) || cell.starts_with('[') ||
             MissingValues().HasValue(cell);
    });
  }

  // Many files quote nothing, so that a quote which starts a cell is only text. With tabs between
  // the cells that is so usual that the line is cut anew. False if the user has to say.
  bool SettleQuotes(uint64_t line) {
    const bool has_tabs = header_.separator == '\t';
    bool is_stray = !splitter_.fault().empty() || !Fits(splitter_.cells().size());
    if (!is_stray && !splitter_.last_line().empty() && SpansRows()) {
      const bool has_numbers =
          HasItsNumbers(splitter_.first_line()) && HasItsNumbers(splitter_.last_line());
      is_stray = has_numbers && (has_tabs || !number_places_.empty());
      if (is_stray && !has_tabs) return false;
      if (!is_stray && (has_tabs || has_numbers || lines_.record_lines() > 2))
        doubtful_cells_.Add(line);
    }
    if (is_stray && has_tabs && IsAsWideAsARow(splitter_.first_line())) {
      stray_quotes_.Add(line);
      splitter_.SplitAtEverySeparator(splitter_.first_line(), header_.separator);
      lines_.SkipLine();
    }
    return true;
  }

  // As in JSON, an entry past the end of its array is missing.
  void TakeEntries(Record& record) {
    for (const auto& [column, place] : header_.entries) {
      std::string_view& cell = record.cells[column];
      entries_.clear();
      if (SplitArray(cell, entries_)) {
        cell = place < entries_.size() ? entries_[place] : "";
      } else if (!MissingValues().HasValue(cell)) {
        record.fault = Cat("column ", internal::Quoted(header_.names[column]), ": ",
                           internal::Quoted(cell), " is not an array like [0.75, 0.25]");
      }
    }
  }

  std::string WrongWidth(size_t width, bool ends_empty) const {
    const bool has_header = !header_.names.empty();
    std::string fault =
        Cat("the row has ", Counted(width, "cell"), row_names_ > 0 ? " after its name" : "",
            has_header ? ", but the header has " : ", but the first has ", header_.named_width);
    if (header_.suggests_row_names)
      return fault +
             "; the first row's extra cell was taken for its name, so mend that row or pass "
             "`row_names`";
    if (width > header_.width) fault += "; quote any cell that holds the separator";
    if (width != header_.width + 1 || row_names_ > 0 || !has_header) return fault;
    return fault + (ends_empty ? ", or if each row ends in one, end the header so too"
                               : ", or pass `row_names` if each row starts with its name");
  }

  LineReader& lines_;
  CsvHeader header_;  // its places count the row's name
  size_t row_names_;  // how many cells come before the header's first
  Quoting quoting_;
  CsvSplitter splitter_;
  std::vector<size_t> number_places_;
  std::vector<std::string_view> entries_;
  uint64_t inner_lines_ = 0;  // those within the cells of a converted file, whose rows are counted
  uint64_t empty_rows_ = 0;
  Sightings stray_quotes_, doubtful_cells_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RecordReader>> OpenCsv(LineReader& lines,
                                                      std::span<const Wanted> columns,
                                                      const Dialect& dialect) {
  if (lines.is_converted()) {
    return std::make_unique<CsvReader>(lines, ConvertedHeader(columns.size()), columns,
                                       Dialect{.quoting = Quoting::kOn});
  }
  TALLYMARK_ASSIGN_OR_RETURN(header, dialect.has_header
                                         ? ReadCsvHeader(lines, columns, dialect.quoting)
                                         : NumberColumns(lines, columns, dialect.quoting));
  return std::make_unique<CsvReader>(lines, std::move(header), columns, dialect);
}

}  // namespace tallymark::readers
