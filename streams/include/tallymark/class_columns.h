#ifndef TALLYMARK_CLASS_COLUMNS_H_
#define TALLYMARK_CLASS_COLUMNS_H_

// Finds out which class each column of scores is for, and which label, level or output.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tallymark/option_info.h"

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

struct PartColumns {
  std::vector<size_t> places;                         // for each part, that of its column
  std::optional<std::string> warning = std::nullopt;  // as for classes
  bool by_name = false;

  static PartColumns InOrder(size_t count);
};

// Pairs columns with as many parts of a task's column, in the same way. `truths` are the columns
// that hold the parts' truths, in the order given, or none. A name is also followed if it is a
// truth's or a part's with another prefix and suffix, as p_dog is for y_dog. Parts of the type
// kNumbers, such as levels, are taken in order, with a warning if the numbers in the names are in
// another. There is a warning too if the truths' names changed their order, and these names do not
// show whether to follow.
PartColumns MatchPartColumns(std::span<const std::string> columns,
                             std::span<const std::string> parts,
                             std::span<const std::string> truths = {},
                             OptionType type = OptionType::kList);

}  // namespace tallymark

#endif  // TALLYMARK_CLASS_COLUMNS_H_
