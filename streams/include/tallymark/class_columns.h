#ifndef TALLYMARK_CLASS_COLUMNS_H_
#define TALLYMARK_CLASS_COLUMNS_H_

// Finds out which class each column of scores is for.

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tallymark {

struct ClassColumns {
  std::vector<std::string> classes;  // that of each column, in the columns' order
  // It is set if the columns were paired by position although their names hint at another order.
  std::optional<std::string> warning = std::nullopt;
  bool by_name = false;  // whether the names showed every class
};

// Pairs columns with as many classes. Where the names are the classes within a common prefix and
// suffix, as prob_dog and prob_cat are, they are followed, whatever their case and punctuation.
// Otherwise the first column is for the first class, and so on. That goes for names that merely
// count the columns too, such as p0, p1 and p2.
ClassColumns MatchClassColumns(std::span<const std::string> columns,
                               std::span<const std::string> classes);

}  // namespace tallymark

#endif  // TALLYMARK_CLASS_COLUMNS_H_
