#ifndef TALLYMARK_ANALYSIS_DRIFT_H_
#define TALLYMARK_ANALYSIS_DRIFT_H_

#include <string>

#include "tallymark/comparison.h"
#include "tallymark/internal/budgeted_histogram.h"

namespace tallymark::internal {

// For two histograms whose keys mean the same.
Comparison::Drift DriftBetween(std::string of, const BudgetedHistogram& a,
                               const BudgetedHistogram& b);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ANALYSIS_DRIFT_H_
