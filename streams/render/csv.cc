#include "absl/strings/str_replace.h"
#include "render/formats.h"

namespace tallymark::render {
namespace {

using Cells = std::vector<std::string>;

std::string Line(Cells cells) {
  for (std::string& cell : cells) {
    if (cell.find_first_of(",;\t\"\r\n") != std::string::npos || cell.starts_with(' ') ||
        cell.ends_with(' '))
      cell = Cat("\"", absl::StrReplaceAll(cell, {{"\"", "\"\""}}), "\"");
  }
  return Join(cells, ",") + '\n';
}

// A spreadsheet would run a cell that starts like a formula, so it gets an apostrophe. So does
// one that looks as if it had been given one already.
std::string UserText(std::string_view text) {
  const std::string_view bare = text.substr(std::min(text.find_first_not_of('\''), text.size()));
  const bool like_formula = bare.find_first_of("=+-@\t\r\n") == 0 && !ReadNumber(bare);
  return Cat(like_formula ? "'" : "", AsPlainUtf8(text));
}

// The columns that say which rows a line is about, and their cells.
Cells PlaceHeadings(const std::vector<std::string>& keys, bool timed) {
  Cells cells;
  if (timed) cells = {"start", "end"};
  if (!keys.empty()) cells.emplace_back("scope");
  for (const std::string& key : keys) cells.push_back(UserText(key));
  return cells;
}

template <class T>
Cells Place(const SectionOf<T>& section, const PartOf<T>& part, bool timed) {
  Cells cells(timed ? 2 : 0);
  if (section.period) cells = {TimeText(section.period->start), TimeText(section.period->end)};
  if (!section.reports.keys.empty()) cells.emplace_back(part.scope);
  for (size_t i = 0; i < section.reports.keys.size(); ++i)
    cells.push_back(part.key.values().empty() ? "" : UserText(part.key.values()[i]));
  return cells;
}

std::string CellText(const Sheet::Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return UserText(*text);
  const auto& number = std::get<std::optional<double>>(cell);
  return number ? Cat(*number) : "";
}

// The columns that only some tables have.
struct Layout {
  bool timed;
  bool labeled;
};

std::string Header(const Section& section, Layout layout) {
  Cells cells = PlaceHeadings(section.reports.keys, layout.timed);
  cells.insert(cells.end(), {"rows", "rejected"});
  if (section.reports.total.ignored) cells.emplace_back("ignored");
  if (section.reports.total.clipped) cells.emplace_back("clipped");
  if (section.reports.total.estimated_rows) cells.emplace_back("estimated_rows");
  section.reports.total.ForEachFigure([&](std::string_view figure, const Report::Entry& entry) {
    const std::string name = UserText(figure);
    cells.push_back(name);
    if (!entry.interval_method.empty())
      cells.insert(cells.end(), {Cat(name, kLowerSuffix), Cat(name, kUpperSuffix)});
  });
  cells.emplace_back("notes");
  if (layout.labeled) cells.insert(cells.end(), {"label_coverage", "provisional"});
  return Line(cells);
}

// `notes` go on the total's line.
std::string Lines(const Section& section, Layout layout, Cells notes = {}) {
  std::string text;
  for (const Part& part : PartsOf(section)) {
    const Report* report = part.report;
    Cells cells = Place(section, part, layout.timed);
    cells.insert(cells.end(), {Cat(report->rows), Cat(report->rejected.total())});
    if (report->ignored) cells.push_back(Cat(*report->ignored));
    if (report->clipped) cells.push_back(Cat(*report->clipped));
    if (report->estimated_rows) cells.push_back(Cat(*report->estimated_rows));
    if (report->rejected.total() > 0)
      notes.push_back(Cat("rejected: ", RejectionsText(report->rejected)));
    report->ForEachFigure([&](std::string_view name, const Report::Entry& entry) {
      cells.push_back(CellText(entry.value));
      if (entry.interval) {
        cells.insert(cells.end(), {Cat(entry.interval->lower), Cat(entry.interval->upper)});
      } else if (!entry.interval_method.empty()) {
        cells.resize(cells.size() + 2);
      }
      if (!entry.note.empty()) notes.push_back(Cat(UserText(name), ": ", entry.note));
    });
    cells.push_back(Join(std::exchange(notes, {}), " | "));
    if (layout.labeled) {
      // Coverage is known only for all slices together, but each of them may yet change.
      const LabelCoverage labels = section.labels.value_or(LabelCoverage());
      cells.insert(cells.end(), {part.scope == "total" ? CellText(labels.share()) : "",
                                 labels.provisional ? "true" : "false"});
    }
    text += Line(cells);
  }
  return text;
}

std::string Header(const Sheets& sheets, bool timed) {
  Cells headings = PlaceHeadings(sheets.reports.keys, timed);
  const Cells& columns = sheets.reports.total.columns;
  headings.insert(headings.end(), columns.begin(), columns.end());
  headings.emplace_back("notes");
  return Line(headings);
}

// A part's notes go on its first line, which it has for them even without rows.
std::string Lines(const Sheets& sheets, bool timed) {
  std::string text;
  for (const PartOf<Sheet>& part : PartsOf(sheets)) {
    const Sheet& sheet = *part.report;
    for (size_t row = 0; row < std::max<size_t>(sheet.rows.size(), 1); ++row) {
      Cells cells = Place(sheets, part, timed);
      for (size_t i = 0; i < sheet.columns.size(); ++i)
        cells.push_back(sheet.rows.empty() ? "" : CellText(sheet.rows[row][i]));
      cells.push_back(row == 0 ? UserText(Join(sheet.notes, " | ")) : "");
      text += Line(cells);
    }
  }
  return text;
}

}  // namespace

absl::Status WriteCsv(const LazyResult& result, TextSink sink) {
  const Result& head = result.head;
  const Layout layout = {head.windows.has_value(), head.whole.labels.has_value()};
  TALLYMARK_RETURN_IF_ERROR(
      sink(Header(head.whole, layout) +
           Lines(head.whole, layout, head.join ? Cells{JoinText(*head.join)} : Cells())));
  return result.for_each_window([&](const Section& window) { return sink(Lines(window, layout)); });
}

std::string AsCsv(const StreamedWindow& update) {
  const Layout layout = {update.window.period.has_value(), update.window.labels.has_value()};
  Cells notes;
  for (const Alert& alert : update.alerts) notes.push_back(Cat("alert: ", alert.message));
  if (update.rejected.total() > 0)
    notes.push_back(Cat("rejected so far: ", RejectionsText(update.rejected)));
  if (update.join) notes.push_back(JoinText(*update.join));
  return (update.is_first ? Header(update.window, layout) : "") +
         Lines(update.window, layout, notes);
}

absl::Status WriteCsv(const Curves& curves, TextSink sink) {
  const bool timed = curves.head.windows.has_value();
  TALLYMARK_RETURN_IF_ERROR(
      sink(Header(curves.head.whole, timed) + Lines(curves.head.whole, timed)));
  return curves.for_each_window([&](const Sheets& window) { return sink(Lines(window, timed)); });
}

std::string AsCsv(const Breakdown<Comparison>& compared) { return AsCsv(SheetsOf(compared)); }

std::string AsCsv(const Sheets& sheets) {
  return Header(sheets, /*timed=*/false) + Lines(sheets, /*timed=*/false);
}

std::string AsCsv(const std::vector<ListedMetric>& list) {
  std::string text = Line({"task", "name", "aliases", "default", "formula"});
  for (const auto& [task, info, is_default] : list) {
    text += Line({Cat(task), Cat(info.name), Cat(info.aliases), is_default ? "true" : "false",
                  Cat(info.formula)});
  }
  return text;
}

}  // namespace tallymark::render
