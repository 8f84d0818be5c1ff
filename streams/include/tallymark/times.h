#ifndef TALLYMARK_TIMES_H_
#define TALLYMARK_TIMES_H_

// Times and durations as the options, messages and reports write them.

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace tallymark {

// Reads a time in ISO 8601 or in another form that can mean only one thing, such as 2024/05/01 or
// 1 May 2024. It is in UTC unless it gives an offset. A number counts `unit` since the Unix epoch,
// except that with seconds, one that ReadCompactTime takes is that date.
//
// A failure's message continues a sentence that starts with the text. Its code is kOutOfRange for a
// time outside the years 1 to 9999, and for a number that falls in 1970 but would fall in this
// century in a larger unit. Otherwise it is kInvalidArgument.
absl::StatusOr<absl::Time> ReadTime(std::string_view cell, absl::Duration unit = absl::Seconds(1));

// Reads only a number of `unit` since the Unix epoch, whatever else it may look like.
absl::StatusOr<absl::Time> ReadUnixTime(std::string_view cell, absl::Duration unit);

// Reads only a date of the years 1900 to 2099 in digits alone: 20240501, 202405011230 or
// 20240501123000. Ten digits are not one, since 2024050112 is also a Unix time in 2034.
std::optional<absl::Time> ReadCompactTime(std::string_view cell);

// Reads a duration such as "500ms", "1h30m", "1d" or "2w". It is never negative.
std::optional<absl::Duration> ReadDuration(std::string_view text);

// The duration in the largest unit that divides it, such as "90s", "5m" or "1d".
std::string DurationText(absl::Duration duration);

// The time in ISO 8601 and UTC, such as "2024-05-01T12:00:00Z".
std::string TimeText(absl::Time time);

}  // namespace tallymark

#endif  // TALLYMARK_TIMES_H_
