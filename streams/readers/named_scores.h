#ifndef TALLYMARK_READERS_NAMED_SCORES_H_
#define TALLYMARK_READERS_NAMED_SCORES_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace tallymark::readers {

// Reads cells like {"dog": 0.25, "cat": 0.75}, whose keys must show the classes, as the names of
// columns may. An object has no order, so no score is ever taken by its position.
class NamedScores {
 public:
  // Sets `scores[places[k]]` to the part of the cell that is the score of `classes[k]`. The classes
  // are sorted, and the same in every call. A failure's message follows the quoted cell, and its
  // code is kNotFound if the keys do not show the classes.
  absl::Status Split(std::string_view cell, std::span<const std::string> classes,
                     std::span<const size_t> places, std::span<std::string_view> scores);

 private:
  std::vector<std::string> keys_;  // of the last cell that was matched
  std::vector<size_t> classes_;    // the index of each of those keys' class
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_NAMED_SCORES_H_
