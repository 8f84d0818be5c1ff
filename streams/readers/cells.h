#ifndef TALLYMARK_READERS_CELLS_H_
#define TALLYMARK_READERS_CELLS_H_

// What the text of a cell means.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tallymark/encoding.h"

namespace tallymark::readers {

// Ends a sentence about some text.
inline constexpr std::string_view kNotUtf8 =
    "is not UTF-8; name the file's encoding, as in `encoding` windows-1252 or UTF-16LE";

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

// The 80 of 80% or 80 %. Any other text is unchanged.
std::string_view WithoutPercentSign(std::string_view cell);

// An entry of an array or an object, without its spaces and quotes. A null is empty.
std::string_view EntryOf(std::string_view text);

// Appends the entries of [0.75, 0.25], or of [0.75 0.25] as NumPy prints it. False unless the cell
// is such an array.
bool SplitArray(std::string_view cell, std::vector<std::string_view>& entries);

// The nearest double to all of the text, which has a decimal point if any mark.
std::optional<double> PlainNumber(std::string_view text);

// The same with either decimal mark, as in 1.5 and 1,5.
std::optional<double> LooseNumber(std::string_view cell);

enum class DecimalMark { kUnknown, kPoint, kComma };

// Reads the numbers of one file, which has one decimal mark. Unless it is given,
// the first number that shows it settles it.
class NumberReader {
 public:
  explicit NumberReader(DecimalMark mark)
      : mark_(mark), given_(mark != DecimalMark::kUnknown), certain_(given_) {}

  // It takes percentages too. A failure's message continues a sentence that starts with the cell.
  // Its code is kFailedPrecondition if the file could be read in two ways.
  absl::StatusOr<double> Read(std::string_view cell);

  // For a PlainNumber: whether Read would take it as that, and learn nothing.
  bool Knows(std::string_view cell) const {
    return (mark_ == DecimalMark::kPoint && certain_) || KnowsWhileUncertain(cell);
  }

  // Whether points were read as decimal marks, yet each could group thousands.
  bool PointsAreAmbiguous() const { return mark_ == DecimalMark::kPoint && !certain_; }

  // What it has learnt of the file.
  void Encode(Encoder& out) const { out.Unsigned(static_cast<uint64_t>(mark_)); }
  void Decode(Decoder& in);

 private:
  absl::StatusOr<double> ReadBare(std::string_view cell);
  bool KnowsWhileUncertain(std::string_view cell) const;
  absl::Status Conflict(std::string_view complaint) const;

  DecimalMark mark_;
  bool given_;
  bool certain_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_CELLS_H_
