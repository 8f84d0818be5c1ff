#include "readers/labels.h"

#include <algorithm>
#include <cmath>

#include "readers/cells.h"
#include "tallymark/text.h"

namespace tallymark::readers {
namespace {

using internal::Cat;

constexpr size_t kMostNegativesShown = 6;
// These bound the memory for labels that have been met.
constexpr size_t kMostKnown = 10000;
constexpr size_t kLongestKnown = 256;

bool IsFraction(std::optional<double> number) { return number && *number != std::trunc(*number); }

}  // namespace

absl::StatusOr<std::string> ReadClass(std::string_view cell,
                                      const std::vector<std::string>& known) {
  if (std::binary_search(known.begin(), known.end(), cell)) return std::string(cell);
  const std::optional<double> number = PlainNumber(cell);
  // A column of numbers with a gap in it is often saved as 1.0 and 2.0.
  if (known.empty()) {
    // NumPy's savetxt writes 1.000000000000000000e+00.
    if (number && !IsFraction(number) && std::abs(*number) < 1e15 &&
        cell.find("0e+") != std::string_view::npos)
      return Cat(static_cast<int64_t>(*number));
    const size_t last = cell.find_last_not_of('0');
    return std::string(number && last != std::string_view::npos && last > 0 && cell[last] == '.'
                           ? cell.substr(0, last)
                           : cell);
  }
  const auto is_alike = [&](const std::string& name) {
    return SameWord(name, cell) || (number && PlainNumber(name) == number);
  };
  if (std::count_if(known.begin(), known.end(), is_alike) == 1)
    return *std::find_if(known.begin(), known.end(), is_alike);
  return absl::InvalidArgumentError(
      "is no class that has a column of scores; list every class in `score`, and if the columns "
      "have other names, give their classes with `classes`");
}

LabelReader::LabelReader(const std::optional<std::string>& positive) {
  if (!positive) return;
  positive_ = Trimmed(*positive);
  positive_number_ = PlainNumber(*positive_);
}

std::optional<double> LabelReader::Known(std::string_view cell) const {
  const auto known = known_.find(absl::string_view(cell.data(), cell.size()));
  return known != known_.end() ? std::optional(known->second) : std::nullopt;
}

absl::StatusOr<double> LabelReader::Read(std::string_view cell) {
  if (const std::optional<double> known = Known(cell)) return *known;
  absl::StatusOr<double> label = ReadNew(cell);
  if (label.ok() && known_.size() < kMostKnown && cell.size() < kLongestKnown)
    known_.emplace(cell, *label);
  return label;
}

absl::StatusOr<double> LabelReader::ReadNew(std::string_view cell) {
  const std::optional<double> number = LooseNumber(cell);
  if (IsFraction(number) && !IsFraction(positive_number_)) {
    return absl::InvalidArgumentError(
        "is a fraction and not a label; a column of scores goes with `score`");
  }
  if (positive_) return ReadNamed(cell, number);
  if (number == 1.0 || SameWord(cell, "true") || SameWord(cell, "yes")) return 1;
  if (SameWord(cell, "false") || SameWord(cell, "no")) return 0;
  if (!number || (*number != 0 && *number != -1)) {
    return absl::InvalidArgumentError(
        "is not 0/1, -1/1, true/false or yes/no; name the positive label with `positive`");
  }
  const uint64_t spelling = *number == 0 ? 1 : 2;
  if (negative_numbers_ == 0) negative_numbers_ = spelling;
  if (negative_numbers_ == spelling) return 0;
  return absl::FailedPreconditionError(
      "makes both 0 and -1 labels; if both are negative, pass `positive` 1");
}

absl::StatusOr<double> LabelReader::ReadNamed(std::string_view cell, std::optional<double> number) {
  // A column of numbers with a gap in it is often saved as 1.0 and 0.0.
  if (SameWord(cell, *positive_) || (number && number == positive_number_)) {
    seen_positive_ = true;
    return 1;
  }
  if (negatives_.size() < kMostNegativesShown &&
      std::none_of(negatives_.begin(), negatives_.end(),
                   [&](const std::string& seen) { return SameWord(seen, cell); })) {
    negatives_.emplace_back(cell);
  }
  return 0;
}

std::optional<std::string> LabelReader::Warning() const {
  if (negatives_.size() < (seen_positive_ ? 2 : 1)) return std::nullopt;
  std::vector<std::string> shown;
  for (const std::string& label : negatives_) shown.push_back(internal::Quoted(label));
  if (shown.size() == kMostNegativesShown) shown.back() = "...";
  return Cat(seen_positive_
                 ? ""
                 : Cat("no label is ", internal::Quoted(*positive_), ", so check `positive`; "),
             "read as negative: ", internal::Join(shown));
}

}  // namespace tallymark::readers
