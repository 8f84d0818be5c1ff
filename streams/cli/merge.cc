#include "cli/commands.h"
#include "cli/files.h"
#include "cli/format.h"
#include "cli/progress.h"
#include "dynamic/tally.h"
#include "tallymark/state_file.h"

namespace tallymark::cli {
namespace {

using internal::Printable;

absl::StatusOr<Tally> Load(const std::string& path, const std::vector<std::string>& metrics) {
  absl::StatusOr<Tally> state = LoadTally(path);
  if (!state.ok() || metrics.empty()) return state;
  state = state->Narrow(metrics);
  if (absl::IsInvalidArgument(state.status())) return UsageError(internal::Message(state.status()));
  if (!state.ok()) return internal::InContext(Printable(path), state.status());
  return state;
}

}  // namespace

absl::Status Run(const MergeFlags& flags) {
  if (flags.save) TALLYMARK_RETURN_IF_ERROR(CheckStatePath("--save", *flags.save));
  WarnOfRepeats(flags.files);
  TALLYMARK_ASSIGN_OR_RETURN(total, Load(flags.files.front(), flags.metrics));
  Progress progress;
  for (size_t merged = 1; const std::string& file : std::span(flags.files).subspan(1)) {
    progress.Update(
        [&] { return internal::Cat(merged, " of ", flags.files.size(), " states merged"); });
    ++merged;
    TALLYMARK_ASSIGN_OR_RETURN(part, Load(file, flags.metrics));
    TALLYMARK_RETURN_IF_ERROR(internal::InContext(
        internal::Cat("cannot merge ", Printable(flags.files.front()), " and ", Printable(file)),
        total.Merge(part)));
  }
  if (flags.save) TALLYMARK_RETURN_IF_ERROR(WriteStateFile(*flags.save, total.Serialize()));
  TALLYMARK_ASSIGN_OR_RETURN(result, total.Compute());
  return Print(Format(result, flags.format));
}

}  // namespace tallymark::cli
