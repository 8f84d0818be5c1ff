#ifndef TALLYMARK_BENCH_COMPARISON_H_
#define TALLYMARK_BENCH_COMPARISON_H_

#include <string>
#include <vector>

namespace tallymark::bench {

// Two benchmarks that do the same work. After a run, main prints how many times
// as fast `ours` was, from the medians of their real times.
struct Comparison {
  std::string ours;
  std::string peer;
};

// Returns true, so that it can initialize a constant beside the benchmarks.
bool Compare(const std::vector<Comparison>& comparisons);

}  // namespace tallymark::bench

#endif  // TALLYMARK_BENCH_COMPARISON_H_
