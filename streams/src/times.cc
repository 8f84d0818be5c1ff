#include "tallymark/times.h"

#include <algorithm>
#include <charconv>
#include <chrono>

#include "absl/strings/ascii.h"
#include "tallymark/internal/window_grid.h"
#include "tallymark/text.h"
#include "written_time.h"

namespace tallymark {
namespace {

// In a pattern, 9 stands for any digit.
bool StartsLike(std::string_view text, std::string_view pattern) {
  return text.size() >= pattern.size() &&
         std::equal(pattern.begin(), pattern.end(), text.begin(), [](char wanted, char c) {
           return wanted == '9' ? absl::ascii_isdigit(static_cast<unsigned char>(c)) : c == wanted;
         });
}

// Reads the commonest form, 2024-05-01T12:00:00 with any fraction and a Z or +02:00, several times
// as fast as ReadWrittenTime does. It leaves all else, and anything out of range, to that.
std::optional<absl::Time> CommonIsoTime(std::string_view cell) {
  constexpr size_t kSize = sizeof "2024-05-01T12:00:00" - 1;
  if (!StartsLike(cell, "9999-99-99T99:99:99") && !StartsLike(cell, "9999-99-99 99:99:99"))
    return std::nullopt;
  const auto pair = [&](size_t at) { return 10 * (cell[at] - '0') + cell[at + 1] - '0'; };
  size_t end = cell.size() - (cell.ends_with('Z') ? 1 : 0);
  int offset = 0;
  if (const size_t sign = cell.size() - 6;
      sign >= kSize && (cell[sign] == '+' || cell[sign] == '-')) {
    if (!StartsLike(cell.substr(sign + 1), "99:99") || pair(sign + 1) > 23 || pair(sign + 4) > 59)
      return std::nullopt;
    offset = (cell[sign] == '+' ? 60 : -60) * (60 * pair(sign + 1) + pair(sign + 4));
    end = sign;
  }
  const std::string_view fraction = cell.substr(kSize, end - kSize);
  int64_t nanoseconds = 0;
  if (!fraction.empty()) {
    if (fraction.size() < 2 ||
        !StartsLike(fraction, std::string_view(".999999999").substr(0, fraction.size())) ||
        fraction.size() > 10)
      return std::nullopt;
    for (size_t at = 1; at < 10; ++at)
      nanoseconds = 10 * nanoseconds + (at < fraction.size() ? fraction[at] - '0' : 0);
  }
  const std::chrono::year_month_day date(std::chrono::year(100 * pair(0) + pair(2)),
                                         std::chrono::month(static_cast<unsigned>(pair(5))),
                                         std::chrono::day(static_cast<unsigned>(pair(8))));
  if (!date.ok() || pair(11) > 23 || pair(14) > 59 || pair(17) > 59) return std::nullopt;
  const int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  const absl::Time time =
      absl::FromUnixSeconds(86400 * days + 3600 * pair(11) + 60 * pair(14) + pair(17) - offset);
  return nanoseconds == 0 ? time : time + absl::Nanoseconds(nanoseconds);
}

// The whole part is read as an integer, and the fraction is cut off rather than
// rounded, since a double could carry a time over the edge of a window.
std::optional<absl::Time> UnixTime(std::string_view cell, absl::Duration unit) {
  int64_t whole = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), whole);
  const std::string_view rest(end, cell.end());
  if (error == std::errc() &&
      (rest.empty() ||
       (rest.front() == '.' && std::all_of(rest.begin() + 1, rest.end(), absl::ascii_isdigit)))) {
    absl::Duration fraction;
    absl::Duration place = unit;
    for (const char digit : rest.substr(std::min<size_t>(1, rest.size()), 9))
      fraction += (place /= 10) * (digit - '0');
    return absl::UnixEpoch() + whole * unit + (cell.front() == '-' ? -fraction : fraction);
  }
  const std::optional<double> number = text::ReadNumber(cell);
  if (!number) return std::nullopt;
  return absl::UnixEpoch() + *number * unit;
}

