#ifndef TALLYMARK_BLOCK_H_
#define TALLYMARK_BLOCK_H_

#include <cstddef>
#include <span>

#include "tallymark/exact_sum.h"
#include "tallymark/options.h"

namespace tallymark {

namespace internal {
class Workspace;
}

// The rows that a statistic is given at once, and the sample type of the
// Boost.Accumulators set. Every row is valid and has a positive weight. For a
// binary task, a truth is 0 or 1 and a prediction is the score as it was given.
// A block is good only during the call that receives it.
class Block {
 public:
  static constexpr size_t kMaxRows = 512;

  explicit Block(internal::Workspace& workspace) : workspace_(&workspace) {}

  size_t size() const;
  std::span<const double> truths() const;
  std::span<const double> predictions() const;
  // Empty when every weight is 1.
  std::span<const double> weights() const;
  const Settings& settings() const;

  // Adds the sum of weight * terms[row] to `sum`, exactly and in vectors.
  // Reads the first size() terms.
  void AddWeighted(std::span<const double> terms, ExactSum& sum) const;

  internal::Workspace& workspace() const { return *workspace_; }

 private:
  internal::Workspace* workspace_;
};

}  // namespace tallymark

#endif  // TALLYMARK_BLOCK_H_
