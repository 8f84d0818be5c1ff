#include "written_time.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/time/civil_time.h"

namespace tallymark::internal {
namespace {

constexpr auto kMonthNames =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                     "august", "september", "october", "november", "december"});
constexpr auto kWeekdayNames = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

// Takes a time's fields from the front of a text. What it cannot take fails the whole text.
class TimeParser {
 public:
  explicit TimeParser(std::string_view text) : rest_(text) {}

  std::optional<absl::Time> Parse() {
    if (Name(kWeekdayNames) > 0) SkipAny(", ");
    const absl::CivilDay day = Digits() >= 4 ? YearFirst() : WithMonthName();
    if (!rest_.empty()) {
      Require(has_day_ && !clock_ && Take({"T", " at ", ", ", " ", ":", "_"}));
      SkipAny(" ");
      Clock();
    }
    if (!ok_ || !rest_.empty()) return std::nullopt;
    return absl::FromCivil(day, absl::UTCTimeZone()) + clock_.value_or(absl::ZeroDuration());
  }

  bool has_zone() const { return has_zone_; }

 private:
  void Require(bool condition) { ok_ &= condition; }

  size_t Run(bool (*is_kind)(unsigned char)) const {
    return static_cast<size_t>(std::ranges::find_if_not(rest_, is_kind) - rest_.begin());
  }
  size_t Digits() const { return Run(absl::ascii_isdigit); }

