#include "readers/cells.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "tallymark/text.h"

namespace tallymark::readers {
namespace {

// As 1,234 and 12,345 are, but not 0,123 or 1,23.
bool CouldBeThousands(std::string_view cell, char mark) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.front() != '0' && cell.size() == at + 4 &&
         std::all_of(cell.begin() + at + 1, cell.end(), absl::ascii_isdigit);
}

}  // namespace

std::optional<double> LooseNumber(std::string_view cell) {
  if (cell.find(',') == std::string_view::npos) return PlainNumber(cell);
  std::string text(cell);
  std::replace(text.begin(), text.end(), ',', '.');
  return PlainNumber(text);
}

bool SameWord(std::string_view a, std::string_view b) {
  return a.size() == b.size() && absl::EqualsIgnoreCase({a.data(), a.size()}, {b.data(), b.size()});
}

std::string_view WithoutPercentSign(std::string_view cell) {
  if (!cell.ends_with('%')) return cell;
  cell.remove_suffix(1);
  for (const std::string_view space : {" ", "\u00a0", "\u202f"}) {
    if (cell.ends_with(space)) cell.remove_suffix(space.size());
  }
  return cell;
}

std::string_view EntryOf(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\n\"")));
  text = text.substr(0, text.find_last_not_of(" \t\n\"") + 1);
  return text == "null" ? "" : text;
}

bool SplitArray(std::string_view cell, std::vector<std::string_view>& entries) {
  if (!cell.starts_with('[') || !cell.ends_with(']')) return false;
  cell = cell.substr(1, cell.size() - 2);
  const bool has_commas = cell.find(',') != std::string_view::npos;
  for (size_t end = 0; end != std::string_view::npos; cell.remove_prefix(end + 1)) {
    end = cell.find_first_of(has_commas ? "," : " \n");
    const std::string_view entry = cell.substr(0, end);
    if (has_commas || entry.find_first_not_of("\t\"") != std::string_view::npos)
      entries.push_back(EntryOf(entry));
  }
  return true;
}

std::optional<double> PlainNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  // Out of range, the value is zero or infinite, as rounding would have it.
  if (result.ec == std::errc::invalid_argument || result.ptr != end) return std::nullopt;
  return value;
}

bool NumberReader::KnowsWhileUncertain(std::string_view cell) const {
  return cell.find('.') == std::string_view::npos ||
         (mark_ == DecimalMark::kPoint && CouldBeThousands(cell, '.'));
}

absl::StatusOr<double> NumberReader::Read(std::string_view cell) {
  if (!cell.ends_with('%')) return ReadBare(cell);
  const std::string_view bare = WithoutPercentSign(cell);
  absl::StatusOr<double> value = ReadBare(bare);
  if (!value.ok()) return value;
  // Dividing would round twice, so that 12.3% would not be 0.123.
  return LooseNumber(internal::Cat(bare, "e-2")).value_or(*value / 100);
}

absl::StatusOr<double> NumberReader::ReadBare(std::string_view cell) {
  if (const std::optional<double> value = PlainNumber(cell)) {
    if (Knows(cell)) return *value;
    if (mark_ == DecimalMark::kComma) {
      return Conflict("has a point, but the decimal mark is a comma");
    }
    mark_ = DecimalMark::kPoint;
    certain_ = !CouldBeThousands(cell, '.');
    return *value;
  }
  const std::optional<double> value = LooseNumber(cell);
  if (!value) {
    if (cell.starts_with('['))
      return absl::InvalidArgumentError("is an array; name one entry, with [1] after the column");
    const bool has_figure =
        !cell.starts_with('#') && std::ranges::any_of(cell, absl::ascii_isdigit);
    return absl::InvalidArgumentError(
        has_figure ? "is not a number; remove any unit or thousands separator"
                   : "is not a number in ASCII digits; if it stands for a missing value, list it "
                     "in `missing`");
  }
  if (mark_ == DecimalMark::kPoint) {
    return Conflict("has a comma, but the decimal mark is a point");
  }
  if (mark_ == DecimalMark::kUnknown && CouldBeThousands(cell, ',')) {
    return absl::FailedPreconditionError(
        "is ambiguous: pass `decimal` comma if that is the decimal mark, or else remove thousands "
        "separators");
  }
  mark_ = DecimalMark::kComma;
  return *value;
}

// If the file itself set the mark, the earlier numbers may be the misread ones.
absl::Status NumberReader::Conflict(std::string_view complaint) const {
  if (given_)
    return absl::InvalidArgumentError(internal::Cat(complaint, "; remove thousands separators"));
  return absl::FailedPreconditionError(internal::Cat(
      complaint,
      " earlier in the file; remove thousands separators, or name the mark with `decimal`"));
}

void NumberReader::Decode(Decoder& in) {
  const uint64_t mark = in.Unsigned();
  if (mark > static_cast<uint64_t>(DecimalMark::kComma))
    return in.Fail("the decimal mark is unknown");
  if (!given_) mark_ = static_cast<DecimalMark>(mark);
}

}  // namespace tallymark::readers
