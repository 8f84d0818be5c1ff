// The losses that binary and multiclass tasks share.

#include "tallymark/extending/losses.h"

#include <algorithm>

#include "statistics/classifiers.h"
#include "statistics/losses.h"

namespace tallymark::losses {

void Hit::Compute(const Block& block, std::span<double> losses) {
  if (block.settings().task == Task::kMulticlass) {
    std::ranges::transform(block.outcomes(), losses.begin(), internal::ClassHit);
    return;
  }
  OfRows(block, losses, [threshold = block.settings().threshold](double label, double score) {
    return (score >= threshold) == (label == 1) ? 1.0 : 0.0;
  });
}

void TopKHit::Compute(const Block& block, std::span<double> losses) {
  std::ranges::transform(block.outcomes(), losses.begin(), [&](const ClassOutcome& row) {
    return internal::TopKHit(row, block.settings().top_k);
  });
}

void CrossEntropy::Compute(const Block& block, std::span<double> losses) {
  Copy(block.workspace().LogLosses(), losses);
}

void Brier::Compute(const Block& block, std::span<double> losses) {
  if (block.settings().task != Task::kMulticlass) {
    Copy(block.workspace().ProbabilityErrors(), losses);
    return Square(losses);
  }
  std::ranges::transform(block.outcomes(), losses.begin(), [](const ClassOutcome& row) {
    return internal::SquaredClassError(row) / (row.scores.size() == 2 ? 2 : 1);
  });
}

}  // namespace tallymark::losses
