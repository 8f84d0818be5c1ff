#include "cli/warnings.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "cli/console.h"
#include "cli/format.h"
#include "readers/cells.h"
#include "tallymark/internal/text.h"

namespace tallymark::cli {
namespace {

using internal::Cat;

// Folding them would make a state depend on which spelling came first.
void WarnOfCase(const std::vector<std::string>& names, std::string_view plural) {
  std::map<std::string, std::string_view> spellings;
  for (const std::string& name : names) {
    const auto [first, is_new] = spellings.emplace(absl::AsciiStrToLower(name), name);
    if (!is_new && first->second != name)
      return Warn(Cat(first->second, " and ", name, " count as two ", plural));
  }
}

void WarnOfClasses(const std::vector<ClassTable::Class>& classes) {
  const auto fraction = std::ranges::find_if(classes, [](const ClassTable::Class& each) {
    return readers::LooseNumber(each.name) && each.name.find_first_of(".,") != std::string::npos;
  });
  if (fraction != classes.end())
    Warn(Cat(internal::Quoted(fraction->name),
             " counts as a class; columns of scores go with --score"));

  const auto is_in_both = [](const ClassTable::Class& each) {
    return each.precision && each.recall;
  };
  if (classes.size() > 2 && std::ranges::none_of(classes, is_in_both))
    Warn("no class is both a truth and a prediction; check that the columns spell them alike");

  std::vector<std::string> names;
  names.reserve(classes.size());
  for (const ClassTable::Class& each : classes) names.push_back(internal::Quoted(each.name));
  WarnOfCase(names, "classes");
}

void WarnOfSlices(const Breakdown<Report>& reports) {
  std::vector<std::string> names;
  names.reserve(reports.slices.size());
  for (const auto& [key, report] : reports.slices) names.push_back(KeyText(reports.keys, key));
  WarnOfCase(names, "slices");
  if (reports.overflow) Warn("some rows are in the overflow slice; --max-slices raises the cap");
}

void WarnOfJoin(const JoinCounts& join) {
  if (join.predictions.matched > join.labels.matched)
    Warn("some predictions share an id, and each of them was counted with its label");
  if (join.predictions.received > 0 && join.labels.received > 0 && join.labels.matched == 0)
    Warn("no label has the id of a prediction; ids are compared as text, so 1 and 1.0 differ");
}

}  // namespace

void WarnOfOddities(const Result& result) {
  if (const auto& table = result.whole.reports.total.classes) WarnOfClasses(table->classes);
  if (result.join) WarnOfJoin(*result.join);
  WarnOfSlices(result.whole.reports);
}

}  // namespace tallymark::cli
