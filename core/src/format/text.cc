#include "tallymark/internal/text.h"

#include <array>
#include <boost/locale/utf.hpp>
#include <charconv>

#include "absl/strings/escaping.h"

namespace tallymark::internal {

std::string ToText(double value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

std::string Printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string printable;
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* start = next;
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    if (control || code == utf::illegal || code == utf::incomplete) {
      next = start + 1;
      printable += absl::CHexEscape(std::string(start, next));
    } else {
      printable.append(start, next);
    }
  }
  return printable;
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 80;
  return Cat("\"", Printable(text.substr(0, kLongest)), text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace tallymark::internal
