#ifndef TALLYMARK_TIMES_H_
#define TALLYMARK_TIMES_H_

// Times and durations as the options, messages and reports write them.

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace tallymark {

// Reads ISO 8601, which is in UTC unless it names a zone, or a number of `unit` since the Unix
// epoch. A failure's message continues a sentence that starts with the text. Its code is
// kOutOfRange for a time outside the years 1 to 9999, and otherwise kInvalidArgument.
absl::StatusOr<absl::Time> ReadTime(std::string_view cell, absl::Duration unit = absl::Seconds(1));

// Reads a duration such as "500ms", "1h30m", "1d" or "2w". It is never negative.
std::optional<absl::Duration> ReadDuration(std::string_view text);

// The duration in the largest unit that divides it, such as "90s", "5m" or "1d".
std::string DurationText(absl::Duration duration);

// The time in ISO 8601 and UTC, such as "2024-05-01T12:00:00Z".
std::string TimeText(absl::Time time);

}  // namespace tallymark

#endif  // TALLYMARK_TIMES_H_
