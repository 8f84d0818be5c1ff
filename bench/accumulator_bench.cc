// Accumulators and their C++ peers, whose ratios compare.py prints. Unless its name
// starts with "state", each iteration takes kRows rows from an empty accumulator to
// its figures.

#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "boost_loops.h"

#include "rows.h"
#include "tallymark/binary.h"
#include "tallymark/exact_sum.h"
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

template <size_t Size>
Report InBatchesOf(const Rows& rows) {
  Regression accumulator;
  for (size_t row = 0; row < kRows; row += Size)
    accumulator.AddBatch(std::span(&rows.truths[row], Size),
                         std::span(&rows.predictions[row], Size));
  return accumulator.Compute();
}

Report OfFloats(const Rows& rows) {
  static const std::vector<float> truths(rows.truths.begin(), rows.truths.end());
  static const std::vector<float> predictions(rows.predictions.begin(), rows.predictions.end());
  Regression accumulator;
  accumulator.AddBatch(truths, predictions);
  return accumulator.Compute();
}

Report TenTimes(const Rows& rows) {
  Regression accumulator;
  for (int time = 0; time < 10; ++time) accumulator.AddBatch(rows.truths, rows.predictions);
  return accumulator.Compute();
}

Report Alone(const char* metric, const Rows& rows) {
  Regression accumulator = *Regression::Create({.metrics = {metric}});
  accumulator.AddBatch(rows.truths, rows.predictions);
  return accumulator.Compute();
}

Report MseAlone(const Rows& rows) { return Alone("mse", rows); }
Report MaeAlone(const Rows& rows) { return Alone("mae", rows); }

Figures MaeTermByTerm(const Rows& rows) {
  ExactSum sum;
  for (size_t row = 0; row < kRows; ++row)
    sum.Add(std::abs(rows.truths[row] - rows.predictions[row]));
  return {{"mae", sum.Value() / kRows}};
}

enum class Use { kMerge, kSerialize, kParse, kCompute };

template <class Accumulator, auto Data, Use Which>
void TimeState(benchmark::State& state) {
  static const Accumulator full = [] {
    Accumulator accumulator;
    accumulator.AddBatch(Data().truths, Data().predictions);
    return accumulator;
  }();
  const std::string bytes = full.Serialize();
  Accumulator total = full;
  for ([[maybe_unused]] auto iteration : state) {
    if (Which == Use::kMerge) benchmark::DoNotOptimize(total.Merge(full));
    if (Which == Use::kSerialize) benchmark::DoNotOptimize(full.Serialize());
    if (Which == Use::kParse) benchmark::DoNotOptimize(Accumulator::Parse(bytes));
    if (Which == Use::kCompute) benchmark::DoNotOptimize(full.Compute());
  }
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
  static const Report report = Work(Data());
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
BENCHMARK(Time<RegressionRows, TunedBoostRegression>)->Name("boost/tuned");
BENCHMARK(Time<RegressionRows, TunedBoostWeightedRegression>)->Name("boost/tuned_weighted");
BENCHMARK(Time<BinaryRows, BoostBinary>)->Name("boost/binary");
BENCHMARK(TimeAndCheck<RegressionRows, Batch<Regression>, BoostRegression>)
    ->Name("regression/batch");
BENCHMARK(TimeAndCheck<RegressionRows, RowByRow<Regression>, TunedBoostRegression>)
    ->Name("regression/rows");
BENCHMARK(TimeAndCheck<RegressionRows, WeightedBatch<Regression>, BoostWeightedRegression>)
    ->Name("regression/weighted");
BENCHMARK(TimeAndCheck<BinaryRows, Batch<Binary>, BoostBinary>)->Name("binary/batch");

BENCHMARK(Time<RegressionRows, ReadColumns>)->Name("read/columns");
BENCHMARK(TimeAndCheck<RegressionRows, MseAlone, BoostMse>)->Name("regression/mse");
BENCHMARK(Time<WideRows, MaeTermByTerm>)->Name("terms/wide");
BENCHMARK(TimeAndCheck<WideRows, MaeAlone, MaeTermByTerm>)->Name("regression/wide");
BENCHMARK(TimeAndCheck<RegressionRows, InBatchesOf<1>, BoostRegression>)->Name("regression/by_1");
BENCHMARK(TimeAndCheck<RegressionRows, InBatchesOf<32>, BoostRegression>)->Name("regression/by_32");
BENCHMARK(TimeAndCheck<RegressionRows, InBatchesOf<1024>, BoostRegression>)
    ->Name("regression/by_1024");
BENCHMARK(Time<RegressionRows, OfFloats>)->Name("regression/floats");
BENCHMARK(TimeAndCheck<RegressionRows, TenTimes, BoostRegression>)->Name("regression/ten_times");

BENCHMARK(TimeState<Regression, RegressionRows, Use::kMerge>)->Name("state/regression/merge");
BENCHMARK(TimeState<Regression, RegressionRows, Use::kSerialize>)
    ->Name("state/regression/serialize");
BENCHMARK(TimeState<Regression, RegressionRows, Use::kParse>)->Name("state/regression/parse");
BENCHMARK(TimeState<Regression, RegressionRows, Use::kCompute>)->Name("state/regression/compute");
BENCHMARK(TimeState<Binary, BinaryRows, Use::kMerge>)->Name("state/binary/merge");
BENCHMARK(TimeState<Binary, BinaryRows, Use::kSerialize>)->Name("state/binary/serialize");
BENCHMARK(TimeState<Binary, BinaryRows, Use::kParse>)->Name("state/binary/parse");
BENCHMARK(TimeState<Binary, BinaryRows, Use::kCompute>)->Name("state/binary/compute");

}  // namespace
}  // namespace tallymark::bench
