#ifndef TALLYMARK_ERRORS_H_
#define TALLYMARK_ERRORS_H_

// Ways to pass a failure on, and to show its message in a front end's own terms.
//
// A message, a metric's note or a warning names an option between backticks, as in "`bins` must be
// from 2 to 16777216". A program that calls its options something else, as a command calls them
// flags, passes the text through Respell before it shows it.

#include <functional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tallymark/text.h"

// Returns the status from the enclosing function, unless it is OK.
#define TALLYMARK_RETURN_IF_ERROR(expression)                               \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

// Declares `name` with the value of a StatusOr, or returns its failure.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TALLYMARK_ASSIGN_OR_RETURN(name, expression) \
  auto name##_or = (expression);                     \
  if (!name##_or.ok()) return name##_or.status();    \
  auto& name = *name##_or
// NOLINTEND(bugprone-macro-parentheses)

namespace tallymark {

// Gives a front end's name for an option, such as "--max-slices" for "max_slices".
using OptionSpelling = std::function<std::string(std::string_view option)>;

// The message with each option's name, and its backticks, replaced. Text in double quotes is the
// user's own, and stays as it is. So does the whole message if there is no spelling.
std::string Respell(std::string_view message, const OptionSpelling& spelling);

namespace text {

inline std::string_view Message(const absl::Status& status) {
  return {status.message().data(), status.message().size()};
}

// The same status, with "context: " before its message.
inline absl::Status InContext(std::string_view context, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), Cat(context, ": ", Message(status))};
}

}  // namespace text
}  // namespace tallymark

#endif  // TALLYMARK_ERRORS_H_
