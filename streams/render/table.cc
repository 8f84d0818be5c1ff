#include <algorithm>
#include <set>

#include "render/formats.h"
#include "tallymark/queries.h"

namespace tallymark::render {
namespace {

using Cells = std::vector<std::string>;
using Grid = std::vector<Cells>;

constexpr size_t kMetricsAcross = 7;
constexpr size_t kIntervalsAcross = 3;
// Lines are held until their columns can be aligned, so after this many a new table starts.
constexpr size_t kLinesInATable = 10'000;

// A threshold is given in full, since a rounded one would give other figures.
std::string ValueText(std::string_view name, const std::optional<double>& value) {
  return name == "threshold" && value ? Cat(*value) : Rounded(value);
}

std::string IntervalText(const MetricValue& value, std::string_view space) {
  if (!value.interval) return "";
  return Cat(space, "[", Rounded(value.interval->lower), ",", space, Rounded(value.interval->upper),
             "]");
}

std::string BoundsText(const Bounds& bounds) {
  return Cat(Rounded(bounds.low), "..", Rounded(bounds.high));
}

// Such as "120/400 provisional".
std::string ShortCoverageText(const std::optional<LabelCoverage>& labels) {
  if (!labels) return "";
  return Cat(labels->labeled, "/", labels->predictions, labels->provisional ? " provisional" : "");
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
  Cells counts = RowRemarks(report);
  counts.insert(counts.begin(), Cat(report.rows, " ", RowsCalled(report.task_info, report.rows)));
  return Cat(report.TaskName(), ": ", Join(counts, "; "),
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
      cells.push_back(text == nullptr ? ValueText(sheet.columns[i], std::get<0>(row[i]))
                      : sheet.columns[i] == "note" ? Printable(*text)
                                                   : Distinct(*text));
    }
  }
  std::string text = sheet.rows.empty() ? "" : Aligned(grid);
  for (const std::string& note : sheet.notes) text += Cat("note: ", note, "\n");
  return text;
}

// Each class's figures and, while it fits, its row of the confusion matrix.
std::string Classes(const Report& report) {
  const std::optional<ClassTable>& table = report.classes;
  constexpr size_t kMostColumns = 12;
  if (!table || table->classes.empty()) return "";
  Grid grid = {{"class", "support", "precision", "recall", "f1"}};
  if (report.ShowsClassJaccard()) grid[0].emplace_back("jaccard");
  for (const ClassTable::Class& each : table->classes) {
    grid.push_back({Distinct(each.name), Rounded(each.support), Rounded(each.precision),
                    Rounded(each.recall), Rounded(each.f1)});
    if (report.ShowsClassJaccard()) grid.back().push_back(Rounded(each.jaccard));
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

// A value among others in a line. A star stands for its note.
std::string CellOf(const Report::Entry& entry) {
  return Cat(ValueText(entry.info.name, entry.value),
             entry.wide_bounds ? Cat(" (", BoundsText(*entry.wide_bounds), ")") : "",
             IntervalText(entry, " "), entry.note.empty() ? "" : "*");
}

size_t MetricsAcross(const Report& report) {
  return report.confidence ? kIntervalsAcross : kMetricsAcross;
}

// A line for each output, in as many tables as their figures need.
std::string Outputs(const Report& report, bool& has_notes) {
  std::string text;
  const size_t figures = report.outputs.empty() ? 0 : report.outputs.front().metrics.size();
  for (size_t first = 0; first < figures; first += MetricsAcross(report)) {
    Grid grid = {{Cat(report.output_kind)}};
    for (const Report::Output& output : report.outputs) {
      grid.push_back({Distinct(output.name)});
      for (size_t i = first; i < std::min(figures, first + MetricsAcross(report)); ++i) {
        if (grid.size() == 2) grid.front().emplace_back(output.metrics[i].info.name);
        grid.back().push_back(CellOf(output.metrics[i]));
        has_notes |= !output.metrics[i].note.empty();
      }
    }
    text += '\n' + Aligned(grid);
  }
  return text;
}

std::string Listed(const Sheets& sheets) {
  std::string text;
  for (const PartOf<Sheet>& part : PartsOf(sheets)) {
    Cells place;
    if (const std::optional<Period>& period = sheets.period)
      place.push_back(Cat(TimeText(period->start), " to ", TimeText(period->end)));
    if (part.scope != "total") place.push_back(PartName(sheets, part));
    text += Cat(place.empty() ? "" : Cat("\n", Join(place, "  "), "\n"), Listed(*part.report));
  }
  return text;
}

// A line for each report, in as many tables as its metrics need.
class Across {
 public:
  explicit Across(Cells headings) : headings_(std::move(headings)) {}

  void Add(Cells names, const Report& report) {
    Cells headings = headings_;
    for (const auto& [heading, count] : {std::pair("rows", std::optional(report.rows)),
                                         {"ignored", report.ignored},
                                         {"clipped", report.clipped},
                                         {"estimated_rows", report.estimated_rows}}) {
      if (!count) continue;
      headings.emplace_back(heading);
      names.push_back(Cat(*count));
    }
    const size_t across = MetricsAcross(report);
    for (size_t i = 0; i < report.metrics.size(); ++i) {
      const Report::Entry& entry = report.metrics[i];
      if (i / across == grids_.size()) grids_.push_back({headings});
      Grid& grid = grids_[i / across];
      if (i % across == 0) grid.push_back(names);
      if (grid.size() == 2) grid[0].emplace_back(entry.info.name);
      grid.back().push_back(CellOf(entry));
      has_notes_ |= !entry.note.empty();
    }
  }

  size_t lines() const { return grids_.empty() ? 0 : grids_[0].size() - 1; }
  bool has_notes() const { return has_notes_; }

  // The tables of the lines that have come since the last call.
  std::string Take() {
    std::string text;
    for (const Grid& grid : std::exchange(grids_, {})) text += '\n' + Aligned(grid);
    return text;
  }

 private:
  Cells headings_;
  std::vector<Grid> grids_;
  bool has_notes_ = false;
};

}  // namespace

absl::Status WriteTable(const LazyResult& result, TextSink sink) {
  const Section& whole = result.head.whole;
  Across slices({"slice"});
  for (const Part& part : PartsOf(whole)) {
    if (part.scope != "total") slices.Add({PartName(whole, part)}, *part.report);
  }
  bool starred = false;
  TALLYMARK_RETURN_IF_ERROR(sink(
      Cat(Listed(whole.reports.total), Classes(whole.reports.total),
          Outputs(whole.reports.total, starred),
          whole.labels ? Cat("\n", CoverageText(*whole.labels), "\n") : "",
          result.head.join ? Cat("\n", JoinText(*result.head.join), "\n") : "", slices.Take())));

  const bool sliced = !whole.reports.keys.empty();
  Cells headings = {"start", "end"};
  if (sliced) headings.emplace_back("slice");
  if (whole.labels) headings.emplace_back("labeled");
  Across windows(std::move(headings));
  const auto add = [&](const Section& window) {
    for (const Part& part : PartsOf(window)) {
      Cells names = {LocalTimeText(window.period->start, result.head.zone),
                     LocalTimeText(window.period->end, result.head.zone)};
      if (sliced) names.push_back(part.scope == "total" ? "(total)" : PartName(window, part));
      if (whole.labels)
        names.push_back(part.scope == "total" ? ShortCoverageText(window.labels) : "");
      windows.Add(std::move(names), *part.report);
    }
    return windows.lines() >= kLinesInATable ? sink(windows.Take()) : absl::OkStatus();
  };
  TALLYMARK_RETURN_IF_ERROR(result.for_each_window(add));
  starred |= slices.has_notes() || windows.has_notes();
  return sink(
      windows.Take() + (starred ? "\n* has a note, which the JSON and CSV formats show\n" : "") +
      (whole.labels && whole.labels->provisional ? Cat("\n", kProvisionalWarning, "\n") : ""));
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
    if (part.report->ignored) words.push_back(Cat("ignored=", *part.report->ignored));
    if (part.report->clipped) words.push_back(Cat("clipped=", *part.report->clipped));
    if (part.report->estimated_rows)
      words.push_back(Cat("estimated_rows=", *part.report->estimated_rows));
    for (const Report::Entry& entry : part.report->metrics) {
      words.push_back(Cat(entry.info.name, "=", Rounded(entry.value), IntervalText(entry, "")));
      if (entry.wide_bounds)
        words.push_back(Cat(entry.info.name, "_wide_bounds=", BoundsText(*entry.wide_bounds)));
    }
    if (part.scope == "total" && window.labels)
      words.push_back(Cat("labeled=", ShortCoverageText(window.labels)));
    if (part.scope == "total" && update.join)
      words.push_back(Cat("label_coverage=", Rounded(update.join->coverage())));
    if (part.scope == "total" && update.rejected.total() > 0)
      words.push_back(Cat("(rejected so far: ", RejectionsText(update.rejected), ")"));
    text += Join(words, "  ") + '\n';
  }
  return text;
}

absl::Status WriteTable(const Curves& curves, TextSink sink) {
  TALLYMARK_RETURN_IF_ERROR(sink(Listed(curves.head.whole)));
  return curves.for_each_window([&](const Sheets& window) { return sink(Listed(window)); });
}

std::string AsTable(const Breakdown<Comparison>& compared) {
  const std::optional<double>& confidence = compared.total.confidence;
  return Cat("b less a",
             confidence ? Cat(", with ", Rounded(100 * *confidence), "% confidence intervals") : "",
             "\n\n", Listed(SheetsOf(compared)));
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
