#ifndef TALLYMARK_CLI_PROGRESS_H_
#define TALLYMARK_CLI_PROGRESS_H_

#include <chrono>
#include <string>

#include "absl/functional/function_ref.h"

namespace tallymark::cli {

// Shows how far a long job is, if standard error is a terminal, and wipes that when it ends.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Calls `text` a few times a second at most, and not in the first second.
  void Update(absl::FunctionRef<std::string()> text);

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point due_ = Clock::now() + std::chrono::seconds(1);
};

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_PROGRESS_H_
