#ifndef TALLYMARK_BENCH_ROWS_H_
#define TALLYMARK_BENCH_ROWS_H_

#include <cstddef>
#include <vector>

namespace tallymark::bench {

inline constexpr size_t kRows = size_t{8} << 20;

struct Rows {
  std::vector<double> truths, predictions, weights;
};

// Log-normal truths, and predictions off by a log-normal factor.
const Rows& RegressionRows();

// Errors spread evenly over 600 orders of magnitude.
const Rows& WideRows();

// Probabilities from normal logits, and labels drawn from them.
const Rows& BinaryRows();

}  // namespace tallymark::bench

#endif  // TALLYMARK_BENCH_ROWS_H_
