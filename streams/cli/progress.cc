#include "cli/progress.h"

#include <unistd.h>

#include "cli/console.h"

namespace tallymark::cli {

Progress::~Progress() { ShowStatus(""); }

void Progress::Update(absl::FunctionRef<std::string()> text) {
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (!on_terminal || Clock::now() < due_) return;
  due_ = Clock::now() + std::chrono::milliseconds(200);
  ShowStatus(text());
}

}  // namespace tallymark::cli
