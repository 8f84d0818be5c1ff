#ifndef TALLYMARK_CLI_CONSOLE_H_
#define TALLYMARK_CLI_CONSOLE_H_

// How the command speaks: results go to standard output, and all else to standard error.

#include <chrono>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "tallymark/diagnostics.h"
#include "tallymark/errors.h"

namespace tallymark::cli {

enum ExitStatus { kDone = 0, kBadData = 1, kBadUsage = 2, kAlertFired = 3 };

// The flag for an option of the library, such as --max-slices for max_slices.
std::string FlagFor(std::string_view option);

// Flushes, and fails if the text could not be written.
absl::Status Print(std::string_view text);

// These spell the library's options as flags.
void Say(std::string_view message);
void Warn(std::string_view message);

// What the command knows of the rows behind a saved state.
inline InputHints HintsForStates() {
  return {.scores_option = "score", .rows_were_reported = true};
}

// A failure that is in the flags, and not in the data.
absl::Status UsageError(std::string_view message);

// The library gives kInvalidArgument for options that it refuses, which here came from flags.
inline absl::Status BlamingUsage(const absl::Status& status) {
  return absl::IsInvalidArgument(status) ? UsageError(text::Message(status)) : status;
}
template <class T>
absl::StatusOr<T> BlamingUsage(absl::StatusOr<T> result) {
  if (result.ok()) return result;
  return BlamingUsage(result.status());
}

// Ends a command that did its work, and whose alerts have been announced.
absl::Status AlertFired();

// From now on, the first SIGINT or SIGTERM only asks the command to stop, and a second one kills.
void StopOnSignals();
bool StopIsRequested();

// Tells the user of a failure, if it is one.
ExitStatus Conclude(const absl::Status& status);

// Shows how far a long job is, if standard error is a terminal, and wipes that when it ends.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  static bool IsShown();

  // Calls `text` a few times a second at most, and not in the first second.
  void Update(absl::FunctionRef<std::string()> text);

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point due_ = Clock::now() + std::chrono::seconds(1);
};

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_CONSOLE_H_
