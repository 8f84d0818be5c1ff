#ifndef TALLYMARK_KERNELS_TERMS_H_
#define TALLYMARK_KERNELS_TERMS_H_

// The per-row terms of the losses. Each kernel is one sequence of IEEE double
// operations, used for whole vectors, tails and single rows alike.

#include <cstddef>

#include <cstdint>
#include <span>

#include "kernels/series.h"

namespace tallymark::internal {

// What each term is computed from is named a and b.
enum class Term {
  kMagnitude,           // |a|
  kDistance,            // |a - b|
  kExponential,         // e^a, for a <= 0
  kLogOfOnePlus,        // ln(1 + a), for 0 <= a <= 2^1000
  kRelativeError,       // b / |a|, or 0 where a is 0; b is a distance
  kSymmetricError,      // 2 |a - b| / (|a| + |b|), or 0 where both are 0
  kLogDistance,         // |ln(1 + a) - ln(1 + b)|, or 0 where a or b <= -1
  kProbabilityLogLoss,  // a is a label, b a probability
  kLogitLogLoss,        // a is a label, b a logit
  kLogitDistance,       // |a - sigmoid(b)|; a is a label
};

// Writes the terms to `out`. None is negative.
Series ComputeTerms(Term term, const double* a, const double* b, size_t rows, double* out);

Series Measure(const double* values, size_t rows);

// Writes the ProbabilityKey or the ScoreKey of each score.
void ComputeKeys(std::span<const double> scores, bool probability, uint64_t* keys);

}  // namespace tallymark::internal

#endif  // TALLYMARK_KERNELS_TERMS_H_
