#ifndef TALLYMARK_METRICS_CUTS_H_
#define TALLYMARK_METRICS_CUTS_H_

// Figures that are read from a histogram, and so come with bounds.

#include <optional>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tallymark/internal/budgeted_histogram.h"
#include "tallymark/report.h"

namespace tallymark::internal {

// An estimate, and bounds that are certain to hold the true value.
struct Bounded {
  MetricValue low, estimate, high;
};

// The same before rounding is allowed for.
struct Bracket {
  double low, estimate, high;
};

// For a figure from 0 to 1. `weight_error` bounds what the rounding of tiny
// weights did to it. The result is scale * share + offset, for a scale above 0.
Bounded BoundedShare(Bracket share, const BudgetedHistogram& scores, double weight_error,
                     double scale = 1, double offset = 0);

// b less a, which must both have values, for two figures from 0 to 1. A difference is read more
// finely than either figure, so its bounds may count as wide although theirs do not.
MetricValue DifferenceWithBounds(const Bounded& a, const Bounded& b);

// The bounds of b less a, if those of either are wide. Both must have values.
std::optional<Bounds> WideBoundsOfDifference(const MetricValue& a, const MetricValue& b);

// How far from 0 a difference is certain to be, whatever the order of the rows in a bin.
double LeastDistance(const Bounds& difference);

// The p-value of a difference, with its note. `test` is given only the part of it that wide bounds
// leave certain, since the rest may come from the bins alone.
MetricValue TestDifference(const MetricValue& difference, absl::FunctionRef<double(double)> test);

// The same figure, undefined for this reason.
Bounded UndefinedWithBounds(std::string_view why);

// The notes of an estimate whose weights were rounded, or whose bounds are wide.
void RemarkOnRounding(const BudgetedHistogram& histogram, MetricValue& estimate);
void RemarkOnWideBounds(std::string_view low, std::string_view high, std::string_view why,
                        MetricValue& estimate);

// Why the two classes cannot be compared; empty if they can.
std::string_view WhyOneSided(const FixedWeight& positives, const FixedWeight& negatives);

// The weight of the rows in a bin or above it: what a threshold at the bin's
// lower edge predicts positive.
struct Cut {
  uint64_t least_key, last_key;  // the ends of the bin, which belong to it
  FixedWeight tp, fp;

  // If so, the bin's rows are tied. Otherwise they may be in any order.
  bool HasOneKey() const { return least_key == last_key; }
};

// All the ways in which a threshold can part a histogram of scores.
struct Cuts {
  explicit Cuts(const BudgetedHistogram& scores);

  const FixedWeight& positives() const { return falling.back().tp; }
  const FixedWeight& negatives() const { return falling.back().fp; }
  // Whether rows of different scores may be in one bin.
  bool ShareBins() const;

  // By falling threshold. The first is above every bin.
  std::vector<Cut> falling;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_METRICS_CUTS_H_
