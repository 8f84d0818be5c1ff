#include "tallymark/ids.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "format/hash.h"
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

namespace {

double NumberOfCluster(std::string_view id) {
  if (id.empty()) return std::numeric_limits<double>::quiet_NaN();
  std::string canonical;
  if (id.find_first_of(".+") != std::string_view::npos) id = canonical = CanonicalId(id);
  constexpr int64_t kExactLimit = int64_t{1} << 53;
  int64_t whole = 0;
  const auto [end, error] = std::from_chars(id.data(), id.data() + id.size(), whole);
  if (error == std::errc() && end == id.data() + id.size() && whole > -kExactLimit &&
      whole < kExactLimit && (id == "0" || id[id.starts_with('-') ? 1 : 0] != '0'))
    return static_cast<double>(whole);
  // It is from 0.5 up to 1, and so is no whole number.
  return std::bit_cast<double>(std::bit_cast<uint64_t>(0.5) |
                               internal::Scrambled(internal::Fnv1a(id)) >> 12);
}

}  // namespace

Cluster::Cluster(std::string_view id) : number_(NumberOfCluster(id)) {}

}  // namespace tallymark
