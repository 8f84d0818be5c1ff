#include "readers/csv_reader.h"

#include <algorithm>
#include <tuple>

#include "readers/cells.h"
#include "readers/csv_splitter.h"
#include "tallymark/internal/status.h"

namespace tallymark::readers {
namespace {

using internal::Cat;
using internal::Counted;
using internal::Quoted;

constexpr uint64_t kMostTitleLines = 30;

// The cells with exactly this name or, failing that, with it in another case.
std::vector<size_t> Matches(std::span<const std::string_view> cells, std::string_view name) {
  std::vector<size_t> exact;
  std::vector<size_t> loose;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (SameWord(cells[i], name)) (cells[i] == name ? exact : loose).push_back(i);
  }
  return exact.empty() ? loose : exact;
}

// The line that came nearest to being the header.
struct NearMiss {
  size_t found = 0;
  size_t width = 0;
  std::string complaint = "no line near the top names the columns";
};

std::string Listing(std::span<const std::string_view> cells) {
  constexpr size_t kMostListed = 40;
  std::vector<std::string> names;
  for (const std::string_view cell : cells.first(std::min(cells.size(), kMostListed)))
    names.push_back(Quoted(cell));
  if (cells.size() > kMostListed) names.emplace_back("...");
  return internal::Join(names);
}

bool AllEmpty(std::span<const std::string_view> cells) {
  return std::all_of(cells.begin(), cells.end(),
                     [](std::string_view cell) { return cell.empty(); });
}

class CsvReader final : public RecordReader {
 public:
  explicit CsvReader(LineReader& lines) : lines_(lines) {}

  absl::Status ReadHeader(std::span<const std::string> columns) {
    NearMiss nearest;
    for (bool more = true;
         more && lines_.position().lines <= kMostTitleLines && !lines_.too_long();) {
      const uint64_t line = lines_.position().lines + 1;
      lines_.Mark();
      for (const char separator : {',', '\t', ';', '|'}) {
        separator_ = separator;
        lines_.Rewind();
        more = splitter_.Next(lines_, separator);
        TALLYMARK_RETURN_IF_ERROR(lines_.status());
        if (more && HoldsAll(columns, line, nearest)) return UseHeader(columns, line);
      }
      if (!lines_.too_long()) lines_.SkipLine();
    }
    return absl::InvalidArgumentError(Cat(lines_.name(), ": ", nearest.complaint));
  }

  bool Next(Record& record) override {
    const std::vector<std::string_view>& cells = splitter_.cells();
    while (true) {
      record.line = lines_.position().lines + 1;
      if (!splitter_.Next(lines_, separator_)) return false;
      if (!splitter_.fault().empty() || !AllEmpty(cells)) break;
      if (cells.size() > 1) ++empty_rows_;
    }

    record.fault = splitter_.fault();
    if (!record.fault.empty()) {
      lines_.SkipLine();
    } else if (cells.size() < named_width_ || cells.size() > header_width_) {
      record.fault =
          Cat("the row has ", Counted(cells.size(), "cell"), ", but the header has ", named_width_,
              cells.size() > named_width_ ? "; quote any cell that holds the separator" : "");
    } else {
      record.cells.clear();
      for (const size_t index : indexes_) record.cells.push_back(cells[index]);
      if (std::equal(names_.begin(), names_.end(), record.cells.begin())) {
        record.fault =
            "the row repeats the header; give the files one by one instead of joining them";
      }
    }
    return true;
  }

  std::optional<CsvLayout> layout() const override {
    // A line of numbers could then be the header again.
    if (std::ranges::all_of(names_, [](const auto& name) { return PlainNumber(name).has_value(); }))
      return std::nullopt;
    return CsvLayout{separator_, header_width_, indexes_};
  }

  std::vector<std::string> Remarks() const override {
    if (empty_rows_ == 0) return {};
    return {Cat("passed over ", Counted(empty_rows_, "row"), " in which every cell is empty")};
  }

  bool SuggestsDecimalComma() const override { return separator_ == ';'; }

 private:
  bool HoldsAll(std::span<const std::string> columns, uint64_t line, NearMiss& nearest) const {
    const std::vector<std::string_view>& cells = splitter_.cells();
    if (!splitter_.fault().empty() && nearest.width == 0)
      nearest.complaint = Cat("line ", line, ": ", splitter_.fault());
    std::vector<std::string> absent;
    for (const std::string& column : columns) {
      if (Matches(cells, Trimmed(column)).empty()) absent.push_back(Quoted(column));
    }
    const size_t found = columns.size() - absent.size();
    if (!AllEmpty(cells) &&
        std::pair(found, cells.size()) > std::pair(nearest.found, nearest.width)) {
      nearest = {found, cells.size(),
                 Cat("there is no column ", internal::Join(absent, " or "), "; line ", line,
                     " has ", Listing(cells))};
    }
    return absent.empty();
  }

  absl::Status UseHeader(std::span<const std::string> columns, uint64_t line) {
    const std::vector<std::string_view>& cells = splitter_.cells();
    for (const std::string& column : columns) {
      const std::vector<size_t> matches = Matches(cells, Trimmed(column));
      if (matches.size() > 1) {
        return absl::InvalidArgumentError(Cat(lines_.name(), ":", line, ": columns ",
                                              matches[0] + 1, " and ", matches[1] + 1,
                                              " are both named ", Quoted(column), "; rename one"));
      }
      indexes_.push_back(matches.front());
      names_.emplace_back(cells[matches.front()]);
    }
    header_width_ = named_width_ = cells.size();
    while (named_width_ > 0 && cells[named_width_ - 1].empty()) --named_width_;
    return absl::OkStatus();
  }

  LineReader& lines_;
  CsvSplitter splitter_;
  char separator_ = ',';
  std::vector<size_t> indexes_;
  std::vector<std::string> names_;  // as the header spells them
  size_t header_width_ = 0;
  size_t named_width_ = 0;  // without unnamed columns at the end
  uint64_t empty_rows_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RecordReader>> OpenCsv(LineReader& lines,
                                                      std::span<const std::string> columns) {
  auto reader = std::make_unique<CsvReader>(lines);
  TALLYMARK_RETURN_IF_ERROR(reader->ReadHeader(columns));
  return reader;
}

}  // namespace tallymark::readers
