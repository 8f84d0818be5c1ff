#ifndef TALLYMARK_READERS_TIME_READER_H_
#define TALLYMARK_READERS_TIME_READER_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "readers/time_format.h"

namespace tallymark::readers {

// What the user has said of how times are written.
struct TimeSpelling {
  absl::Duration unit = absl::Seconds(1);
  std::optional<TimeFormat> format;
  bool numbers_are_unix = false;  // even one that looks like a date, or like another unit's
  bool may_be_typed = false;      // the file may hold timestamps, to which no format applies
};

// Reads the times of one file, whose numbers are either all dates, like 20240501, or all Unix
// times.
class TimeReader {
 public:
  explicit TimeReader(TimeSpelling spelling);

  // Fails as NumberReader::Read does.
  absl::StatusOr<absl::Time> Read(std::string_view cell);

  // Gives what Read would, in microseconds, if that would succeed and learn nothing.
  bool ReadKnown(std::string_view cell, int64_t& time) const;

 private:
  enum class Form { kOther, kDate, kUnix };

  Form FormOf(std::string_view cell) const;
  absl::StatusOr<absl::Time> Parse(std::string_view cell) const;

  TimeSpelling spelling_;
  int64_t microseconds_;         // in the unit, or 0 if times are not whole numbers of them
  Form numbers_ = Form::kOther;  // until the first number
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_TIME_READER_H_
