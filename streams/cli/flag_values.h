#ifndef TALLYMARK_CLI_FLAG_VALUES_H_
#define TALLYMARK_CLI_FLAG_VALUES_H_

// The values of flags, and rules between flags. Each failure is a UsageError.

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/flags.h"

namespace tallymark::cli {

absl::StatusOr<double> NumberFlag(std::string_view name, const Flag& flag, double otherwise);
absl::StatusOr<std::optional<double>> OptionalNumberFlag(std::string_view name, const Flag& flag);
absl::StatusOr<absl::Duration> DurationFlag(std::string_view name, const Flag& flag,
                                            absl::Duration otherwise);
// A whole number from 1 up.
absl::StatusOr<uint64_t> CountFlag(std::string_view name, const Flag& flag, uint64_t otherwise);

// Fails with the name of the first that is given, and `why` after it.
absl::Status NoneOf(std::initializer_list<std::pair<std::string_view, const Flag&>> flags,
                    std::string_view why);

// For what the library makes of the flags' values.
template <class T>
absl::StatusOr<T> BlamingUsage(absl::StatusOr<T> result) {
  if (result.ok()) return result;
  return UsageError(std::string(result.status().message()));
}

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_FLAG_VALUES_H_
