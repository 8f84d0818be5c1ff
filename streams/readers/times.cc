#include "readers/times.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "absl/strings/ascii.h"

#include "readers/cells.h"

#include "tallymark/internal/window_grid.h"

namespace tallymark::readers {
namespace {

// In a pattern, 9 stands for any digit.
bool StartsLike(std::string_view text, std::string_view pattern) {
  return text.size() >= pattern.size() &&
         std::equal(pattern.begin(), pattern.end(), text.begin(), [](char wanted, char c) {
           return wanted == '9' ? absl::ascii_isdigit(static_cast<unsigned char>(c)) : c == wanted;
         });
}

std::optional<absl::Time> IsoTime(std::string_view cell) {
  constexpr std::string_view kDate = "9999-99-99";
  if (!StartsLike(cell, kDate)) return std::nullopt;
  if (cell.ends_with(" UTC")) cell.remove_suffix(4);
  std::string format = "%Y-%m-%d";
  if (const std::string_view rest = cell.substr(kDate.size()); !rest.empty()) {
    format += rest.front() == ' ' ? " %H:%M" : "%ET%H:%M";
    if (StartsLike(rest.substr(1), "99:99:")) format += ":%E*S";
    if (rest.find_first_of("Zz+-") != std::string_view::npos) format += " %Ez";
  }
  absl::Time time;
  if (!absl::ParseTime(format, {cell.data(), cell.size()}, &time, nullptr)) return std::nullopt;
  return time;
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
  const std::optional<double> number = PlainNumber(cell);
  if (!number) return std::nullopt;
  return absl::UnixEpoch() + *number * unit;
}

}  // namespace

absl::StatusOr<absl::Time> ReadTime(std::string_view cell, absl::Duration unit) {
  std::optional<absl::Time> time = IsoTime(cell);
  if (!time) time = UnixTime(cell, unit);
  if (!time)
    return absl::InvalidArgumentError(
        "is not a time; write ISO 8601, as in 2024-05-01T12:00:00Z, or a Unix number");
  if (!internal::IsValidTime(absl::ToUnixMicros(*time))) {
    return absl::OutOfRangeError(
        "is outside the years 1 to 9999; for a Unix number, check --time-unit");
  }
  return *time;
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
    if (!PlainNumber(text.substr(0, end)) ||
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

}  // namespace tallymark::readers
