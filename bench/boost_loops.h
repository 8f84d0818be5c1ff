#ifndef TALLYMARK_BENCH_BOOST_LOOPS_H_
#define TALLYMARK_BENCH_BOOST_LOOPS_H_

// The loops that a user would write with Boost.Accumulators' own statistics.

#include <cstdint>
#include <utility>
#include <vector>

#include "rows.h"

namespace tallymark::bench {

using Figures = std::vector<std::pair<const char*, double>>;

// The seven default regression metrics, with RMSLE as its definition has it.
Figures BoostRegression(const Rows& rows);
Figures BoostWeightedRegression(const Rows& rows);
// The same, tuned: one logarithm of a quotient, which is less accurate for small errors.
Figures TunedBoostRegression(const Rows& rows);
Figures TunedBoostWeightedRegression(const Rows& rows);

// The confusion matrix and log loss, without any area.
Figures BoostBinary(const Rows& rows);
Figures BoostMse(const Rows& rows);

// The least that any metric must do.
uint64_t ReadColumns(const Rows& rows);

}  // namespace tallymark::bench

#endif  // TALLYMARK_BENCH_BOOST_LOOPS_H_