absl::StatusOr<absl::Time> CheckedTime(std::optional<absl::Time> time) {
  if (!time)
    return absl::InvalidArgumentError(
        "is not a time; write ISO 8601, as in 2024-05-01T12:00:00Z, or a Unix number");
  if (!internal::IsValidTime(absl::ToUnixMicros(*time))) {
    return absl::OutOfRangeError(
        "is outside the years 1 to 9999; for a Unix number, check `time_unit`");
  }
  return *time;
}

// The unit in which a number that was read in a smaller one falls in the years 2001 to 2099.
std::optional<absl::Duration> LikelierUnit(absl::Time time, absl::Duration unit) {
  if (time >= absl::FromUnixSeconds(5'000'000)) return std::nullopt;
  absl::Duration since = time - absl::UnixEpoch();
  while (unit > absl::ZeroDuration() && unit < absl::Seconds(1)) {
    unit *= 1000;
    since *= 1000;
    if (since >= absl::Seconds(1'000'000'000) && since < absl::Seconds(4'102'444'800)) return unit;
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<absl::Time> ReadTime(std::string_view cell, absl::Duration unit) {
  std::optional<absl::Time> time = CommonIsoTime(cell);
  if (!time && unit == absl::Seconds(1)) time = ReadCompactTime(cell);
  if (time) return CheckedTime(time);
  time = UnixTime(cell, unit);
  if (!time) return CheckedTime(internal::ReadWrittenTime(cell));
  if (const std::optional<absl::Duration> likelier = LikelierUnit(*time, unit)) {
    return absl::OutOfRangeError(text::Cat("would be in 1970, so it seems to be in ",
                                           DurationText(*likelier).substr(1),
                                           "; check `time_unit`"));
  }
  return CheckedTime(time);
}

absl::StatusOr<absl::Time> ReadUnixTime(std::string_view cell, absl::Duration unit) {
  return CheckedTime(UnixTime(cell, unit));
}

std::optional<absl::Time> ReadCompactTime(std::string_view cell) {
  // A column of numbers with a gap in it is often saved as 20240501.0.
  if (cell.ends_with(".0")) cell.remove_suffix(2);
  if ((cell.size() != 8 && cell.size() != 12 && cell.size() != 14) ||
      !(cell.starts_with("19") || cell.starts_with("20")) ||
      !std::ranges::all_of(cell, absl::ascii_isdigit))
    return std::nullopt;
  if (cell.size() == 8) return internal::ReadWrittenTime(cell);
  return internal::ReadWrittenTime(text::Cat(cell.substr(0, 8), "T", cell.substr(8)));
}

std::optional<absl::Duration> ReadDuration(std::string_view text) {
  if (text.empty() || !absl::ascii_isdigit(static_cast<unsigned char>(text.front())))
    return std::nullopt;
  // Abseil knows no unit above the hour.
  absl::Duration days;
  for (const auto& [unit, hours] : {std::pair('w', 7 * 24), {'d', 24}}) {
    const size_t end = text.find(unit);
    if (end == std::string_view::npos) continue;
    absl::Duration count;
    if (!text::ReadNumber(text.substr(0, end)) ||
        !absl::ParseDuration(std::string(text.substr(0, end)) + "h", &count))
      return std::nullopt;
    days += hours * count;
    text.remove_prefix(end + 1);
  }
  absl::Duration rest;
  if (text.starts_with('-') ||
      (!text.empty() && !absl::ParseDuration({text.data(), text.size()}, &rest)))
    return std::nullopt;
  return days + rest;
}

std::string DurationText(absl::Duration duration) {
  if (duration == absl::InfiniteDuration()) return "unlimited";
  for (const auto& [unit, name] : {std::pair(absl::Hours(24), "d"),
                                   {absl::Hours(1), "h"},
                                   {absl::Minutes(1), "m"},
                                   {absl::Seconds(1), "s"},
                                   {absl::Milliseconds(1), "ms"}}) {
    if (duration >= unit && duration % unit == absl::ZeroDuration())
      return text::Cat(duration / unit, name);
  }
  return absl::FormatDuration(duration);
}

std::string TimeText(absl::Time time) {
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*SZ", time, absl::UTCTimeZone());
}

}  // namespace tallymark
