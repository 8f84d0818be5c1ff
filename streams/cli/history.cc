// The two commands that read a span of a store or of a state: history and report.

#include <filesystem>

#include "cli/commands.h"
#include "tallymark/live_page.h"
#include "tallymark/state_file.h"
#include "tallymark/store.h"

namespace tallymark::cli {
namespace {

using text::Cat;

absl::StatusOr<std::string> ChosenName(const Arguments& arguments) {
  if (arguments.name) return *arguments.name;
  const std::string& url = arguments.files.front();
  TALLYMARK_ASSIGN_OR_RETURN(names, BlamingUsage(MonitorNames(url)));
  if (names.size() == 1) return names.front();
  if (names.empty()) return absl::NotFoundError(Cat(RedactedUrl(url), " has no monitor yet"));
  for (std::string& name : names) name = text::Distinct(name);
  return UsageError(Cat("choose a monitor with --name; the store has ", text::Join(names)));
}

absl::StatusOr<Tally> ChosenState(const Arguments& arguments) {
  if (arguments.name)
    return UsageError("--name is for a store, whose URL is like sqlite:///quality.db");
  return LoadTally(arguments.files.front());
}

absl::StatusOr<History> ChosenHistory(const Arguments& arguments, const HistoryOptions& options) {
  if (!IsStoreUrl(arguments.files.front())) {
    TALLYMARK_ASSIGN_OR_RETURN(tally, ChosenState(arguments));
    return RollUp(tally, options);
  }
  TALLYMARK_ASSIGN_OR_RETURN(name, ChosenName(arguments));
  TALLYMARK_ASSIGN_OR_RETURN(monitor, ReadMonitor(arguments.files.front(), name));
  return monitor.ReadHistory(options);
}

void WarnOf(const Result& result) {
  for (const std::string& warning : Warnings(result, HintsForStates())) Warn(warning);
}

void WarnOfSpan(const History& history) {
  if (const std::optional<std::string> remark = history.Widening()) Warn(*remark);
}

absl::StatusOr<std::string> PageOf(const History& history, const PageOptions& page) {
  WarnOfSpan(history);
  WarnOf(History{.total = history.total, .newest = history.newest}.Compute());
  return RenderPage(history, page);
}

absl::StatusOr<std::string> ChosenPage(Arguments arguments) {
  if (arguments.files.size() == 2) return PageOfTwoStates(std::move(arguments));
  for (const char* name : {"top", "false_discovery_rate"}) {
    if (arguments.options.contains(name))
      return UsageError(Cat(FlagFor(name), " is for a page of two states"));
  }
  const NamedOptions of_span = TakeOptions(arguments.options, HistoryOptions::Declared());
  TALLYMARK_ASSIGN_OR_RETURN(span, HistoryOptions::From(of_span));
  TALLYMARK_ASSIGN_OR_RETURN(page, PageOptions::From(arguments.options));
  page.spelling = FlagFor;
  if (IsStoreUrl(arguments.files.front())) {
    TALLYMARK_ASSIGN_OR_RETURN(name, ChosenName(arguments));
    if (!arguments.options.contains("title")) page.title = name;
    TALLYMARK_ASSIGN_OR_RETURN(monitor, ReadMonitor(arguments.files.front(), name));
    TALLYMARK_ASSIGN_OR_RETURN(history, ReadForPage(monitor, span));
    return PageOf(history, page);
  }
  if (!of_span.empty()) {
    TALLYMARK_ASSIGN_OR_RETURN(history, ChosenHistory(arguments, span));
    return PageOf(history, page);
  }
  TALLYMARK_ASSIGN_OR_RETURN(tally, ChosenState(arguments));
  TALLYMARK_ASSIGN_OR_RETURN(html, RenderPage(tally, page));
  TALLYMARK_ASSIGN_OR_RETURN(result, tally.ComputeLazily());
  WarnOf(result.head);
  return std::move(html);
}

}  // namespace

absl::Status RunHistory(Arguments arguments) {
  TALLYMARK_ASSIGN_OR_RETURN(options, BlamingUsage(HistoryOptions::From(arguments.options)));
  if (arguments.save)
    TALLYMARK_RETURN_IF_ERROR(CheckStatePath("--save", *arguments.save, arguments.files));
  TALLYMARK_ASSIGN_OR_RETURN(history, BlamingUsage(ChosenHistory(arguments, options)));
  if (arguments.save) {
    TALLYMARK_RETURN_IF_ERROR(history.State().Save(*arguments.save));
    if (history.windows && !history.fixed_window)
      Warn(
          "the saved state has the total and its slices, but no windows, since a state's windows "
          "are of one length and count from 1970 in UTC");
  }
  WarnOfSpan(history);
  Result result = history.Compute();
  WarnOf(result);
  return Print(Render(std::move(result), arguments.render));
}

absl::Status RunReport(Arguments arguments) {
  const std::string output = *arguments.output;
  if (output != "-") {
    TALLYMARK_RETURN_IF_ERROR(CheckStatePath("--output", output, arguments.files));
    std::error_code absent;
    if (std::filesystem::is_regular_file(output, absent) && LoadTally(output).ok())
      return UsageError(Cat("--output would overwrite the state ", text::Printable(output)));
  }
  TALLYMARK_ASSIGN_OR_RETURN(html, BlamingUsage(ChosenPage(std::move(arguments))));
  return output == "-" ? Print(html) : WriteStateFile(output, html);
}

}  // namespace tallymark::cli
