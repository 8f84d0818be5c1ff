#ifndef TALLYMARK_READERS_CELLS_H_
#define TALLYMARK_READERS_CELLS_H_

// What the text of a cell means.

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace tallymark::readers {

inline std::string_view Trimmed(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

inline std::string_view WithoutByteOrderMark(std::string_view line) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return line.starts_with(kMark) ? line.substr(kMark.size()) : line;
}

// Equal but for the case of ASCII letters.
bool SameWord(std::string_view a, std::string_view b);

// Empty, NA, NaN or null, in any case.
bool IsMissing(std::string_view cell);

// The nearest double to all of the text, which has a decimal point if any mark.
std::optional<double> PlainNumber(std::string_view text);

enum class DecimalMark { kUnknown, kPoint, kComma };

// Reads the numbers of one file, which has one decimal mark. Unless it is given,
// the first number that shows it settles it.
class NumberReader {
 public:
  explicit NumberReader(DecimalMark mark) : mark_(mark), given_(mark != DecimalMark::kUnknown) {}

  // A failure's message continues a sentence that starts with the cell. Its code
  // is kFailedPrecondition if the file could be read in two ways.
  absl::StatusOr<double> Read(std::string_view cell);

 private:
  absl::Status Conflict(std::string_view complaint) const;

  DecimalMark mark_;
  bool given_;
};

// Reads binary labels as 1 or 0.
class LabelReader {
 public:
  // Without `positive`, labels are 0/1, -1/1, true/false or yes/no. With it,
  // every other label is negative.
  explicit LabelReader(std::optional<std::string> positive);

  // Fails as NumberReader::Read does.
  absl::StatusOr<double> Read(std::string_view cell);

  // Whether a positive label was named and has not come up, while others have.
  bool MissedPositive() const { return positive_ && seen_negative_ && !seen_positive_; }

 private:
  std::optional<std::string> positive_;
  std::optional<double> positive_number_;
  std::optional<double> negative_number_;  // 0 or -1, whichever came first
  bool seen_positive_ = false;
  bool seen_negative_ = false;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_CELLS_H_
