#ifndef TALLYMARK_INTERNAL_CALENDAR_H_
#define TALLYMARK_INTERNAL_CALENDAR_H_

// Times and windows by the clocks of a time zone.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "tallymark/result.h"

namespace tallymark::internal {

absl::StatusOr<absl::TimeZone> ReadZone(const std::string& name);

// As ReadTime, but a time that gives no zone is in this one.
absl::StatusOr<absl::Time> ReadLocalTime(std::string_view text, absl::TimeZone zone);

// Divides time into windows that start when the zone's clocks show a multiple of their length. So
// a day may have 23 or 25 hours, while an hour that the clocks repeat is two windows.
class Calendar {
 public:
  // The window is a duration, or a number of weeks or months, such as "2w" or "3mo".
  static absl::StatusOr<Calendar> Create(std::string_view window, absl::TimeZone zone);

  Period WindowAt(absl::Time time) const;
  absl::Duration usual_length() const { return length_; }
  // Whether they would be the windows of a Tally, were the zone UTC.
  bool is_fixed() const { return months_ == 0 && origin_ == absl::UnixEpoch(); }

 private:
  Period ShortWindowAt(absl::Time time) const;
  // When the window with this number starts.
  absl::Time Start(int64_t number) const;

  absl::TimeZone zone_;
  absl::Duration length_;
  int64_t months_ = 0;
  absl::Time origin_ = absl::UnixEpoch();  // where the window 0 starts in UTC
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_CALENDAR_H_
