#ifndef TALLYMARK_READERS_TIME_READER_H_
#define TALLYMARK_READERS_TIME_READER_H_

#include <charconv>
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
  bool ReadKnown(std::string_view cell, int64_t& time) const {
    uint64_t whole = 0;
    const auto [after, error] = std::from_chars(cell.begin(), cell.end(), whole);
    // No date is so small a number, and neither a date nor a wrong unit gives 1973 to 5138.
    const bool is_plain =
        numbers_ == Form::kUnix && microseconds_ > 0 && error == std::errc() &&
        after == cell.end() && !__builtin_mul_overflow(whole, microseconds_, &time) &&
        (whole < 10'000'000 || (time >= 100'000'000'000'000 && time < 100'000'000'000'000'000));
    return is_plain || ParseKnown(cell, time);
  }

 private:
  enum class Form { kOther, kDate, kUnix };

  bool ParseKnown(std::string_view cell, int64_t& time) const;
  Form FormOf(std::string_view cell) const;
  absl::StatusOr<absl::Time> Parse(std::string_view cell) const;

  TimeSpelling spelling_;
  int64_t microseconds_;         // in the unit, or 0 if times are not whole numbers of them
  Form numbers_ = Form::kOther;  // until the first number
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_TIME_READER_H_
