#ifndef TALLYMARK_CLI_ACCUMULATOR_FLAGS_H_
#define TALLYMARK_CLI_ACCUMULATOR_FLAGS_H_

#include "absl/status/statusor.h"
#include "cli/flags.h"
#include "dynamic/any_accumulator.h"

namespace tallymark::cli {

// The accumulator, without rows, that the flags ask for.
absl::StatusOr<AnyAccumulator> MakeAccumulator(const InputFlags& flags);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_ACCUMULATOR_FLAGS_H_
