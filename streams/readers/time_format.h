#ifndef TALLYMARK_READERS_TIME_FORMAT_H_
#define TALLYMARK_READERS_TIME_FORMAT_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace tallymark::readers {

// Times written by a pattern of strftime's, in UTC unless it has %z.
class TimeFormat {
 public:
  // Fails for a pattern by which times would be misread.
  static absl::StatusOr<TimeFormat> Of(std::string_view pattern);

  // A failure's message continues a sentence that starts with the cell.
  absl::StatusOr<absl::Time> Read(std::string_view cell) const;

 private:
  TimeFormat(std::string_view given, std::string pattern)
      : given_(given), pattern_(std::move(pattern)) {}

  std::string given_;
  std::string pattern_;  // in Abseil's terms
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_TIME_FORMAT_H_
