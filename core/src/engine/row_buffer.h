#ifndef TALLYMARK_ENGINE_ROW_BUFFER_H_
#define TALLYMARK_ENGINE_ROW_BUFFER_H_

#include <array>
#include <cstddef>
#include <vector>

#include "tallymark/internal/state.h"

namespace tallymark::internal {

// Single rows of numbers that wait until there are enough of them to be worth a block.
struct State::Buffer {
  static constexpr size_t kRows = 128;

  size_t size = 0;
  std::array<double, kRows> truths, predictions, weights;
  std::vector<std::array<double, kRows>> more;  // the task's other columns, if it has any
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_ROW_BUFFER_H_
