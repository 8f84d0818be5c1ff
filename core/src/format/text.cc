#include "tallymark/text.h"

#include <array>
#include <boost/locale/utf.hpp>
#include <charconv>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "tallymark/errors.h"

namespace tallymark::text {

namespace {

// Replaces each byte of invalid UTF-8, or of a character that is not wanted.
template <class Wanted, class Replace>
std::string Escaped(std::string_view text, Wanted wanted, Replace replace) {
  namespace utf = boost::locale::utf;
  std::string escaped;
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* start = next;
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    if (code != utf::illegal && code != utf::incomplete && wanted(code)) {
      escaped.append(start, next);
    } else {
      next = start + 1;
      escaped += replace(absl::string_view(start, 1));
    }
  }
  return escaped;
}

}  // namespace

std::string ToText(double value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

std::optional<double> ReadNumber(std::string_view text) {
  // Abseil would also take spaces around it, and hexadecimal digits.
  double number = 0;
  if (text.find_first_of(" \t\n\v\f\rxX") != std::string_view::npos ||
      !absl::SimpleAtod({text.data(), text.size()}, &number))
    return std::nullopt;
  return number;
}

std::vector<std::string_view> Words(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t start = 0; start < text.size(); start += words.back().size() + 1)
    words.push_back(text.substr(start, text.find(' ', start) - start));
  return words;
}

bool IsUtf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  unsigned char all = 0;
  for (const char byte : text) all |= static_cast<unsigned char>(byte);
  if (all < 0x80) return true;
  for (const auto* next = text.begin(); next != text.end();) {
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    if (code == utf::illegal || code == utf::incomplete) return false;
  }
  return true;
}

std::string Printable(std::string_view text) {
  return Escaped(
      text, [](uint32_t code) { return (code >= 0x20 && code < 0x7f) || code >= 0xa0; },
      absl::CHexEscape);
}

std::string AsUtf8(std::string_view text) {
  return Escaped(
      text, [](uint32_t code) { return code != 0 && code != 0xfffd; },
      [](absl::string_view byte) { return "\xef\xbf\xbd" + absl::BytesToHexString(byte); });
}

std::string Quoted(std::string_view text, size_t longest) {
  const std::string marked =
      absl::StrReplaceAll(std::string(text.substr(0, longest)), {{"\\", "\\\\"}, {"\"", "\\\""}});
  return Cat("\"", Printable(marked), text.size() > longest ? "...\"" : "\"");
}

}  // namespace tallymark::text

std::string tallymark::Respell(std::string_view message, const OptionSpelling& spelling) {
  if (!spelling) return std::string(message);
  std::string respelled;
  bool in_quotes = false;
  for (size_t at = 0; at < message.size(); ++at) {
    if (in_quotes && message[at] == '\\' && at + 1 < message.size()) {
      respelled += message.substr(at++, 2);
      continue;
    }
    in_quotes ^= message[at] == '"';
    const size_t end =
        in_quotes || message[at] != '`'
            ? at
            : message.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_", at + 1);
    if (end > at + 1 && end < message.size() && message[end] == '`') {
      respelled += spelling(message.substr(at + 1, end - at - 1));
      at = end;
    } else {
      respelled += message[at];
    }
  }
  return respelled;
}
