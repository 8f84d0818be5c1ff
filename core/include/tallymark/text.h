#ifndef TALLYMARK_TEXT_H_
#define TALLYMARK_TEXT_H_

// Builds the text of messages, and makes a user's text safe to show in them. Abseil's own helpers
// do not serve: its string_view is not std::string_view in every build, and it rounds doubles to
// six digits.

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tallymark::text {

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

// The double nearest to all of the text, which is a decimal number with a point, "inf" or "nan".
std::optional<double> ReadNumber(std::string_view text);

// The words of a text that has one space between each two.
std::vector<std::string_view> Words(std::string_view text);

// "1 row", "2 rows".
std::string Counted(std::integral auto count, std::string_view noun) {
  return Cat(count, " ", noun, count == 1 ? "" : "s");
}

bool IsUtf8(std::string_view text);

// Text from outside, made safe for a terminal or a log line: control characters, those that
// set the direction of text, and invalid UTF-8 are escaped.
std::string Printable(std::string_view text);

// Whether Printable escapes this code point.
bool IsControl(uint32_t code);

// Any bytes as valid UTF-8, for a format that takes nothing else. Each byte that
// is invalid or NUL becomes U+FFFD and two hex digits. So do the bytes of a U+FFFD
// itself, which keeps different texts different. All else is unchanged.
std::string AsUtf8(std::string_view text);
// The same, and the bytes of each control character but a tab or a line end are replaced too.
std::string AsPlainUtf8(std::string_view text);

// Printable and in double quotes, with a backslash before any quote or backslash of its own.
// Characters that are invisible, or that pass for a space, are escaped too. It is cut short after
// `longest` bytes.
std::string Quoted(std::string_view text, size_t longest = 80);

// A name as it is if that cannot be misread, and otherwise Quoted in full. Different names differ.
std::string Distinct(std::string_view name);

// The text without the spaces around it, and with a plain space for each no-break space or the
// like. Invisible characters are dropped.
std::string WithPlainSpaces(std::string_view text);

}  // namespace tallymark::text

namespace tallymark::internal {
using namespace text;
}  // namespace tallymark::internal

#endif  // TALLYMARK_TEXT_H_
