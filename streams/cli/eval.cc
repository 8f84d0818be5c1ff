// The two commands that make a state: eval and merge.

#include "cli/commands.h"
#include "tallymark/files.h"

namespace tallymark::cli {
namespace {

using text::Cat;
using text::Printable;

std::string HowFar(const FileProgress& at) {
  return Cat(at.files > 1 ? Cat("file ", at.file + 1, " of ", at.files, ": ") : "",
             at.share ? Cat(static_cast<int>(100 * *at.share), "%, ") : "",
             text::Counted(at.lines, "line"), " read");
}

absl::Status SaveAndPrint(const Tally& tally, const std::optional<JoinCounts>& join,
                          const InputHints& hints, const Arguments& arguments,
                          const std::optional<StoreOptions>& store = std::nullopt) {
  if (arguments.save) TALLYMARK_RETURN_IF_ERROR(tally.Save(*arguments.save));
  TALLYMARK_ASSIGN_OR_RETURN(result, tally.ComputeLazily());
  // It comes after all else that may refuse the rows, since a rerun would add them again.
  if (store) TALLYMARK_RETURN_IF_ERROR(AddToStore(tally, *store, arguments.source));
  result.head.join = join;
  for (const std::string& warning : Warnings(result.head, hints)) Warn(warning);
  return RenderTo(Print, std::move(result), arguments.render);
}

absl::StatusOr<Tally> LoadNarrowed(const std::string& path,
                                   const std::vector<std::string>& metrics) {
  absl::StatusOr<Tally> state = LoadTally(path);
  if (!state.ok() || metrics.empty()) return state;
  state = state->Narrow(metrics);
  if (state.ok() || absl::IsInvalidArgument(state.status())) return BlamingUsage(std::move(state));
  return text::InContext(Printable(path), state.status());
}

}  // namespace

absl::Status RunEval(Arguments arguments) {
  std::vector<std::string> tables = arguments.files;
  if (arguments.options.contains("labels")) tables.push_back(arguments.options["labels"].text());
  Progress progress;
  FileHooks hooks = {.on_warning = Warn};
  if (Progress::IsShown())
    hooks.on_progress = [&](const FileProgress& at) {
      progress.Update([&] { return HowFar(at); });
    };

  TALLYMARK_RETURN_IF_ERROR(LoadBinsFrom(arguments.options));
  TALLYMARK_ASSIGN_OR_RETURN(store, TakeStore(arguments.options));
  if (arguments.source && !store) return UsageError("--source needs --store");
  const NamedOptions of_tally = TakeOptions(arguments.options, TallyOptions::Declared());
  TALLYMARK_ASSIGN_OR_RETURN(reader, BlamingUsage(FileReader::CreateFor(arguments.files.front(),
                                                                        arguments.options, hooks)));
  TALLYMARK_ASSIGN_OR_RETURN(layout, BlamingUsage(TallyOptions::From(of_tally)));
  TALLYMARK_ASSIGN_OR_RETURN(tally, BlamingUsage(Tally::Create(reader.like(), layout)));
  TALLYMARK_RETURN_IF_ERROR(BlamingUsage(reader.CheckFor(tally)));
  if (store) TALLYMARK_RETURN_IF_ERROR(BlamingUsage(AddToStore(tally, *store)));
  if (arguments.save) TALLYMARK_RETURN_IF_ERROR(CheckStatePath("--save", *arguments.save, tables));
  WarnOfRepeats(arguments.files);

  TALLYMARK_ASSIGN_OR_RETURN(join, reader.ReadInto(tally, arguments.files));
  return SaveAndPrint(tally, join, reader.hints(), arguments, store);
}

absl::Status RunMerge(Arguments arguments) {
  const std::vector<std::string>& files = arguments.files;
  if (arguments.save) TALLYMARK_RETURN_IF_ERROR(CheckStatePath("--save", *arguments.save));
  WarnOfRepeats(files);
  TALLYMARK_ASSIGN_OR_RETURN(total, LoadNarrowed(files.front(), arguments.metrics));
  Progress progress;
  for (size_t merged = 1; merged < files.size(); ++merged) {
    progress.Update([&] { return Cat(merged, " of ", files.size(), " states merged"); });
    TALLYMARK_ASSIGN_OR_RETURN(part, LoadNarrowed(files[merged], arguments.metrics));
    TALLYMARK_RETURN_IF_ERROR(text::InContext(
        Cat("cannot merge ", Printable(files.front()), " and ", Printable(files[merged])),
        total.Merge(part)));
  }
  return SaveAndPrint(total, std::nullopt, HintsForStates(), arguments);
}

}  // namespace tallymark::cli
