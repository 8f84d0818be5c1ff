#include "tallymark/diagnostics.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "tallymark/text.h"

namespace tallymark {

using text::Cat;

namespace {

using Lines = std::vector<std::string>;

// They are not folded into one, since a state would then depend on which spelling came first.
void WarnOfCase(const std::vector<std::string>& names, std::string_view plural, Lines& warnings) {
  std::map<std::string, std::string_view> spellings;
  for (const std::string& name : names) {
    const auto [first, is_new] = spellings.emplace(absl::AsciiStrToLower(name), name);
    if (is_new || first->second == name) continue;
    warnings.push_back(
        Cat(first->second, " and ", name, " differ only in case, but count as two ", plural));
    return;
  }
}

bool IsFraction(const ClassTable::Class& each) {
  return each.name.find_first_of(".,") != std::string::npos &&
         text::ReadNumber(absl::StrReplaceAll(each.name, {{",", "."}}));
}

void WarnOfClasses(const std::vector<ClassTable::Class>& classes, const InputHints& hints,
                   Lines& warnings) {
  if (const auto fraction = std::ranges::find_if(classes, IsFraction); fraction != classes.end()) {
    warnings.push_back(Cat(text::Quoted(fraction->name),
                           " counts as a class; if the predictions are scores, use `",
                           hints.scores_option, "`"));
  }
  const auto is_in_both = [](const ClassTable::Class& each) {
    return each.precision && each.recall;
  };
  if (classes.size() > 2 && std::ranges::none_of(classes, is_in_both)) {
    warnings.emplace_back(
        "no class is both a truth and a prediction; check that the columns spell "
        "them alike, and that one does not have names where the other has numbers");
  }
  std::vector<std::string> names;
  names.reserve(classes.size());
  for (const ClassTable::Class& each : classes) names.push_back(text::Quoted(each.name));
  WarnOfCase(names, "classes", warnings);
}

void WarnOfSlices(const Breakdown<Report>& reports, Lines& warnings) {
  std::vector<std::string> names;
  names.reserve(reports.slices.size());
  for (const auto& [key, report] : reports.slices)
    names.push_back(text::KeyText(reports.keys, key));
  WarnOfCase(names, "slices", warnings);
  if (reports.overflow)
    warnings.emplace_back("some rows are in the overflow slice; `max_slices` raises the cap");
}

void WarnOfJoin(const JoinCounts& join, Lines& warnings) {
  if (join.predictions.matched > join.labels.matched)
    warnings.emplace_back(
        "some predictions share an id, and each of them was counted with its label");
  if (join.predictions.received > 0 && join.labels.received > 0 && join.labels.matched == 0) {
    warnings.emplace_back(
        "no label has the id of a prediction; ids are compared as text, so 1 and 1.0 differ");
  }
}

// Small times such as 1, 2 and 3 are usually meant, so only these ranges of 1970 get a warning.
void WarnOfTimes(absl::Time latest, absl::Duration unit, Lines& warnings) {
  const int64_t seconds = absl::ToUnixSeconds(latest);
  // A spreadsheet counts days since 1900. Those counts, and dates such as 20240501, pass for
  // seconds.
  if ((seconds >= 30'000 && seconds <= 60'000) ||
      (seconds >= 19'000'101 && seconds <= 21'000'101)) {
    warnings.emplace_back(
        "every time is in 1970; if these numbers are dates, write them as in 2024-05-01");
    return;
  }
  // A present time has ten digits or more, and lands in 1970 if it is read in too small a unit.
  if (latest >= absl::UnixEpoch() + 1'000'000'000 * std::min(unit, absl::Milliseconds(1)) &&
      latest < absl::UnixEpoch() + absl::Hours(24 * 365))
    warnings.emplace_back(
        "every time is in 1970; check the `time_unit` that the rows were read with");
}

// A missing value is ordinary, and the report counts it.
void WarnOfRows(const Report& report, const InputHints& hints, Lines& warnings) {
  Lines reasons;
  for (const auto& [reason, count] : report.rejected.Nonzero()) {
    if (reason != Name(Rejection::kMissing)) reasons.push_back(Cat(count, " as ", reason));
  }
  const bool of_labels =
      report.task == Task::kBinary && report.rejected[Rejection::kUnknownLabel] > 0;
  if (!reasons.empty()) {
    warnings.push_back(Cat("rows were rejected: ", text::Join(reasons),
                           of_labels ? "; labels are 0 and 1 unless `positive` is given" : ""));
  }
  const auto lacks_positives = [](const Report::Entry& entry) {
    return entry.note.find("no row is positive") != std::string::npos;
  };
  if (hints.positive && std::ranges::any_of(report.metrics, lacks_positives))
    warnings.push_back(Cat("no label is ", text::Quoted(*hints.positive), "; check `positive`"));
}

}  // namespace

std::vector<std::string> Warnings(const Result& result, const InputHints& hints) {
  const Report& total = result.whole.reports.total;
  Lines warnings;
  if (!hints.rows_were_reported) WarnOfRows(total, hints, warnings);
  if (total.classes) WarnOfClasses(total.classes->classes, hints, warnings);
  if (result.join) WarnOfJoin(*result.join, warnings);
  WarnOfSlices(result.whole.reports, warnings);
  if (result.watermark) WarnOfTimes(*result.watermark, hints.time_unit, warnings);
  return warnings;
}

}  // namespace tallymark
