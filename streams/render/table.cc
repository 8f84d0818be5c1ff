#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "render/formats.h"

namespace tallymark::render {
namespace {

using Cells = std::vector<std::string>;
using Grid = std::vector<Cells>;

constexpr size_t kMetricsAcross = 7;
constexpr size_t kIntervalsAcross = 3;

size_t Characters(const std::string& utf8) {
  return static_cast<size_t>(
      std::count_if(utf8.begin(), utf8.end(), [](char c) { return (c & 0xc0) != 0x80; }));
}

std::string Aligned(const Grid& grid) {
  std::vector<size_t> widths;
  for (const Cells& row : grid) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], Characters(row[i]));
  }
  std::string text;
  for (const Cells& row : grid) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(widths[i] - Characters(row[i]) + 2, ' ');
    absl::StripTrailingAsciiWhitespace(&line);
    text += line + '\n';
  }
  return text;
}

// A threshold is given in full, since a rounded one would give other figures.
std::string ValueText(std::string_view name, const std::optional<double>& value) {
  return name == "threshold" && value ? Cat(*value) : Rounded(value);
}

std::string IntervalText(const MetricValue& value, std::string_view space) {
  if (!value.interval) return "";
  return Cat(space, "[", Rounded(value.interval->lower), ",", space, Rounded(value.interval->upper),
             "]");
}

std::string Listed(const Report& report) {
  Grid grid;
  for (const Report::Entry& entry : report.metrics) {
    MetricValue remarks = entry;
    if (entry.baseline)
      remarks.Remark(Cat("always naming the commonest class gives ", Rounded(entry.baseline)));
    Cells& row = grid.emplace_back();
    row = {Cat(entry.info.name), ValueText(entry.info.name, entry.value), remarks.note};
    if (report.confidence) row.insert(row.end() - 1, IntervalText(entry, " "));
  }
  return Cat(report.TaskName(), ": ", Counted(report.rows, "row"),
             report.rejected.total() > 0 ? "; rejected: " : "", RejectionsText(report.rejected),
             report.confidence ? Cat("; ", Rounded(100 * *report.confidence),
                                     "% confidence intervals in brackets")
                               : "",
             "\n\n", Aligned(grid));
}

std::string Listed(const Sheet& sheet) {
  Grid grid = {sheet.columns};
  for (const std::vector<Sheet::Cell>& row : sheet.rows) {
    Cells& cells = grid.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      const auto* text = std::get_if<std::string>(&row[i]);
      cells.push_back(text != nullptr ? Printable(*text)
                                      : ValueText(sheet.columns[i], std::get<0>(row[i])));
    }
  }
  std::string text = sheet.rows.empty() ? "" : Aligned(grid);
  for (const std::string& note : sheet.notes) text += Cat("note: ", note, "\n");
  return text;
}

// Each class's figures and, while it fits, its row of the confusion matrix.
std::string Classes(const std::optional<ClassTable>& table) {
  constexpr size_t kMostColumns = 12;
  if (!table || table->classes.empty()) return "";
  Grid grid = {{"class", "support", "precision", "recall", "f1"}};
  for (const ClassTable::Class& each : table->classes) {
    grid.push_back({Printable(each.name), Rounded(each.support), Rounded(each.precision),
                    Rounded(each.recall), Rounded(each.f1)});
  }
  const size_t count = table->classes.size();
  if (count > kMostColumns)
    return Cat("\n", Aligned(grid), "\nThe JSON format has the confusion matrix\n");
  Grid matrix(count + 1, Cells(count + 1, "0"));
  matrix[0][0] = "truth \\ predicted";
  for (size_t k = 1; k <= count; ++k) matrix[0][k] = matrix[k][0] = grid[k][0];
  for (const auto& [truth, prediction, weight] : table->cells)
    matrix[truth + 1][prediction + 1] = Rounded(weight);
  return Cat("\n", Aligned(grid), "\n", Aligned(matrix));
}

struct NamedReport {
  Cells names;
  const Report* report;
};

