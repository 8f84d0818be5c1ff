#ifndef TALLYMARK_CLI_FILES_H_
#define TALLYMARK_CLI_FILES_H_

// Checks on the files that a command is given.

#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace tallymark::cli {

// Warns of a file that is given twice, whose rows will count twice.
void WarnOfRepeats(std::span<const std::string> files);

// A UsageError if writing a state to `path` would destroy a table of data, as
// "--save *.csv" would.
absl::Status CheckStatePath(std::string_view flag, const std::string& path,
                            std::span<const std::string> tables = {});

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_FILES_H_
