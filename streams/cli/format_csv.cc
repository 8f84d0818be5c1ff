#include "absl/strings/str_replace.h"
#include "cli/format.h"
#include "readers/cells.h"
#include "tallymark/internal/text.h"

namespace tallymark::cli {
namespace {

using internal::Cat;
using internal::Join;
using Cells = std::vector<std::string>;

std::string Line(Cells cells) {
  for (std::string& cell : cells) {
    if (cell.find_first_of(",;\t\"\r\n") != std::string::npos)
      cell = Cat("\"", absl::StrReplaceAll(cell, {{"\"", "\"\""}}), "\"");
  }
  return Join(cells, ",") + '\n';
}

// A spreadsheet would run a cell that starts like a formula.
std::string UserText(std::string_view text) {
  const bool like_formula = text.find_first_of("=+-@\t\r\n") == 0 && !readers::PlainNumber(text);
  return Cat(like_formula ? "'" : "", internal::AsUtf8(text));
}

std::string Header(const Section& section, bool timed) {
  Cells cells;
  if (timed) cells = {"start", "end"};
  if (!section.reports.keys.empty()) cells.emplace_back("scope");
  for (const std::string& key : section.reports.keys) cells.push_back(UserText(key));
  cells.insert(cells.end(), {"rows", "rejected"});
  for (const Report::Entry& entry : section.reports.total.metrics)
    cells.emplace_back(entry.info.name);
  cells.emplace_back("notes");
  return Line(cells);
}

// `notes` go on the total's line.
std::string Lines(const Section& section, bool timed, Cells notes = {}) {
  std::string text;
  for (const auto& [scope, key, report] : PartsOf(section)) {
    Cells cells(timed ? 2 : 0);
    if (section.period) cells = {TimeText(section.period->start), TimeText(section.period->end)};
    if (!section.reports.keys.empty()) cells.emplace_back(scope);
    for (size_t i = 0; i < section.reports.keys.size(); ++i)
      cells.push_back(key.values().empty() ? "" : UserText(key.values()[i]));
    cells.insert(cells.end(), {Cat(report->rows), Cat(report->rejected.total())});
    if (report->rejected.total() > 0)
      notes.push_back(Cat("rejected: ", RejectionsText(report->rejected)));
    for (const Report::Entry& entry : report->metrics) {
      cells.push_back(entry.value ? Cat(*entry.value) : "");
      if (!entry.note.empty()) notes.push_back(Cat(entry.info.name, ": ", entry.note));
    }
    cells.push_back(Join(std::exchange(notes, {}), " | "));
    text += Line(cells);
  }
  return text;
}

}  // namespace

std::string AsCsv(const Result& result) {
  const bool timed = result.windows.has_value();
  std::string text =
      Header(result.whole, timed) +
      Lines(result.whole, timed, result.join ? Cells{JoinText(*result.join)} : Cells());
  if (!timed) return text;
  for (const Section& window : *result.windows) text += Lines(window, timed);
  return text;
}

std::string AsCsv(const Update& update) {
  const bool timed = update.window.period.has_value();
  Cells notes;
  for (const std::string& alert : update.alerts) notes.push_back(Cat("alert: ", alert));
  if (update.rejected.total() > 0)
    notes.push_back(Cat("rejected so far: ", RejectionsText(update.rejected)));
  if (update.join) notes.push_back(JoinText(*update.join));
  return (update.is_first ? Header(update.window, timed) : "") + Lines(update.window, timed, notes);
}

std::string AsCsv(const std::vector<ListedMetric>& list) {
  std::string text = Line({"task", "name", "aliases", "default", "formula"});
  for (const auto& [task, info, is_default] : list) {
    text += Line({Cat(Name(task)), Cat(info.name), Cat(info.aliases), is_default ? "true" : "false",
                  Cat(info.formula)});
  }
  return text;
}

}  // namespace tallymark::cli
