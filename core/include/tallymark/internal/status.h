#ifndef TALLYMARK_INTERNAL_STATUS_H_
#define TALLYMARK_INTERNAL_STATUS_H_

// Failures that several types share.

#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "tallymark/errors.h"
#include "tallymark/rejection.h"

namespace tallymark::internal {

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

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_STATUS_H_
