#ifndef TALLYMARK_CLI_CONSOLE_H_
#define TALLYMARK_CLI_CONSOLE_H_

// How the command speaks: results to standard output, all else to standard error.

#include <string_view>

#include "absl/status/status.h"

namespace tallymark::cli {

enum ExitStatus { kDone = 0, kBadData = 1, kBadUsage = 2, kAlertFired = 3 };

// Flushes, and fails if the text could not be written.
absl::Status Print(std::string_view text);

// A line of ASCII that stands on a terminal until anything else is written, or it is set empty.
void ShowStatus(std::string_view text);

void Say(std::string_view message);
void Warn(std::string_view message);

// A failure that is in the flags, and not in the data.
absl::Status UsageError(std::string_view message);

// Ends a command that did its work, and whose alerts have been announced.
absl::Status AlertFired();

// Tells the user of a failure, if it is one.
ExitStatus Conclude(const absl::Status& status);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_CONSOLE_H_
