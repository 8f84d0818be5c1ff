#ifndef TALLYMARK_READERS_MISSING_H_
#define TALLYMARK_READERS_MISSING_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tallymark::readers {

// The spellings of a missing value, in any case. An empty cell is always one.
class MissingValues {
 public:
  // The usual ones.
  MissingValues() = default;
  // These alone. One that is a number, such as -999, is missing however it is written.
  explicit MissingValues(const std::vector<std::string>& spellings);

  // The same for a format that has nulls of its own, where a text such as NA is a name.
  MissingValues BesideNulls() const;

  // For a column in which any text could be a class or a label. The usual ones are NA, NaN and
  // null.
  bool HasName(std::string_view cell) const {
    return (given_ || cell.size() <= 4) && FindName(cell);
  }
  // For any other column, where the usual ones also include n/a, ?, - and a spreadsheet's errors.
  bool HasValue(std::string_view cell) const {
    if (given_ || cell.empty()) return FindName(cell);
    return (cell.back() < '0' || cell.back() > '9') && IsUsualValue(cell);
  }

  const std::vector<double>& numbers() const { return numbers_; }

 private:
  bool FindName(std::string_view cell) const;
  static bool IsUsualValue(std::string_view cell);

  std::optional<std::vector<std::string>> given_;
  std::vector<double> numbers_;
  bool has_usual_names_ = true;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_MISSING_H_
