#include "tallymark/text.h"

#include <array>
#include <boost/locale/utf.hpp>
#include <charconv>

#include "absl/strings/ascii.h"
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

// A reader cannot tell these from a plain space.
bool PassesForSpace(uint32_t code) {
  return code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x205f;
}

bool IsInvisible(uint32_t code) {
  return code == 0xad || (code >= 0x200b && code <= 0x200f) || (code >= 0x2060 && code <= 0x2064) ||
         code == 0xfeff;
}

bool IsVisible(uint32_t code) {
  return !IsControl(code) && !PassesForSpace(code) && !IsInvisible(code);
}

bool IsKeptInUtf8(uint32_t code) { return code != 0 && code != 0xfffd; }

std::string ReplacementFor(absl::string_view byte) {
  return "\xef\xbf\xbd" + absl::BytesToHexString(byte);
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

bool IsControl(uint32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c || code == 0x200e ||
         code == 0x200f || (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x206f);
}

std::string Printable(std::string_view text) {
  return Escaped(
      text, [](uint32_t code) { return !IsControl(code); }, absl::CHexEscape);
}

std::string AsUtf8(std::string_view text) { return Escaped(text, IsKeptInUtf8, ReplacementFor); }

std::string AsPlainUtf8(std::string_view text) {
  const auto is_kept = [](uint32_t code) {
    return code == '\t' || code == '\n' || code == '\r' || (IsKeptInUtf8(code) && !IsControl(code));
  };
  return Escaped(text, is_kept, ReplacementFor);
}

std::string Quoted(std::string_view text, size_t longest) {
  const std::string marked =
      absl::StrReplaceAll(std::string(text.substr(0, longest)), {{"\\", "\\\\"}, {"\"", "\\\""}});
  return Cat("\"", Escaped(marked, IsVisible, absl::CHexEscape),
             text.size() > longest ? "...\"" : "\"");
}

std::string Distinct(std::string_view name) {
  // Two spaces part a table's columns, and a page shows them as one.
  const bool is_plain = !name.empty() && name.front() != '"' && name.front() != ' ' &&
                        name.back() != ' ' && name.find("  ") == std::string_view::npos &&
                        Escaped(name, IsVisible, absl::CHexEscape) == name;
  return is_plain ? std::string(name) : Quoted(name, SIZE_MAX);
}

std::string WithPlainSpaces(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string plain;
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* start = next;
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    if (PassesForSpace(code)) {
      plain += ' ';
    } else if (!IsInvisible(code)) {
      plain.append(start, next);
    }
  }
  absl::StripAsciiWhitespace(&plain);
  return plain;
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
