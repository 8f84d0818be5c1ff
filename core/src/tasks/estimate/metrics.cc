#include "tasks/estimate/metrics.h"

#include <algorithm>
#include <cmath>

#include "statistics/workspace.h"

namespace tallymark::internal {
namespace {

// A histogram keeps weights to a multiple of 2^-128, and would report a finer one as rounded.
double WithoutFinestBits(double chance) {
  return chance >= 0x1p-75 ? chance : std::floor(chance * 0x1p128) * 0x1p-128;
}

void FillPadded(BlockColumn& column, size_t first, size_t rows, double value) {
  std::fill(column.begin() + first, column.begin() + rows, value);
  std::fill(column.begin() + rows, column.begin() + Padded(rows), 0);
}

}  // namespace

void AddBothOutcomes(const Block& block, absl::FunctionRef<void(const Block&)> add) {
  const BlockRows& rows = block.workspace().rows();
  Workspace work(block.settings());
  BlockColumn truths;
  BlockColumn scores;
  BlockColumn weights;
  for (const double truth : {1.0, 0.0}) {
    // The chance of one truth is the error of the probability, were the truth the other.
    FillPadded(truths, 0, rows.size, 1 - truth);
    work.Reset({truths.data(), rows.predictions, nullptr, rows.size});
    const double* const chances = work.ProbabilityErrors().values;
    size_t kept = 0;
    for (size_t row = 0; row < rows.size; ++row) {
      scores[kept] = rows.predictions[row];
      weights[kept] = rows.weight(row) * WithoutFinestBits(chances[row]);
      kept += weights[kept] > 0 ? 1 : 0;
    }
    if (kept == 0) continue;
    FillPadded(truths, 0, kept, truth);
    FillPadded(scores, kept, kept, 0);
    FillPadded(weights, kept, kept, 0);
    work.Reset({truths.data(), scores.data(), weights.data(), kept});
    add(Block(work));
  }
}

}  // namespace tallymark::internal
