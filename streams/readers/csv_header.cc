#include "readers/csv_header.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "readers/cells.h"
#include "readers/csv_splitter.h"
#include "readers/dialect.h"
#include "tallymark/internal/status.h"

namespace tallymark::readers {
namespace {

using internal::Cat;
using internal::Quoted;
using Cells = std::span<const std::string_view>;

constexpr uint64_t kMostTitleLines = 30;

// The cells with exactly this name or, failing that, with it in another case.
std::vector<size_t> Matches(Cells cells, std::string_view name) {
  std::vector<size_t> exact;
  std::vector<size_t> loose;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (SameWord(cells[i], name)) (cells[i] == name ? exact : loose).push_back(i);
  }
  return exact.empty() ? loose : exact;
}

// The column that a name stands for and, if it is like probs[1], the place in that column's arrays.
std::pair<std::string_view, std::optional<size_t>> Resolve(Cells cells, std::string_view name) {
  name = Trimmed(name);
  const size_t open = name.rfind('[');
  size_t place = 0;
  if (open == std::string_view::npos || !name.ends_with(']') || !Matches(cells, name).empty() ||
      !absl::SimpleAtoi(std::string(name.substr(open + 1, name.size() - open - 2)), &place))
    return {name, std::nullopt};
  return {name.substr(0, open), place};
}

std::string Listing(Cells cells) {
  constexpr size_t kMostListed = 40;
  std::vector<std::string> names;
  for (const std::string_view cell : cells.first(std::min(cells.size(), kMostListed)))
    names.push_back(Quoted(cell));
  if (cells.size() > kMostListed) names.emplace_back("...");
  // UTF-16 without its mark is full of NULs.
  const bool is_text = std::ranges::all_of(cells, [](std::string_view cell) {
    return internal::IsUtf8(cell) && cell.find('\0') == std::string_view::npos;
  });
  return Cat(internal::Join(names), is_text ? "" : Cat(", which ", kNotUtf8));
}

bool IsNumber(std::string_view cell) { return LooseNumber(cell).has_value(); }

// The line that came nearest to being the header.
struct NearMiss {
  size_t found = 0;
  size_t width = 0;
  std::string complaint;
};

bool HoldsAll(const CsvSplitter& splitter, std::span<const Wanted> columns, uint64_t line,
              NearMiss& nearest) {
  const Cells cells = splitter.cells();
  if (!splitter.fault().empty() && nearest.complaint.empty())
    nearest.complaint = Cat("line ", line, ": ", splitter.fault());
  std::vector<std::string> absent;
  for (const auto& [column, holds] : columns) {
    if (Matches(cells, Resolve(cells, column).first).empty()) absent.push_back(Quoted(column));
  }
  const size_t found = columns.size() - absent.size();
  if (!splitter.is_blank() &&
      std::pair(found, cells.size()) > std::pair(nearest.found, nearest.width)) {
    nearest = {
        found, cells.size(),
        Cat("there is no column ", internal::Join(absent, " or "), "; line ", line, " has ",
            Listing(cells),
            std::ranges::any_of(cells, IsNumber) && found == 0
                ? "; if the file has no header, pass `no_header` and give the columns by number"
                : "")};
  }
  return absent.empty();
}

absl::StatusOr<CsvHeader> HeaderOf(Cells cells, std::span<const Wanted> columns, char separator) {
  CsvHeader header = {separator, {}, {}, cells.size(), cells.size()};
  for (const auto& [column, holds] : columns) {
    const auto [name, entry] = Resolve(cells, column);
    if (entry) header.entries.emplace_back(header.places.size(), *entry);
    const std::vector<size_t> matches = Matches(cells, name);
    if (matches.size() > 1) {
      return absl::InvalidArgumentError(Cat("columns ", matches[0] + 1, " and ", matches[1] + 1,
                                            " are both named ", Quoted(name), "; rename one"));
    }
    header.places.push_back(matches.front());
    header.names.emplace_back(cells[matches.front()]);
  }
  while (header.named_width > 0 && cells[header.named_width - 1].empty()) --header.named_width;
  return header;
}

// Looks at the next record, and leaves it unread. R quotes its row numbers, and writes no empty
// number.
bool HasQuotedRowNumber(const CsvHeader& header, CsvSplitter& splitter, LineReader& lines) {
  const bool read = splitter.Next(lines, header.separator);
  const Cells cells = splitter.cells();
  const bool has = read && splitter.starts_quoted() && cells.size() == header.width + 1 &&
                   !cells.front().empty() && !cells.back().empty() &&
                   std::ranges::all_of(cells.front(), absl::ascii_isdigit);
  lines.Rewind();
  return has;
}

// pandas names its columns 0, 1, 2 by default.
bool MayBeARow(const CsvHeader& header, Cells cells) {
  const size_t index = cells.front().empty() ? 1 : 0;
  for (size_t i = index; i < cells.size(); ++i) {
    if (cells[i] != Cat(i - index)) return std::ranges::all_of(header.names, IsNumber);
  }
  return false;
}

// Whether commas could only be within the cells of a row that another separator has cut.
bool ExplainsCommas(Cells cells, std::span<const size_t> places) {
  return std::ranges::all_of(places, [&](size_t place) {
    const std::string_view cell = cells[place];
    return cell.find(',') == std::string_view::npos || cell.starts_with('[') ||
           LooseNumber(WithoutPercentSign(cell));
  });
}

}  // namespace

