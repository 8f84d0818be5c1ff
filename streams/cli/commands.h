#ifndef TALLYMARK_CLI_COMMANDS_H_
#define TALLYMARK_CLI_COMMANDS_H_

// The commands, and the command line as they get it.

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "cli/console.h"
#include "tallymark/render.h"
#include "tallymark/store.h"

namespace tallymark::cli {

struct Arguments {
  std::vector<std::string> files;
  // The flags that stand for options of the library, by the options' names. The values are still
  // text, which the library reads.
  NamedOptions options;
  RenderOptions render = {.spelling = FlagFor};

  // The flags that are the command's own.
  std::optional<std::string> save, listen, output, task, kind, of_class, name, source;
  std::vector<std::string> metrics;
  bool paired = false;
};

absl::Status RunEval(Arguments arguments);
absl::Status RunMerge(Arguments arguments);
absl::Status RunWatch(Arguments arguments);
absl::Status RunHistory(Arguments arguments);
absl::Status RunServe(Arguments arguments);
absl::Status RunCurve(Arguments arguments);
absl::Status RunThreshold(Arguments arguments);
absl::Status RunCompare(Arguments arguments);
absl::Status RunGaps(Arguments arguments);
absl::Status RunReport(Arguments arguments);
absl::Status RunMetrics(Arguments arguments);

// What report writes for two states.
absl::StatusOr<std::string> PageOfTwoStates(Arguments arguments);

struct Command {
  absl::Status (*run)(Arguments arguments);
  Arguments arguments;
};

// An ExitStatus if there is nothing left to do, because help or a complaint has been printed.
std::variant<ExitStatus, Command> ParseCommandLine(int argc, const char* const* argv);

// What the commands do alike with the files that they are given.

// A saved state or a checkpoint; "-" is standard input.
absl::StatusOr<Tally> LoadTally(const std::string& path);

// Puts the edges that are fitted to a saved state in the place of its path, if --bins-from is
// given.
absl::Status LoadBinsFrom(NamedOptions& options);

// Takes the options of a store out of these. It gives nothing if there are none.
absl::StatusOr<std::optional<StoreOptions>> TakeStore(NamedOptions& options);

// Warns of a file that is given twice, whose rows will count twice.
void WarnOfRepeats(std::span<const std::string> files);

// A UsageError if writing a state to `path` would destroy a database, or a table of data as "--save
// *.csv" would.
absl::Status CheckStatePath(std::string_view flag, const std::string& path,
                            std::span<const std::string> tables = {});

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_COMMANDS_H_
