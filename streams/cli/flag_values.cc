#include "cli/flag_values.h"

#include <cmath>

#include "readers/cells.h"
#include "readers/times.h"
#include "tallymark/internal/status.h"

namespace tallymark::cli {
namespace {

absl::Status IsNot(std::string_view name, const Flag& flag, std::string_view what) {
  return UsageError(internal::Cat(name, ": ", internal::Quoted(*flag), " is not ", what));
}

}  // namespace

absl::StatusOr<double> NumberFlag(std::string_view name, const Flag& flag, double otherwise) {
  if (!flag) return otherwise;
  if (const std::optional<double> number = readers::PlainNumber(*flag)) return *number;
  return IsNot(name, flag, "a number");
}

absl::StatusOr<std::optional<double>> OptionalNumberFlag(std::string_view name, const Flag& flag) {
  TALLYMARK_ASSIGN_OR_RETURN(number, NumberFlag(name, flag, 0));
  return flag ? std::optional(number) : std::nullopt;
}

absl::StatusOr<absl::Duration> DurationFlag(std::string_view name, const Flag& flag,
                                            absl::Duration otherwise) {
  if (!flag) return otherwise;
  if (const std::optional<absl::Duration> duration = readers::ReadDuration(*flag)) return *duration;
  return IsNot(name, flag, "a duration, such as 30s, 5m, 1h30m or 1d");
}

absl::StatusOr<uint64_t> CountFlag(std::string_view name, const Flag& flag, uint64_t otherwise) {
  if (!flag) return otherwise;
  const double count = readers::PlainNumber(*flag).value_or(0);
  if (count >= 1 && count <= 4e9 && count == std::trunc(count)) return static_cast<uint64_t>(count);
  return IsNot(name, flag, "a whole number from 1 to 4e9");
}

absl::Status NoneOf(std::initializer_list<std::pair<std::string_view, const Flag&>> flags,
                    std::string_view why) {
  for (const auto& [name, flag] : flags) {
    if (flag) return UsageError(internal::Cat(name, " ", why));
  }
  return absl::OkStatus();
}

}  // namespace tallymark::cli
