#ifndef TALLYMARK_READERS_FOLLOW_LOG_H_
#define TALLYMARK_READERS_FOLLOW_LOG_H_

#include <filesystem>
#include <optional>
#include <string>

#include "readers/feeder.h"

namespace tallymark::readers {

// Gives the feeder all rows after the place, from the file and from those that it has been rotated
// into, and ends it. With `follow`, it goes on until the feeder's caller cancels.
absl::Status FollowLog(const std::string& path, Feeder& feeder, const LogPlace& place,
                       const std::optional<std::filesystem::path>& checkpoint);

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_FOLLOW_LOG_H_
