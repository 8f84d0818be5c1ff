// The losses of regression and binary tasks, but for the deviances.

#include "tallymark/extending/losses.h"

#include <algorithm>
#include <cmath>

#include "statistics/class_terms.h"
#include "statistics/workspace.h"

namespace tallymark::losses {
namespace {

using internal::Series;
using internal::Term;

// Sets each loss to loss(truth, prediction).
template <class Loss>
void OfRows(const Block& block, std::span<double> losses, Loss loss) {
  std::ranges::transform(block.truths(), block.predictions(), losses.begin(), loss);
}

void Copy(const Series& terms, std::span<double> losses) {
  std::copy_n(terms.values, losses.size(), losses.begin());
}

void Square(std::span<double> losses) {
  for (double& loss : losses) loss *= loss;
}

}  // namespace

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
  OfRows(block, losses, [quantile = block.settings().quantile](double y, double p) {
    const double slope = y >= p ? quantile : 1 - quantile;
    return slope == 0 ? 0 : slope * std::abs(y - p);  // the distance may be infinite
  });
}

void Huber::Compute(const Block& block, std::span<double> losses) {
  OfRows(block, losses, [delta = block.settings().huber_delta](double y, double p) {
    const double distance = std::abs(y - p);
    const double within = std::min(distance, delta);
    return within * (distance - within / 2);
  });
}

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
