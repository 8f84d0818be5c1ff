#include "tallymark/internal/text.h"

#include <array>
#include <boost/locale/utf.hpp>
#include <charconv>

#include "absl/strings/escaping.h"

namespace tallymark::internal {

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

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 80;
  return Cat("\"", Printable(text.substr(0, kLongest)), text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace tallymark::internal