CsvHeader ConvertedHeader(size_t columns) {
  CsvHeader header = {',', std::vector<size_t>(columns), {}, columns + 1, columns + 1};
  std::iota(header.places.begin(), header.places.end(), 0);
  return header;
}

absl::StatusOr<CsvHeader> NumberColumns(LineReader& lines, std::span<const Wanted> columns,
                                        Quoting quoting) {
  std::vector<size_t> places;
  for (const Wanted& column : columns) {
    size_t number = 0;
    if (!absl::SimpleAtoi(column.name, &number) || number == 0) {
      return absl::InvalidArgumentError(Cat(lines.name(), ": there is no column ",
                                            Quoted(column.name),
                                            "; with `no_header` they are named 1, 2, 3 and so on"));
    }
    places.push_back(number - 1);
  }
  const size_t needed = std::ranges::max(places) + 1;
  CsvSplitter splitter(quoting);
  while (splitter.Next(lines, ',') && splitter.fault().empty() && splitter.is_blank()) {
  }
  std::optional<CsvHeader> header;
  std::string_view fault;
  size_t widest = 0;
  for (const char separator : {'\t', ';', '|', ','}) {
    lines.Rewind();
    splitter.Next(lines, separator);
    TALLYMARK_RETURN_IF_ERROR(lines.status());
    fault = splitter.fault();
    if (separator == '\t' && quoting == Quoting::kUnknown && !fault.empty() &&
        !splitter.first_line().empty())
      splitter.SplitAtEverySeparator(splitter.first_line(), separator);
    const Cells cells = splitter.cells();
    widest = std::max(widest, cells.size());
    if (cells.size() < needed) continue;
    header = {separator, places, {}, cells.size(), cells.size()};
    if (cells.size() > 1 && (separator == '\t' || ExplainsCommas(cells, places))) break;
  }
  lines.Rewind();
  if (header) return *header;
  return absl::InvalidArgumentError(
      Cat(lines.name(), ":", lines.position().lines + 1, ": ",
          !fault.empty()
              ? Cat(fault)
              : Cat("there is no column ", needed, ", since the row has ",
                    internal::Counted(widest, "cell"),
                    widest > 1 ? "" : "; the separator must be a comma, tab, semicolon or pipe")));
}

absl::StatusOr<CsvHeader> ReadCsvHeader(LineReader& lines, std::span<const Wanted> columns,
                                        Quoting quoting) {
  CsvSplitter splitter(quoting);
  NearMiss nearest;
  std::optional<uint64_t> json_line;
  for (bool more = true; more && lines.position().lines <= kMostTitleLines;) {
    const uint64_t line = lines.position().lines + 1;
    const std::string place = Cat(lines.name(), ":", line);
    lines.Mark();
    for (const char separator : {',', '\t', ';', '|'}) {
      lines.Rewind();
      more = splitter.Next(lines, separator);
      TALLYMARK_RETURN_IF_ERROR(lines.status());
      if (splitter.fault() == kTooManyColumns)
        return absl::InvalidArgumentError(Cat(place, ": ", kTooManyColumns));
      if (!more || !HoldsAll(splitter, columns, line, nearest)) continue;

      absl::StatusOr<CsvHeader> header = HeaderOf(splitter.cells(), columns, separator);
      if (!header.ok()) return internal::InContext(place, header.status());
      header->may_be_a_row = MayBeARow(*header, splitter.cells());
      header->suggests_row_names =
          splitter.starts_quoted() && HasQuotedRowNumber(*header, splitter, lines);
      return header;
    }
    if (lines.too_long()) break;
    lines.Rewind();
    if (lines.Next().value_or("").starts_with("{\"")) json_line = json_line.value_or(line);
    lines.SkipLine();
  }
  if (json_line) {
    return absl::InvalidArgumentError(Cat(lines.name(), ": JSON Lines start on line ", *json_line,
                                          "; remove the text before them"));
  }
  if (nearest.complaint.empty()) nearest.complaint = "no line near the top names the columns";
  if (nearest.width <= 1 && !lines.too_long())
    nearest.complaint += "; the separator must be a comma, tab, semicolon or pipe";
  return absl::InvalidArgumentError(Cat(lines.name(), ": ", nearest.complaint));
}

}  // namespace tallymark::readers
