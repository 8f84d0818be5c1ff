// The losses of regression, row by row. The deviances have a file of their own.

#include "tallymark/extending/losses.h"

#include <algorithm>
#include <cmath>

#include "statistics/losses.h"

namespace tallymark::losses {

using internal::Term;

void Absolute::Compute(const Block& block, std::span<double> losses) {
  Copy(block.workspace().distance(), losses);
}

void Squared::Compute(const Block& block, std::span<double> losses) {
  Absolute::Compute(block, losses);
  Square(losses);
}

void Relative::Compute(const Block& block, std::span<double> losses) {
  Copy(block.workspace().relative_error(), losses);
  const std::span<const double> truths = block.truths();
  for (size_t row = 0; row < losses.size(); ++row) {
    if (truths[row] == 0) losses[row] = NAN;
  }
}

void SquaredRelative::Compute(const Block& block, std::span<double> losses) {
  Relative::Compute(block, losses);
  Square(losses);
}

void SquaredLog::Compute(const Block& block, std::span<double> losses) {
  Copy(block.workspace().Terms(Term::kLogDistance), losses);
  Square(losses);
  const internal::BlockRows& rows = block.workspace().rows();
  for (size_t row = 0; row < losses.size(); ++row) {
    if (std::min(rows.truths[row], rows.predictions[row]) <= -1) losses[row] = NAN;
  }
}

void Symmetric::Compute(const Block& block, std::span<double> losses) {
  Copy(block.workspace().Terms(Term::kSymmetricError), losses);
}

void Excess::Compute(const Block& block, std::span<double> losses) {
  OfRows(block, losses, [](double y, double p) { return p - y; });
}

void Pinball::Compute(const Block& block, std::span<double> losses) {
  OfRows(block, losses, PinballAt{block.settings().quantile});
}

void Huber::Compute(const Block& block, std::span<double> losses) {
  OfRows(block, losses, [delta = block.settings().huber_delta](double y, double p) {
    const double distance = std::abs(y - p);
    const double within = std::min(distance, delta);
    return within * (distance - within / 2);
  });
}

}  // namespace tallymark::losses
