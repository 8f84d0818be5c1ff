// Accumulators against Boost.Accumulators loops. Each iteration takes kRows rows
// from an empty accumulator to its figures.

#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "boost_loops.h"
#include "comparison.h"
#include "rows.h"
#include "tallymark/binary.h"
#include "tallymark/regression.h"

namespace tallymark::bench {
namespace {

template <class Accumulator>
Report Batch(const Rows& rows) {
  Accumulator accumulator;
  accumulator.AddBatch(rows.truths, rows.predictions);
  return accumulator.Compute();
}

template <class Accumulator>
Report WeightedBatch(const Rows& rows) {
  Accumulator accumulator;
  accumulator.AddBatch(rows.truths, rows.predictions, rows.weights);
  return accumulator.Compute();
}

template <class Accumulator>
Report RowByRow(const Rows& rows) {
  Accumulator accumulator;
  for (size_t row = 0; row < kRows; ++row) accumulator.Add(rows.truths[row], rows.predictions[row]);
  return accumulator.Compute();
}

template <auto Data, auto Work>
void Time(benchmark::State& state) {
  const Rows& rows = Data();
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(Work(rows));
}

// A ratio means nothing unless both sides compute the same figures.
template <auto Data, auto Work, auto Peer>
void TimeAndCheck(benchmark::State& state) {
  static const Figures expected = Peer(Data());
  const Report report = Work(Data());
  for (const auto& [name, value] : expected) {
    const double ours = report.Get(name).value();
    if (std::abs(ours - value) <= 1e-9 * std::abs(value)) continue;
    std::fprintf(stderr, "%s is %.17g, but %.17g for the peer\n", name, ours, value);
    std::exit(1);
  }
  Time<Data, Work>(state);
}

BENCHMARK(Time<RegressionRows, BoostRegression>)->Name("boost/regression");
BENCHMARK(Time<RegressionRows, BoostWeightedRegression>)->Name("boost/weighted");
BENCHMARK(Time<BinaryRows, BoostBinary>)->Name("boost/binary");
BENCHMARK(TimeAndCheck<RegressionRows, Batch<Regression>, BoostRegression>)
    ->Name("regression/batch");
BENCHMARK(TimeAndCheck<RegressionRows, RowByRow<Regression>, BoostRegression>)
    ->Name("regression/rows");
BENCHMARK(TimeAndCheck<RegressionRows, WeightedBatch<Regression>, BoostWeightedRegression>)
    ->Name("regression/weighted");
BENCHMARK(TimeAndCheck<BinaryRows, Batch<Binary>, BoostBinary>)->Name("binary/batch");

[[maybe_unused]] const bool kCompared = Compare({{"regression/batch", "boost/regression"},
                                                 {"regression/rows", "boost/regression"},
                                                 {"regression/weighted", "boost/weighted"},
                                                 {"binary/batch", "boost/binary"}});

}  // namespace
}  // namespace tallymark::bench
