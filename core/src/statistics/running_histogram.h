#ifndef TALLYMARK_STATISTICS_RUNNING_HISTOGRAM_H_
#define TALLYMARK_STATISTICS_RUNNING_HISTOGRAM_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "statistics/bin_run.h"
#include "tallymark/internal/budgeted_histogram.h"

namespace tallymark::internal {

// The merge of a changing set of histograms.
//
// A coarsened histogram cannot be subtracted from, since what is left might fit its budget at a
// finer shift. This one stays a bit finer than the merge needs. While it has more bins than the
// budget, no finer shift can fit, and so the merge can be read from it exactly.
class RunningHistogram {
 public:
  // Of no parts. Each part must have the same kind of bins as `like`.
  explicit RunningHistogram(const BudgetedHistogram& like) : empty_(like.Empty()) {}

  void Insert(const BudgetedHistogram& part);
  // The part must have been inserted.
  void Erase(const BudgetedHistogram& part);

  // What merging the parts would give. It is absent if they have thinned out so much that this is
  // too coarse to tell. A RunningHistogram that has seen no Erase always has an answer.
  std::optional<BudgetedHistogram> Read();

 private:
  KeyCensus ApplyChanges();

  BudgetedHistogram empty_;
  BinRun bins_;
  int shift_ = 0;
  uint64_t rounded_rows_ = 0;
  std::map<int, size_t> coarse_parts_;  // how many parts have each shift above 0
  // The changes that bins_ has yet to see, so that one pass over it serves for all.
  std::vector<BudgetedHistogram> inserted_, erased_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_STATISTICS_RUNNING_HISTOGRAM_H_
