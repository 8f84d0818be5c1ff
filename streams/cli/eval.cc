#include "cli/commands.h"
#include "cli/files.h"
#include "cli/flag_values.h"
#include "cli/format.h"
#include "cli/input.h"
#include "cli/label_file.h"
#include "cli/table_files.h"
#include "cli/warnings.h"
#include "dynamic/tally.h"
#include "dynamic/variants.h"
#include "tallymark/state_file.h"

namespace tallymark::cli {
namespace {

constexpr uint64_t kMostThreads = 256;

absl::StatusOr<Tally> EmptyTally(const Input& input) {
  if (!input.windows) return Tally(input.empty);
  WindowOptions options = *input.windows;
  options.lateness = absl::InfiniteDuration();
  return Wrap<Tally>(Windowed<AnyState>::Create(options, input.empty));
}

}  // namespace

absl::Status Run(const EvalFlags& flags) {
  TALLYMARK_ASSIGN_OR_RETURN(input, Input::From(flags.input));
  TALLYMARK_ASSIGN_OR_RETURN(tally, BlamingUsage(EmptyTally(input)));
  const uint64_t threads = CountFlag("--threads", flags.threads, 1).value_or(0);
  if (threads < 1 || threads > kMostThreads)
    return UsageError(internal::Cat("--threads must be a whole number from 1 to ", kMostThreads));
  if (flags.labels.has_value() != flags.input.id.has_value())
    return UsageError("--labels FILE and --id COL go together");
  std::vector<std::string> tables = flags.files;
  if (flags.labels) tables.push_back(*flags.labels);
  if (flags.save) TALLYMARK_RETURN_IF_ERROR(CheckStatePath("--save", *flags.save, tables));
  WarnOfRepeats(flags.files);

  std::optional<LabelFile> labels;
  if (flags.labels) {
    TALLYMARK_ASSIGN_OR_RETURN(file, LabelFile::Read(*flags.labels, input, flags.input.skip_bad));
    labels = std::move(file);
    input.schema.truth.reset();
  }
  const auto take = [&](readers::Row& row) {
    std::optional<readers::Fault> fault = labels ? labels->Label(row) : std::nullopt;
    if (fault) return fault;
    tally.Add(row);
    if (input.windows && tally.windows()->pane_count() > kMostPanes)
      fault = {Rejection::kInvalidTime,
               internal::Cat("the rows fill more than the limit of ", kMostPanes,
                             " panes; choose a longer --window or --step"),
               true};
    return fault;
  };
  const auto reject = [&](const readers::Row& row, Rejection reason) { tally.Reject(row, reason); };
  const PlainRows plain = {tally.timeless() != nullptr ? tally.timeless()->whole() : nullptr,
                           threads};
  TALLYMARK_RETURN_IF_ERROR(
      ReadTables(flags.files, input, flags.input.skip_bad, {take, reject, plain}));
  if (flags.save) TALLYMARK_RETURN_IF_ERROR(WriteStateFile(*flags.save, tally.Serialize()));
  TALLYMARK_ASSIGN_OR_RETURN(result, tally.Compute());
  if (labels) result.join = labels->counts();
  WarnOfOddities(result);
  return Print(Format(result, flags.format));
}

}  // namespace tallymark::cli
