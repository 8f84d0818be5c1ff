// The commands that set slices against each other: compare, report of two states, and gaps.

#include "cli/commands.h"
#include "tallymark/render_slices.h"

namespace tallymark::cli {

absl::Status RunCompare(Arguments arguments) {
  TALLYMARK_ASSIGN_OR_RETURN(options, BlamingUsage(ComparisonOptions::From(arguments.options)));
  TALLYMARK_ASSIGN_OR_RETURN(baseline, LoadTally(arguments.files[0]));
  TALLYMARK_ASSIGN_OR_RETURN(candidate, LoadTally(arguments.files[1]));
  TALLYMARK_ASSIGN_OR_RETURN(
      text, BlamingUsage(RenderComparison(baseline, candidate, options, arguments.render)));
  return Print(text);
}

absl::StatusOr<std::string> PageOfTwoStates(Arguments arguments) {
  const NamedOptions chosen = TakeOptions(arguments.options, ComparisonOptions::Declared());
  if (arguments.name || !TakeOptions(arguments.options, HistoryOptions::Declared()).empty() ||
      IsStoreUrl(arguments.files[0]) || IsStoreUrl(arguments.files[1])) {
    return UsageError(
        "a page of two takes whole saved states; history --save makes one from any span of a "
        "store or a state");
  }
  TALLYMARK_ASSIGN_OR_RETURN(options, BlamingUsage(ComparisonOptions::From(chosen)));
  TALLYMARK_ASSIGN_OR_RETURN(page, BlamingUsage(PageOptions::From(arguments.options)));
  if (!arguments.options.contains("title")) page.title.reset();
  page.spelling = FlagFor;
  TALLYMARK_ASSIGN_OR_RETURN(baseline, LoadTally(arguments.files[0]));
  TALLYMARK_ASSIGN_OR_RETURN(candidate, LoadTally(arguments.files[1]));
  return BlamingUsage(RenderPage(baseline, candidate, options, page));
}

absl::Status RunGaps(Arguments arguments) {
  TALLYMARK_ASSIGN_OR_RETURN(options, BlamingUsage(GapOptions::From(arguments.options)));
  TALLYMARK_ASSIGN_OR_RETURN(tally, LoadTally(arguments.files.front()));
  TALLYMARK_ASSIGN_OR_RETURN(gaps, BlamingUsage(FindGaps(tally, options)));
  return Print(Render(std::move(gaps), arguments.render));
}

}  // namespace tallymark::cli
