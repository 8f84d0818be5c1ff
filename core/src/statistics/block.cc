#include "tallymark/extending/block.h"

#include <algorithm>

#include "statistics/workspace.h"

namespace tallymark {

size_t Block::size() const { return workspace_->rows().size; }

std::span<const double> Block::truths() const { return {workspace_->rows().truths, size()}; }

std::span<const double> Block::predictions() const {
  return {workspace_->rows().predictions, size()};
}

std::span<const double> Block::weights() const {
  const double* weights = workspace_->rows().weights;
  return {weights, weights != nullptr ? size() : 0};
}

std::span<const ClassOutcome> Block::outcomes() const { return workspace_->rows().outcomes; }

const Settings& Block::settings() const { return workspace_->settings(); }

void Block::AddWeighted(std::span<const double> terms, ExactSum& sum) const {
  double* padded = workspace_->scratch();
  std::fill(std::copy_n(terms.begin(), std::min(terms.size(), size()), padded),
            padded + internal::Padded(size()), 0);
  workspace_->AddWeighted({internal::Form::kValue, internal::Measure(padded, size())}, sum);
}

}  // namespace tallymark
