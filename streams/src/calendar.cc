#include "tallymark/internal/calendar.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "tallymark/internal/status.h"
#include "tallymark/internal/window_grid.h"
#include "tallymark/times.h"
#include "written_time.h"

namespace tallymark::internal {
namespace {

constexpr int64_t kMaxMonths = 12'000;
constexpr absl::Duration kDay = absl::Hours(24);

absl::Duration OffsetAt(absl::Time time, absl::TimeZone zone) {
  return absl::Seconds(zone.At(time).offset);
}

// The first moment at which the zone's clocks have reached what those of UTC show at this time.
absl::Time WhenClocksShow(absl::Time shown, absl::TimeZone zone) {
  const absl::TimeZone::CivilInfo civil = absl::UTCTimeZone().At(shown);
  const absl::TimeZone::TimeInfo local = zone.At(civil.cs);
  return local.kind == absl::TimeZone::TimeInfo::SKIPPED ? local.trans
                                                         : local.pre + civil.subsecond;
}

// When the zone changes its offset, which it must do once within the period. Abseil's own list of
// transitions ends in some year, while its offsets go on.
absl::Time ChangeWithin(Period period, absl::TimeZone zone) {
  const absl::Duration before = OffsetAt(period.start, zone);
  while (period.end - period.start > absl::Microseconds(1)) {
    const absl::Time middle =
        period.start + absl::Floor((period.end - period.start) / 2, absl::Microseconds(1));
    (OffsetAt(middle, zone) == before ? period.start : period.end) = middle;
  }
  return period.end;
}

}  // namespace

absl::StatusOr<absl::TimeZone> ReadZone(const std::string& name) {
  absl::TimeZone zone = absl::UTCTimeZone();
  if (absl::EqualsIgnoreCase(name, "UTC")) return zone;
  // Abseil would also open any path.
  const bool is_name =
      !name.empty() && name.front() != '/' && std::ranges::all_of(name, [](char c) {
        return absl::ascii_isalnum(static_cast<unsigned char>(c)) || absl::StrContains("/_+-", c);
      });
  if (is_name && absl::LoadTimeZone(name, &zone)) return zone;
  return absl::InvalidArgumentError(
      Cat("`tz` must be a zone in this system's tz database, such as Europe/Paris or UTC, but is ",
          Quoted(name)));
}

absl::StatusOr<absl::Time> ReadLocalTime(std::string_view text, absl::TimeZone zone) {
  TALLYMARK_ASSIGN_OR_RETURN(time, ReadTime(text));
  const bool is_unix = ReadNumber(text) && !ReadCompactTime(text);
  return is_unix || HasWrittenZone(text) ? time : WhenClocksShow(time, zone);
}

absl::StatusOr<Calendar> Calendar::Create(std::string_view window, absl::TimeZone zone) {
  Calendar calendar;
  calendar.zone_ = zone;
  int64_t count = 0;
  const std::string_view unit(std::from_chars(window.begin(), window.end(), count).ptr,
                              window.end());
  if (unit == "mo" && count >= 1 && count <= kMaxMonths) {
    calendar.months_ = count;
    calendar.length_ = count * 30 * kDay;
    return calendar;
  }
  calendar.length_ = ReadDuration(window).value_or(absl::ZeroDuration());
  if (calendar.length_ == absl::ZeroDuration()) {
    return absl::InvalidArgumentError(Cat(
        "`window` must be a duration, such as 15m, 1h, 1d, 1w or 1mo, but is ", Quoted(window)));
  }
  TALLYMARK_RETURN_IF_ERROR(ToMicros("window", calendar.length_).status());
  if (unit == "w") calendar.origin_ += 4 * kDay;  // the first Monday of 1970
  return calendar;
}

absl::Time Calendar::Start(int64_t number) const {
  if (months_ == 0) return WhenClocksShow(origin_ + number * length_, zone_);
  return WhenClocksShow(
      absl::FromCivil(absl::CivilMonth(0) + number * months_, absl::UTCTimeZone()), zone_);
}

Period Calendar::WindowAt(absl::Time time) const {
  if (length_ <= absl::Hours(1)) return ShortWindowAt(time);
  int64_t number = months_ > 0
                       ? (absl::ToCivilMonth(time, zone_) - absl::CivilMonth(0)) / months_
                       : absl::Floor(time + OffsetAt(time, zone_) - origin_, length_) / length_;
  // Clocks that are put back do not reopen a window.
  while (Start(number + 1) <= time) ++number;
  return {Start(number), Start(number + 1)};
}

Period Calendar::ShortWindowAt(absl::Time time) const {
  const absl::Duration offset = OffsetAt(time, zone_);
  const absl::Time start = origin_ + absl::Floor(time + offset - origin_, length_) - offset;
  Period window = {start, start + length_};
  // A change of the clocks by part of a window cuts that window short.
  const auto is_out_of_step = [&](absl::Time other) {
    return (OffsetAt(other, zone_) - offset) % length_ != absl::ZeroDuration();
  };
  if (is_out_of_step(window.start)) window.start = ChangeWithin({window.start, time}, zone_);
  if (is_out_of_step(window.end)) window.end = ChangeWithin({time, window.end}, zone_);
  return window;
}

}  // namespace tallymark::internal
