#ifndef TALLYMARK_ENGINE_OUTPUT_NAMES_H_
#define TALLYMARK_ENGINE_OUTPUT_NAMES_H_

#include <string_view>

#include "absl/status/status.h"
#include "tallymark/options.h"

namespace tallymark::internal {

// For the `complete` of a task with several outputs. It names them after the parts of the task's
// prediction, and checks the names. `kind` is what the task calls one, such as "label".
absl::Status NameOutputs(std::string_view kind, Settings& settings);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_OUTPUT_NAMES_H_
