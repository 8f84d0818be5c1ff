#ifndef TALLYMARK_STATISTICS_WORKSPACE_H_
#define TALLYMARK_STATISTICS_WORKSPACE_H_

#include <algorithm>
#include <any>
#include <array>
#include <cstddef>
#include <new>
#include <utility>

#include "kernels/selection.h"
#include "kernels/summation.h"
#include "kernels/terms.h"
#include "tallymark/extending/block.h"
#include "tallymark/options.h"

namespace tallymark::internal {

struct alignas(64) BlockColumn : std::array<double, Block::kMaxRows> {};

// The most columns that a task of numbers may have, besides the weights.
inline constexpr size_t kMaxNumberColumns = 4;

// A column of a block whose rows have parts or lists.
struct BlockValues {
  const std::span<const double>* rows;
  const double* parts;  // one after another, each padded
  size_t part_count;
};

// One block's columns, each padded with zeros as kernels need.
struct BlockRows {
  const double* truths;
  const double* predictions;
  const double* weights;  // null when all are 1
  size_t size;
  std::span<const ClassOutcome> outcomes = {};
  std::array<const double*, kMaxNumberColumns - 2> more = {};  // the task's columns after those two
  // If any column has parts or lists, all the columns. Those above are then their first parts.
  const BlockValues* wide = nullptr;

  const double* column(size_t place) const {
    return place == 0 ? truths : place == 1 ? predictions : more[place - 2];
  }
  double weight(size_t row) const { return weights != nullptr ? weights[row] : 1; }
};

// What stands behind a Block: its rows, and the columns that several statistics
// derive from them, each computed when first asked for.
class Workspace {
 public:
  explicit Workspace(const Settings& settings) : settings_(settings) {}

  // Starts on another block.
  void Reset(const BlockRows& rows) {
    rows_ = rows;
    shared_.reset();
    for (Series* derived : {&truth_, &prediction_, &weight_, &distance_, &relative_error_})
      derived->values = nullptr;
  }

  // The rows of the next block are to be fetched from memory during work on this one.
  void Expect(const std::array<const double*, 3>& columns, size_t rows) {
    upcoming_ = columns;
    upcoming_rows_ = rows;
    fetched_rows_ = 0;
    rows_at_once_ = Padded(rows / std::max<size_t>(std::exchange(fetches_, 0), 1) + 1);
  }

  const Settings& settings() const { return settings_; }
  const BlockRows& rows() const { return rows_; }

  const Series& truth() { return Measured(rows_.truths, truth_); }
  const Series& prediction() { return Measured(rows_.predictions, prediction_); }
  const Series* weight() {
    return rows_.weights != nullptr ? &Measured(rows_.weights, weight_) : nullptr;
  }
  // |y - p|
  const Series& distance() {
    if (distance_.values == nullptr)
      Derive(Term::kDistance, rows_.predictions, distances_, distance_);
    return distance_;
  }
  // |y - p| / |y|, or 0 where y is 0
  const Series& relative_error() {
    if (relative_error_.values == nullptr)
      Derive(Term::kRelativeError, distance().values, relative_errors_, relative_error_);
    return relative_error_;
  }

  // What the statistics of a task share for this block, which starts as a Summary(). A task may
  // have one such type.
  template <class Summary>
  Summary& Shared() {
    auto* made = std::any_cast<Summary>(&shared_);
    return made != nullptr ? *made : shared_.emplace<Summary>();
  }

  // Two columns that a statistic may use until it returns.
  double* scratch(size_t index = 0) { return scratch_[index].data(); }

  // The term of each row's truth and prediction, in scratch(0).
  Series Terms(Term term) {
    FetchSome();
    return ComputeTerms(term, rows_.truths, rows_.predictions, rows_.size, scratch());
  }

  // Likewise -ln(probability of the true class), and |label - probability|.
  Series LogLosses() {
    return Terms(HasLogits() ? Term::kLogitLogLoss : Term::kProbabilityLogLoss);
  }
  Series ProbabilityErrors() { return Terms(HasLogits() ? Term::kLogitDistance : Term::kDistance); }

  void AddWeighted(const Summand& summand, ExactSum& sum) {
    FetchSome();
    AddUp(summand, weight(), rows_.size, sum);
  }

  // Adds the weight, or its square, of the rows that meet the condition, and returns
  // how many they are. Uses scratch(0).
  size_t AddWeightWhere(Condition condition, ExactSum& sum, Form form = Form::kValue);

 private:
  bool HasLogits() const { return settings_.score_kind == ScoreKind::kLogit; }
  // These two have the kernel write straight to the cache, since a copy would wait for its result.
  const Series& Measured(const double* values, Series& cache) const {
    if (cache.values == nullptr) new (&cache) Series(Measure(values, rows_.size));
    return cache;
  }
  void Derive(Term term, const double* b, BlockColumn& out, Series& cache) {
    FetchSome();
    new (&cache) Series(ComputeTerms(term, rows_.truths, b, rows_.size, out.data()));
  }

  // Called before the longer kernels. A processor keeps only so many fetches under way, so
  // they are spread over as many calls as the last block made.
  void FetchSome() {
    ++fetches_;
    if (fetched_rows_ < upcoming_rows_) FetchNextRows();
  }
  void FetchNextRows();

  const Settings& settings_;
  BlockRows rows_ = {};
  std::array<const double*, 3> upcoming_ = {};
  size_t upcoming_rows_ = 0;
  size_t fetched_rows_ = 0;
  size_t rows_at_once_ = 0;
  size_t fetches_ = 0;  // calls of FetchSome for this block
  // Each has no values until it is first asked for.
  Series truth_, prediction_, weight_, distance_, relative_error_;
  std::any shared_;
  BlockColumn distances_, relative_errors_;
  std::array<BlockColumn, 2> scratch_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_STATISTICS_WORKSPACE_H_
