#ifndef TALLYMARK_INTERNAL_TEXT_H_
#define TALLYMARK_INTERNAL_TEXT_H_

// Text for messages. Abseil's string_view is not std::string_view in every
// build of it, and its formatting rounds doubles to six digits.

#include <concepts>
#include <string>
#include <string_view>

namespace tallymark::internal {

// The shortest text that reads back as `value`.
std::string ToText(double value);
inline std::string_view ToText(std::string_view text) { return text; }
std::string ToText(std::integral auto value) { return std::to_string(value); }

template <class... Pieces>
std::string Cat(const Pieces&... pieces) {
  std::string text;
  ((text += ToText(pieces)), ...);
  return text;
}

template <class Strings>
std::string Join(const Strings& strings, std::string_view separator = ", ") {
  std::string text;
  std::string_view next;
  for (const auto& string : strings) {
    text.append(next).append(string);
    next = separator;
  }
  return text;
}

// "1 row", "2 rows".
std::string Counted(std::integral auto count, std::string_view noun) {
  return Cat(count, " ", noun, count == 1 ? "" : "s");
}

bool IsUtf8(std::string_view text);

// Text from outside, made safe for a terminal or a log line: control
// characters and invalid UTF-8 are escaped.
std::string Printable(std::string_view text);

// Any bytes as valid UTF-8, for a format that takes nothing else. Each byte that
// is invalid or NUL becomes U+FFFD and two hex digits. So do the bytes of a U+FFFD
// itself, which keeps different texts different. All else is unchanged.
std::string AsUtf8(std::string_view text);

// Printable, in quotes, and cut short if long.
std::string Quoted(std::string_view text);

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_TEXT_H_