// A line for each report, in as many tables as its metrics need.
std::string Across(const Cells& headings, const std::vector<NamedReport>& lines) {
  if (lines.empty()) return "";
  std::string text;
  const std::vector<Report::Entry>& metrics = lines.front().report->metrics;
  const size_t across = lines.front().report->confidence ? kIntervalsAcross : kMetricsAcross;
  for (size_t first = 0; first < metrics.size(); first += across) {
    const size_t end = std::min(first + across, metrics.size());
    Grid grid = {headings};
    grid[0].emplace_back("rows");
    for (size_t i = first; i < end; ++i) grid[0].emplace_back(metrics[i].info.name);
    for (const auto& [names, report] : lines) {
      Cells& row = grid.emplace_back(names);
      row.push_back(Cat(report->rows));
      for (size_t i = first; i < end; ++i)
        row.push_back(ValueText(metrics[i].info.name, report->metrics[i].value) +
                      IntervalText(report->metrics[i], " ") +
                      (report->metrics[i].note.empty() ? "" : "*"));
    }
    text += '\n' + Aligned(grid);
  }
  return text;
}

}  // namespace

std::string AsTable(const Result& result) {
  std::vector<NamedReport> slices;
  for (const Part& part : PartsOf(result.whole)) {
    if (part.scope != "total") slices.push_back({{PartName(result.whole, part)}, part.report});
  }
  const bool sliced = !result.whole.reports.keys.empty();
  std::vector<NamedReport> windows;
  for (size_t i = 0; result.windows && i < result.windows->size(); ++i) {
    const Section& window = (*result.windows)[i];
    for (const Part& part : PartsOf(window)) {
      windows.push_back(
          {{TimeText(window.period->start), TimeText(window.period->end)}, part.report});
      if (sliced)
        windows.back().names.push_back(part.scope == "total" ? "(total)" : PartName(window, part));
    }
  }
  const std::string parts =
      Across({"slice"}, slices) +
      Across(sliced ? Cells{"start", "end", "slice"} : Cells{"start", "end"}, windows);
  const bool starred =
      parts.find("* ") != std::string::npos || parts.find("*\n") != std::string::npos;
  return Cat(Listed(result.whole.reports.total), Classes(result.whole.reports.total.classes),
             result.join ? Cat("\n", JoinText(*result.join), "\n") : "", parts,
             starred ? "\n* has a note, which the JSON and CSV formats show\n" : "");
}

std::string AsTable(const StreamedWindow& update) {
  const Section& window = update.window;
  std::string text;
  for (const Part& part : PartsOf(window)) {
    Cells words;
    if (part.scope != "total") words.push_back("  " + PartName(window, part));
    if (part.scope == "total" && window.period)
      words.push_back(Cat(TimeText(window.period->start), " to ", TimeText(window.period->end)));
    words.push_back(Cat("rows=", part.report->rows));
    for (const Report::Entry& entry : part.report->metrics)
      words.push_back(Cat(entry.info.name, "=", Rounded(entry.value), IntervalText(entry, "")));
    if (part.scope == "total" && update.join)
      words.push_back(Cat("label_coverage=", Rounded(update.join->coverage())));
    if (part.scope == "total" && update.rejected.total() > 0)
      words.push_back(Cat("(rejected so far: ", RejectionsText(update.rejected), ")"));
    text += Join(words, "  ") + '\n';
  }
  return text;
}

std::string AsTable(const Sheets& sheets) {
  std::string text;
  for (const SectionOf<Sheet>* section : SectionsOf(sheets)) {
    for (const PartOf<Sheet>& part : PartsOf(*section)) {
      Cells place;
      if (const std::optional<Period>& period = section->period)
        place.push_back(Cat(TimeText(period->start), " to ", TimeText(period->end)));
      if (part.scope != "total") place.push_back(PartName(*section, part));
      text += Cat(place.empty() ? "" : Cat("\n", Join(place, "  "), "\n"), Listed(*part.report));
    }
  }
  return text;
}

std::string AsTable(const Breakdown<Comparison>& compared) {
  const std::optional<double>& confidence = compared.total.confidence;
  return Cat("b less a",
             confidence ? Cat(", with ", Rounded(100 * *confidence), "% confidence intervals") : "",
             "\n\n", AsTable(SheetsOf(compared)));
}

std::string AsTable(const std::vector<ListedMetric>& list) {
  Grid grid = {{"task", "name", "default", "aliases", "formula"}};
  for (const auto& [task, info, is_default] : list) {
    grid.push_back({Cat(task), Cat(info.name), is_default ? "yes" : "", Join(info.Aliases()),
                    Cat(info.formula)});
  }
  return Aligned(grid) +
         "\ny is the truth, p the prediction, SST = sum (y - mean y)^2, and N = TP+FP+FN+TN.\n";
}

}  // namespace tallymark::render
