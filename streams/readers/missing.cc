#include "readers/missing.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "readers/cells.h"

namespace tallymark::readers {
namespace {

// C's printf writes some NaNs with a sign.
constexpr auto kUsualNames = std::to_array<std::string_view>({"na", "nan", "null", "-nan"});
constexpr auto kUsualValues = std::to_array<std::string_view>(
    {"n/a",    "n.a.",    "<na>",      "nat",     "none",    "nil",   "missing", "undefined",
     "(null)", "\\n",     "?",         ".",       "-",       "--",    "\u2013",  "\u2014",
     "#n/a",   "#na",     "#n/a n/a",  "#div/0!", "#value!", "#ref!", "#num!",   "#name?",
     "#null!", "#error!", "-nan(ind)", "#spill!", "#calc!"});

bool IsAmong(const auto& spellings, std::string_view cell) {
  return std::ranges::any_of(spellings, [&](std::string_view it) { return SameWord(it, cell); });
}

}  // namespace

MissingValues::MissingValues(const std::vector<std::string>& spellings) {
  given_.emplace();
  for (const std::string& spelling : spellings) {
    const std::optional<double> number = LooseNumber(given_->emplace_back(Trimmed(spelling)));
    if (number && !std::isnan(*number)) numbers_.push_back(*number);
  }
}

MissingValues MissingValues::BesideNulls() const {
  MissingValues missing = *this;
  missing.has_usual_names_ = false;
  return missing;
}

bool MissingValues::FindName(std::string_view cell) const {
  if (cell.empty()) return true;
  if (!given_) return has_usual_names_ && IsAmong(kUsualNames, cell);
  const std::optional<double> number = numbers_.empty() ? std::nullopt : LooseNumber(cell);
  return number ? std::ranges::count(numbers_, *number) > 0 || IsAmong(*given_, cell)
                : IsAmong(*given_, cell);
}

bool MissingValues::IsUsualValue(std::string_view cell) {
  return IsAmong(kUsualNames, cell) || IsAmong(kUsualValues, cell);
}

}  // namespace tallymark::readers
