#ifndef TALLYMARK_EXTENDING_BLOCK_H_
#define TALLYMARK_EXTENDING_BLOCK_H_

#include <cstddef>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "tallymark/exact_sum.h"
#include "tallymark/options.h"

namespace tallymark {

namespace internal {
class Workspace;
}

// What a multiclass row comes to.
struct ClassOutcome {
  std::string_view truth;
  std::string_view prediction;  // with scores, the class of the highest
  // The rest are for scores, which are in the order of Settings::classes.
  size_t true_index;
  std::span<const double> scores;   // probabilities, unless the kind is raw
  std::span<const double> ranking;  // the scores as they were given
};

// The rows that a statistic is given at once. Every row is valid and has a positive weight. For a
// binary task, a truth is 0 or 1 and a prediction is the score as it was given.
// For a multiclass task, they are those of the true class against the rest, so
// every truth is 1. A block is good only during the call that receives it.
class Block {
 public:
  static constexpr size_t kMaxRows = 512;

  explicit Block(internal::Workspace& workspace) : workspace_(&workspace) {}

  size_t size() const;
  std::span<const double> truths() const;
  std::span<const double> predictions() const;
  // Any column of a task of numbers, by its place in the task's declaration. The first two are
  // the truths and the predictions.
  std::span<const double> column(size_t place) const;

  // How many parts a column has. One of a single number has 1, and one of lists has none.
  size_t parts(size_t place) const;
  // One part of a column, with a number for each row. Zeros follow it to the end of a vector.
  std::span<const double> part(size_t place, size_t index) const;
  // What one row has in a column: its parts, or its list.
  std::span<const double> row(size_t place, size_t index) const;
  // Calls `add` with each part of the first two columns, as the truths and predictions of a block
  // with these weights. So any statistic of two numbers can serve a label, a level or an output. A
  // column of a single number goes with every part of the other.
  void ForEachPart(absl::FunctionRef<void(size_t index, const Block& part)> add) const;

  // Empty unless the task is multiclass.
  std::span<const ClassOutcome> outcomes() const;
  // May be empty when every weight is 1.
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

#endif  // TALLYMARK_EXTENDING_BLOCK_H_
