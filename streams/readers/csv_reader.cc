#include "readers/record_reader.h"

#include <algorithm>
#include <utility>

#include "readers/cells.h"
#include "readers/csv_header.h"
#include "readers/csv_splitter.h"
#include "tallymark/internal/status.h"

namespace tallymark::readers {
namespace {

using internal::Cat;
using internal::Counted;

class CsvReader final : public RecordReader {
 public:
  CsvReader(LineReader& lines, CsvHeader header, const Dialect& dialect)
      : lines_(lines),
        header_(std::move(header)),
        row_names_(dialect.row_names || header_.suggests_row_names ? 1 : 0) {
    header_.suggests_row_names &= !dialect.row_names;
    for (size_t& place : header_.places) place += row_names_;
  }

  bool Next(Record& record) override {
    const std::vector<std::string_view>& cells = splitter_.cells();
    while (true) {
      record.line = lines_.position().lines + 1;
      if (!splitter_.Next(lines_, header_.separator)) return false;
      if (!splitter_.fault().empty() || !splitter_.is_blank()) break;
      if (cells.size() > 1) ++empty_rows_;
    }
    record.fault = splitter_.fault();
    // Then the first row may have been the odd one.
    record.fault_is_fatal = header_.suggests_row_names && cells.size() == header_.width;
    if (!record.fault.empty()) {
      lines_.SkipLine();
    } else if (const size_t width = cells.size() - row_names_;
               width < header_.named_width || width > header_.width) {
      record.fault = WrongWidth(width, /*ends_empty=*/cells.back().empty());
    } else {
      record.cells.clear();
      for (const size_t place : header_.places) record.cells.push_back(cells[place]);
      if (std::ranges::equal(header_.names, record.cells)) {
        record.fault =
            "the row repeats the header; give the files one by one instead of joining them";
      }
    }
    return true;
  }

  std::optional<CsvLayout> layout() const override {
    return CsvLayout{header_.separator, header_.width + row_names_, header_.places, header_.names};
  }

  std::vector<std::string> Warnings() const override {
    std::vector<std::string> warnings;
    if (header_.suggests_row_names) {
      warnings.emplace_back(
          "each row's first cell was read as its name, as R writes them; confirm with `row_names`");
    }
    if (empty_rows_ > 0) {
      warnings.push_back(
          Cat("passed over ", Counted(empty_rows_, "row"), " in which every cell is empty"));
    }
    return warnings;
  }

  bool SuggestsDecimalComma() const override { return header_.separator != ','; }

 private:
  std::string WrongWidth(size_t width, bool ends_empty) const {
    std::string fault =
        Cat("the row has ", Counted(width, "cell"), row_names_ > 0 ? " after its name" : "",
            ", but the header has ", header_.named_width);
    if (header_.suggests_row_names)
      return fault +
             "; the first row's extra cell was taken for its name, so mend that row or pass "
             "`row_names`";
    if (width > header_.width) fault += "; quote any cell that holds the separator";
    if (width != header_.width + 1 || row_names_ > 0) return fault;
    return fault + (ends_empty ? ", or if each row ends in one, end the header so too"
                               : ", or pass `row_names` if each row starts with its name");
  }

  LineReader& lines_;
  CsvHeader header_;  // its places count the row's name
  size_t row_names_;  // how many cells come before the header's first
  CsvSplitter splitter_;
  uint64_t empty_rows_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RecordReader>> OpenCsv(LineReader& lines,
                                                      std::span<const std::string> columns,
                                                      const Dialect& dialect) {
  TALLYMARK_ASSIGN_OR_RETURN(header, ReadCsvHeader(lines, columns));
  return std::make_unique<CsvReader>(lines, std::move(header), dialect);
}

}  // namespace tallymark::readers
