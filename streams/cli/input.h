#ifndef TALLYMARK_CLI_INPUT_H_
#define TALLYMARK_CLI_INPUT_H_

#include "absl/status/statusor.h"
#include "cli/any_accumulator.h"
#include "cli/flags.h"
#include "readers/row_decoder.h"

namespace tallymark::cli {

// What the input flags ask for.
struct Input {
  AnyAccumulator empty;
  readers::Schema schema;

  // A UsageError for flags that are out of range or do not go together.
  static absl::StatusOr<Input> From(const InputFlags& flags);
};

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_INPUT_H_
