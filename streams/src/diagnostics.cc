#include "tallymark/diagnostics.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "tallymark/queries.h"
#include "tallymark/text.h"
#include "tallymark/times.h"

namespace tallymark {

using text::Cat;

namespace {

using Lines = std::vector<std::string>;

std::string Folded(const std::string& name) {
  return absl::AsciiStrToLower(text::WithPlainSpaces(name));
}

// They are not folded into one, since a state would then depend on which spelling came first. Each
// name is a list of values, and show(place) gives its text.
void WarnOfLookalikes(const std::vector<std::span<const std::string>>& names,
                      absl::FunctionRef<std::string(size_t)> show, std::string_view plural,
                      Lines& warnings) {
  std::map<Lines, size_t> firsts;
  for (size_t place = 0; place < names.size(); ++place) {
    Lines folded;
    for (const std::string& value : names[place]) folded.push_back(Folded(value));
    const auto [first, is_new] = firsts.emplace(std::move(folded), place);
    if (is_new) continue;
    const std::span<const std::string> a = names[first->second];
    const std::span<const std::string> b = names[place];
    const auto differ_only_in = [&](auto fold) { return std::ranges::equal(a, b, {}, fold, fold); };
    const auto lower = [](const std::string& value) { return absl::AsciiStrToLower(value); };
    const std::string_view what = differ_only_in(lower)                   ? "case"
                                  : differ_only_in(text::WithPlainSpaces) ? "spaces"
                                                                          : "case and spaces";
    warnings.push_back(Cat(show(first->second), " and ", show(place), " differ only in ", what,
                           ", but count as two ", plural));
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
  std::vector<std::span<const std::string>> names;
  names.reserve(classes.size());
  for (const ClassTable::Class& each : classes) names.emplace_back(&each.name, 1);
  const auto show = [&](size_t place) { return text::Quoted(classes[place].name); };
  WarnOfLookalikes(names, show, "classes", warnings);
}

void WarnOfSlices(const Breakdown<Report>& reports, Lines& warnings) {
  std::vector<std::span<const std::string>> names;
  names.reserve(reports.slices.size());
  for (const auto& [key, report] : reports.slices) names.push_back(key.values());
  const auto show = [&](size_t place) {
    return text::KeyText(reports.keys, reports.slices[place].first);
  };
  WarnOfLookalikes(names, show, "slices", warnings);
  if (reports.overflow)
    warnings.emplace_back("some rows are in the overflow slice; `max_slices` raises the cap");
}

void WarnOfJoin(const JoinCounts& join, Lines& warnings) {
  if (join.predictions.matched > join.labels.matched)
    warnings.emplace_back(
        "some predictions share an id, and each of them was counted with its label");
  if (join.predictions.received > 0 && join.labels.received > 0 && join.labels.matched == 0) {
    warnings.emplace_back(
        "no label found its prediction; ids are compared as text, so 7 and 007 differ, and in a "
        "stream the two must come within the `wait`");
  }
}

// The format of a number that reads as a date without separators, from the year 1900 to 2099.
std::optional<std::string_view> CompactDateFormat(int64_t number) {
  const std::string digits = Cat(number);
  if (!ReadCompactTime(digits.size() == 6 ? digits + "01" : digits)) return std::nullopt;
  return std::string_view("%Y%m%d%H%M%S").substr(0, digits.size() - 2);
}

// Small times such as 1, 2 and 3 are usually meant, so only some ranges of 1970 get a warning.
void WarnOfTimes(std::optional<absl::Time> earliest, absl::Time latest, const InputHints& hints,
                 Lines& warnings) {
  constexpr absl::Duration kYear = absl::Hours(24 * 365);
  const absl::Duration since = latest - absl::UnixEpoch();
  const int64_t number = since / hints.time_unit;
  const bool in_1970 = since >= absl::ZeroDuration() && since < kYear;
  const int64_t year = absl::ToCivilYear(latest, absl::UTCTimeZone()).year();
  const std::string_view rewrite = "write them as in 2024-05-01";
  if (const auto format = CompactDateFormat(number); format && (in_1970 || year > 3000)) {
    warnings.push_back(Cat(
        in_1970 ? "every time is in 1970" : "the times are past the year 3000",
        "; if these numbers are dates without separators, ",
        hints.has_time_format ? Cat("read them with `time_format` '", *format, "'") : Cat(rewrite),
        ", and otherwise check the `time_unit`"));
  } else if (in_1970 && number >= 30'000 && number <= 60'000) {
    warnings.push_back(
        Cat("every time is in 1970; if these numbers are a spreadsheet's dates, ", rewrite));
  } else if (in_1970 && since >= 1'000'000'000 * std::min(hints.time_unit, absl::Milliseconds(1))) {
    // A present time has ten digits or more, and lands in 1970 if it is read in too small a unit.
    warnings.emplace_back(
        "every time is in 1970; check the `time_unit` that the rows were read with");
  } else if (year >= 2000 && earliest >= absl::UnixEpoch() &&
             earliest < absl::UnixEpoch() + kYear) {
    warnings.push_back(Cat(
        "some times are in 1970 and others in ", year,
        "; check that all are in one `time_unit`, and that 0 does not stand for a missing time"));
  }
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
    warnings.push_back(Cat(RowsCalled(report.task_info, 2), " were rejected: ", text::Join(reasons),
                           of_labels ? "; labels are 0 and 1 unless `positive` is given" : ""));
  }
  if (report.rejected[Rejection::kInvalidProbability] > 0) {
    const Settings settings = {.task = report.task, .clip = report.clipped.has_value()};
    warnings.back() += Cat("; a probability is from 0 to 1, and ", ProbabilityAdvice(settings));
  }
  const auto lacks_positives = [](const Report::Entry& entry) {
    return entry.note.find("no row is positive") != std::string::npos;
  };
  if (hints.positive && std::ranges::any_of(report.metrics, lacks_positives))
    warnings.push_back(Cat("no label is ", text::Quoted(*hints.positive), "; check `positive`"));
}

// It has no figure, so that a monitor gives it only once.
void WarnOfBounds(const Report& report, Lines& warnings) {
  const auto wide = std::ranges::find_if(
      report.metrics, [](const Report::Entry& entry) { return entry.wide_bounds.has_value(); });
  if (wide == report.metrics.end()) return;
  warnings.push_back(Cat(wide->info.name, " has wide bounds, and so may be far off; `bins` exact ",
                         report.task == Task::kBinary ? "or `bins_from` a similar reference " : "",
                         "narrows them"));
}

}  // namespace

std::vector<std::string> Warnings(const Result& result, const InputHints& hints) {
  const Report& total = result.whole.reports.total;
  Lines warnings;
  if (!hints.rows_were_reported) WarnOfRows(total, hints, warnings);
  if (total.classes) WarnOfClasses(total.classes->classes, hints, warnings);
  if (result.join) WarnOfJoin(*result.join, warnings);
  WarnOfSlices(result.whole.reports, warnings);
  WarnOfBounds(total, warnings);
  if (result.watermark) WarnOfTimes(result.earliest, *result.watermark, hints, warnings);
  return warnings;
}

}  // namespace tallymark
