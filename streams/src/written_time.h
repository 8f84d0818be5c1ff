#ifndef TALLYMARK_SRC_WRITTEN_TIME_H_
#define TALLYMARK_SRC_WRITTEN_TIME_H_

#include <optional>
#include <string_view>

#include "absl/time/time.h"

namespace tallymark::internal {

// Reads a date, with any time of day and zone, in a form that can mean only one thing: ISO 8601,
// any other that starts with the year, or one that names the month in English.
std::optional<absl::Time> ReadWrittenTime(std::string_view text);

// Whether such a text gives its zone or offset.
bool HasWrittenZone(std::string_view text);

}  // namespace tallymark::internal

#endif  // TALLYMARK_SRC_WRITTEN_TIME_H_
