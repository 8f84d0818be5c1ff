#ifndef TALLYMARK_INTERNAL_STATUS_H_
#define TALLYMARK_INTERNAL_STATUS_H_

// Failures that several types share, and ways to pass one on, for which Abseil
// has no public helpers.

#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "tallymark/internal/text.h"
#include "tallymark/rejection.h"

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

namespace tallymark::internal {

inline std::string_view Message(const absl::Status& status) {
  return {status.message().data(), status.message().size()};
}

template <class Value>
absl::Status StatesDiffer(std::string_view what, const Value& ours, const Value& theirs) {
  return absl::FailedPreconditionError(
      Cat("the states differ in ", what, ": ", ours, " and ", theirs));
}

inline absl::Status CheckRowLimit(uint64_t rows) {
  return rows <= kMaxRows
             ? absl::OkStatus()
             : absl::OutOfRangeError("the merged state would have more than 10^18 rows");
}

// The same status, with "context: " before its message.
inline absl::Status InContext(std::string_view context, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), Cat(context, ": ", Message(status))};
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_STATUS_H_