  void SkipAny(std::string_view marks) {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(marks)));
  }

  // Takes the first of the words that is there, in either case.
  bool Take(std::initializer_list<std::string_view> words) {
    const auto* found = std::ranges::find_if(words, [&](std::string_view word) {
      return absl::StartsWithIgnoreCase({rest_.data(), rest_.size()}, {word.data(), word.size()});
    });
    if (found != words.end()) rest_.remove_prefix(found->size());
    return found != words.end();
  }

  int Number(size_t least, size_t most) {
    const size_t size = std::min(Digits(), most);
    Require(size >= least);
    int number = 0;
    for (const char digit : rest_.substr(0, size)) number = 10 * number + digit - '0';
    rest_.remove_prefix(size);
    return number;
  }

  // The place, from 1, of the name that is there, whole or cut short. Otherwise 0.
  int Name(std::span<const std::string_view> names) {
    const size_t size = Run(absl::ascii_isalpha);
    for (size_t i = 0; size >= 3 && i < names.size(); ++i) {
      if (size > names[i].size() || !Take({names[i].substr(0, size)})) continue;
      Take({"."});
      return static_cast<int>(i) + 1;
    }
    return 0;
  }

  absl::CivilDay Day(int year, int month, int day) {
    const absl::CivilDay date(year, month, day);
    Require(date.month() == month && date.day() == day);
    return date;
  }

  // 2024-05-01, 2024/5/1, 2024-May-01, 20240501, 2024-05, 2024-122 and 2024-W18-3.
  absl::CivilDay YearFirst() {
    const int year = Number(4, 4);
    const std::string_view mark = rest_.substr(0, rest_.find_first_of("-/. ") == 0 ? 1 : 0);
    Take({mark});
    const bool is_iso = mark.empty() || mark == "-";
    if (is_iso && Take({"W"})) return WeekDate(year, mark);
    if (is_iso && Digits() == 3) {
      const absl::CivilDay date = absl::CivilDay(year) + (Number(3, 3) - 1);
      Require(date.year() == year);
      return date;
    }
    const size_t least = mark.empty() ? 2 : 1;
    // 2024-5 may be a week, or a season.
    has_day_ = mark != "-" || Digits() != 2 || rest_.size() != 2;
    const int month = Digits() > 0 ? Number(least, 2) : Name(kMonthNames);
    Require(!has_day_ || Take({mark}));
    return Day(year, month, has_day_ ? Number(least, 2) : 1);
  }

  absl::CivilDay WeekDate(int year, std::string_view mark) {
    const int week = Number(2, 2);
    const int weekday = !rest_.empty() && Take({mark}) ? Number(1, 1) : 1;
    // A week belongs to the year of its Thursday.
    const absl::CivilDay thursday =
        absl::NextWeekday(absl::CivilDay(year) - 1, absl::Weekday::thursday) +
        7 * int64_t{week - 1};
    Require(thursday.year() == year && weekday >= 1 && weekday <= 7);
    return thursday + (weekday - 4);
  }

  // 1 May 2024, 01-May-2024, May 1st, 2024, and the May 1 12:00:00 2024 of C's ctime.
  absl::CivilDay WithMonthName() {
    constexpr std::string_view kMarks = " -/.,";
    int month = Name(kMonthNames);
    if (month > 0) SkipAny(kMarks);
    const int day = Number(1, 2);
    Require(Digits() == 0);
    Take({"st", "nd", "rd", "th"});
    SkipAny(kMarks);
    if (month == 0) month = Name(kMonthNames);
    SkipAny(kMarks);
    if (rest_.find(':') == 2) Clock();
    return Day(Number(4, 4), month, day);
  }

  // The time of day and its zone. The last field may have a fraction.
  void Clock() {
    const bool is_basic = Digits() == 4 || Digits() == 6;
    int hour = Number(1, 2);
    absl::Duration past;
    absl::Duration unit = absl::Hours(1);
    for (const int most : {59, 60}) {
      if (is_basic ? Digits() == 0 : !Take({":"})) break;
      const int field = Number(1, 2);
      Require(field <= most);
      past += field * (unit /= 60);
    }
    // In 10.30 the point stands for a colon more often than for a fraction of the hour.
    if (unit < absl::Hours(1) ? Take({".", ","}) : Take({","})) {
      Require(Digits() > 0);
      while (Digits() > 0 && unit >= absl::Nanoseconds(10)) past += Number(1, 1) * (unit /= 10);
      rest_.remove_prefix(Digits());
    }
    Take({" ", "\u202f"});
    if (const bool is_pm = Take({"PM", "p.m."}); is_pm || Take({"AM", "a.m."})) {
      Require(hour >= 1 && hour <= 12);
      hour = hour % 12 + (is_pm ? 12 : 0);
    }
    Require(hour < 24 || (hour == 24 && past == absl::ZeroDuration()));
    clock_ = absl::Hours(hour) + past - Offset();
  }

  absl::Duration Offset() {
    SkipAny(" ");
    has_zone_ = Take({"Z", "UTC", "GMT"});
    absl::Duration offset;
    if (const bool is_west = Take({"-", "\u2212"}); is_west || Take({"+"})) {
      has_zone_ = true;
      offset = absl::Hours(Digits() == 3 ? Number(1, 1) : Number(1, 2));
      for (const absl::Duration unit : {absl::Minutes(1), absl::Seconds(1)}) {
        const int field = Take({":"}) || Digits() > 0 ? Number(2, 2) : 0;
        Require(field < 60);
        offset += field * unit;
      }
      Require(offset < absl::Hours(24));
      if (is_west) offset = -offset;
    }
    SkipAny(" ");
    // Java, JavaScript and Go write the zone's name after its offset.
    const bool is_name = (rest_.starts_with('[') && rest_.ends_with(']')) ||
                         (rest_.starts_with('(') && rest_.ends_with(')')) ||
                         (rest_.size() >= 3 && Run(absl::ascii_isupper) == rest_.size());
    if (has_zone_ && is_name) rest_ = {};
    return offset;
  }

  std::string_view rest_;
  bool ok_ = true;
  bool has_day_ = true;
  bool has_zone_ = false;
  std::optional<absl::Duration> clock_;  // from the date's midnight in UTC
};

}  // namespace

std::optional<absl::Time> ReadWrittenTime(std::string_view text) {
  return TimeParser(text).Parse();
}

bool HasWrittenZone(std::string_view text) {
  TimeParser parser(text);
  return parser.Parse() && parser.has_zone();
}

}  // namespace tallymark::internal
