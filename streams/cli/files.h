#ifndef TALLYMARK_CLI_FILES_H_
#define TALLYMARK_CLI_FILES_H_

// The files that a command is given: checks on them, and reading a state.

#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "dynamic/tally.h"

namespace tallymark::cli {

// A saved state or a checkpoint; "-" is standard input.
absl::StatusOr<Tally> LoadTally(const std::string& path);

// Warns of a file that is given twice, whose rows will count twice.
void WarnOfRepeats(std::span<const std::string> files);

// A UsageError if writing a state to `path` would destroy a table of data, as
// "--save *.csv" would.
absl::Status CheckStatePath(std::string_view flag, const std::string& path,
                            std::span<const std::string> tables = {});

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_FILES_H_
