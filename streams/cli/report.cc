#include "cli/commands.h"
#include "cli/files.h"
#include "cli/flag_values.h"
#include "cli/page/page.h"
#include "tallymark/state_file.h"

namespace tallymark::cli {

absl::Status Run(const ReportFlags& flags) {
  TALLYMARK_ASSIGN_OR_RETURN(min_rows, CountFlag("--min-rows", flags.min_rows, 30));
  if (flags.output != "-") {
    TALLYMARK_RETURN_IF_ERROR(CheckStatePath("--output", flags.output, {&flags.file, 1}));
    std::error_code absent;
    if (std::filesystem::is_regular_file(flags.output, absent) && LoadTally(flags.output).ok()) {
      return UsageError(
          internal::Cat("--output would overwrite the state ", internal::Printable(flags.output)));
    }
  }
  TALLYMARK_ASSIGN_OR_RETURN(tally, LoadTally(flags.file));
  TALLYMARK_ASSIGN_OR_RETURN(html, page::Render(tally, {flags.title, flags.rank_by, min_rows}));
  return flags.output == "-" ? Print(html) : WriteStateFile(flags.output, html);
}

}  // namespace tallymark::cli
