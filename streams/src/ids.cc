#include "tallymark/ids.h"

#include <cmath>
#include <cstdint>
#include <optional>

#include "tallymark/text.h"

namespace tallymark {

std::string CanonicalId(std::string_view id) {
  const std::string_view digits = id.substr(id.starts_with('-') ? 1 : 0);
  const size_t end = digits.find_first_not_of("0123456789");
  if (end == 0 || end == std::string_view::npos || (digits.front() == '0' && end > 1))
    return std::string(id);
  const std::string_view rest = digits.substr(end);
  const bool has_zero_fraction =
      rest.starts_with(".0") && rest.find_first_not_of('0', 1) == std::string_view::npos;
  // A hash may look like 12e4, and a spreadsheet's 1.23457E+11 has lost digits.
  const bool has_exponent = end == 1 && rest.find("e+") != std::string_view::npos;
  const std::optional<double> number =
      has_zero_fraction || has_exponent ? text::ReadNumber(id) : std::nullopt;
  if (!number || *number != std::trunc(*number) || std::abs(*number) >= 0x1p53)
    return std::string(id);
  return text::Cat(static_cast<int64_t>(*number));
}

}  // namespace tallymark
