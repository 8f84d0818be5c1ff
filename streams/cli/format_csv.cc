#include "absl/strings/str_replace.h"
#include "cli/format.h"
#include "tallymark/internal/text.h"

namespace tallymark::cli {
namespace {

using internal::Cat;
using internal::Join;

std::string Line(std::vector<std::string> cells) {
  for (std::string& cell : cells) {
    if (cell.find_first_of(",\"\r\n") != std::string::npos)
      cell = Cat("\"", absl::StrReplaceAll(cell, {{"\"", "\"\""}}), "\"");
  }
  return Join(cells, ",") + '\n';
}

}  // namespace

std::string AsCsv(const Report& report) {
  std::vector<std::string> header = {"rows", "rejected"};
  std::vector<std::string> cells = {Cat(report.rows), Cat(report.rejected.total())};
  std::vector<std::string> notes;
  for (const auto& [reason, count] : report.rejected.Nonzero())
    notes.push_back(Cat("rejected: ", count, " ", reason));
  for (const Report::Entry& entry : report.metrics) {
    header.emplace_back(entry.info.name);
    cells.push_back(entry.value ? Cat(*entry.value) : "");
    if (!entry.note.empty()) notes.push_back(Cat(entry.info.name, ": ", entry.note));
  }
  header.emplace_back("notes");
  cells.push_back(Join(notes, " | "));
  return Line(header) + Line(cells);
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
