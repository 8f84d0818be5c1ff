#include "readers/time_format.h"

#include <algorithm>
#include <array>
#include <set>

#include "absl/strings/str_replace.h"
#include "tallymark/internal/window_grid.h"
#include "tallymark/text.h"

namespace tallymark::readers {
namespace {

using internal::Cat;

struct Directive {
  char letter;
  std::string_view field;
  std::string_view for_abseil;
};

// Abseil takes others too, and passes over them: %Z and %j among them. Its %Y would read the year
// 24 in 03/04/24.
constexpr auto kDirectives = std::to_array<Directive>({
    {'Y', "year", "%E4Y"},
    {'y', "year", "%y"},
    {'m', "month", "%m"},
    {'b', "month", "%b"},
    {'B', "month", "%B"},
    {'d', "day", "%d"},
    {'e', "day", "%e"},
    {'a', "weekday", "%a"},
    {'A', "weekday", "%A"},
    {'H', "hour", "%H"},
    {'I', "hour", "%I"},
    {'p', "half of the day", "%p"},
    {'M', "minute", "%M"},
    {'S', "second", "%S"},
    {'f', "fraction", "%E*f"},
    {'z', "offset", "%Ez"},
    {'%', "", "%%"},
});

}  // namespace

absl::StatusOr<TimeFormat> TimeFormat::Of(std::string_view pattern) {
  const std::string plain =
      absl::StrReplaceAll({pattern.data(), pattern.size()}, {{"%%", "%%"},
                                                             {"%-", "%"},
                                                             {"%F", "%Y-%m-%d"},
                                                             {"%D", "%m/%d/%y"},
                                                             {"%T", "%H:%M:%S"},
                                                             {"%R", "%H:%M"}});
  std::string translated;
  std::set<std::string_view> fields;
  std::set<char> letters;
  for (size_t at = 0; at < plain.size(); ++at) {
    if (plain[at] != '%') {
      translated += plain[at];
      continue;
    }
    const auto* directive = std::ranges::find(kDirectives, plain[++at], &Directive::letter);
    if (directive == kDirectives.end()) {
      return absl::InvalidArgumentError(Cat(internal::Quoted(plain.substr(at - 1, 2)),
                                            " is not supported; there are %Y %y, %m %b %B, %d %e, "
                                            "%a %A, %H %I %p, %M, %S, %f and %z"));
    }
    if (!fields.insert(directive->field).second && !directive->field.empty())
      return absl::InvalidArgumentError(
          Cat("it has the ", directive->field, " twice; %m is the month, and %M the minute"));
    letters.insert(directive->letter);
    translated += directive->for_abseil;
  }
  if (!fields.contains("year") || !fields.contains("month"))
    return absl::InvalidArgumentError("it needs a year and a month, as in '%d/%m/%Y %H:%M'");
  if (letters.contains('I') != letters.contains('p'))
    return absl::InvalidArgumentError("%p, for AM or PM, and the hour %I go together");
  // This form also takes a time that has no fraction.
  return TimeFormat(pattern, absl::StrReplaceAll(translated, {{"%%", "%%"}, {"%S.%E*f", "%E*S"}}));
}

absl::StatusOr<absl::Time> TimeFormat::Read(std::string_view cell) const {
  absl::Time time;
  if (cell.find('\0') == std::string_view::npos &&
      absl::ParseTime(pattern_, {cell.data(), cell.size()}, &time, nullptr) &&
      internal::IsValidTime(absl::ToUnixMicros(time)))
    return time;
  return absl::InvalidArgumentError(
      Cat("is no time by `time_format` ", internal::Quoted(given_),
          "; check its order, and that %Y is four digits and %y two"));
}

}  // namespace tallymark::readers
