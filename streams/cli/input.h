#ifndef TALLYMARK_CLI_INPUT_H_
#define TALLYMARK_CLI_INPUT_H_

#include <optional>
#include <string>
#include <variant>

#include "absl/status/statusor.h"
#include "cli/flags.h"
#include "dynamic/any_state.h"
#include "readers/row_decoder.h"
#include "tallymark/window_options.h"

namespace tallymark::cli {

// A number, or the name of a class.
using Truth = std::variant<double, std::string>;

// The most panes of time that a command holds.
inline constexpr size_t kMostPanes = 1'000'000;

// What the input flags ask for.
struct Input {
  AnyState empty;
  readers::Dialect dialect;
  readers::Schema schema;
  std::optional<WindowOptions> windows;  // the command sets their lateness
  std::optional<Truth> default_label;

  // A UsageError for flags that are out of range or do not go together.
  static absl::StatusOr<Input> From(const InputFlags& flags);
};

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_INPUT_H_
