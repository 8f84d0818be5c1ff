#ifndef TALLYMARK_READERS_TIMES_H_
#define TALLYMARK_READERS_TIMES_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace tallymark::readers {

// ISO 8601, in UTC unless it names a zone, or a number of `unit` since the Unix
// epoch. A failure's message continues a sentence that starts with the cell, and its code
// is kOutOfRange for a time that could be read.
absl::StatusOr<absl::Time> ReadTime(std::string_view cell, absl::Duration unit);

// Such as "500ms", "1h30m", "1d" or "2w".
std::optional<absl::Duration> ReadDuration(std::string_view text);

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_TIMES_H_
