// Accumulators and their C++ peers, whose ratios compare.py prints. Unless its name
// starts with "state", each iteration takes kRows rows from an empty accumulator to
// its figures.

#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "boost_loops.h"

#include "rows.h"
#include "tallymark/any_accumulator.h"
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

// Runs of rows as a sliced column gives them: to an accumulator whose task is chosen at run time.
template <size_t Size>
Report InRunsOf(const Rows& rows) {
  AnyAccumulator accumulator = Regression();
  for (size_t row = 0; row + Size <= kRows; row += Size) {
    accumulator.AddBatch(
        {std::span(&rows.truths[row], Size), std::span(&rows.predictions[row], Size)});
  }
  return accumulator.Compute();
}

Report AnyRowByRow(const Rows& rows) {
  AnyAccumulator accumulator = Regression();
  for (size_t row = 0; row < kRows; ++row)
    accumulator.Add(NumericRow(rows.truths[row], rows.predictions[row]));
  return accumulator.Compute();
}

// Each pane starts empty, takes a hundred single rows and is compacted.
uint64_t InSmallPanes(const Rows& rows) {
  constexpr size_t kPaneRows = 100;
  const Regression like;
  uint64_t added = 0;
  for (size_t first = 0; first + kPaneRows <= kRows; first += kPaneRows) {
    Regression pane = like.Empty();
    for (size_t row = first; row < first + kPaneRows; ++row)
      pane.Add(rows.truths[row], rows.predictions[row]);
    pane.Compact();
    added += pane.rows();
  }
  return added;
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

enum class Use { kMerge, kSerialize, kParse, kCompute, kCopy, kMergeAndSubtract };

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
    if (Which == Use::kCopy) benchmark::DoNotOptimize(Accumulator(full));
    if (Which == Use::kMergeAndSubtract) {
      benchmark::DoNotOptimize(total.Merge(full));
      benchmark::DoNotOptimize(total.Subtract(full));
    }
  }
}

template <class Accumulator, auto Data>
void AddAndRead(benchmark::State& state, const typename Accumulator::Options& options) {
  const Rows& rows = Data();
  Accumulator accumulator = *Accumulator::Create(options);
  size_t row = 0;
  for ([[maybe_unused]] auto iteration : state) {
    row = (row + 1) % kRows;
    accumulator.Add(rows.truths[row], rows.predictions[row]);
    benchmark::DoNotOptimize(accumulator.Compute());
  }
}

void AddAndReadRegression(benchmark::State& state) {
  AddAndRead<Regression, RegressionRows>(state, {});
}

// The default metrics but for the areas, which have a histogram to work through.
void AddAndReadConfusion(benchmark::State& state) {
  BinaryOptions options;
  for (const Report::Entry& metric : Binary().Compute().metrics) {
    const std::string_view name = metric.info.name;
    if (!name.starts_with("roc_auc") && !name.starts_with("average_precision"))
      options.metrics.emplace_back(name);
  }
  AddAndRead<Binary, BinaryRows>(state, options);
}

// A snapshot of 10,000 slices, each with 200 single rows, and a report of each.
void ReadSlices(benchmark::State& state) {
  constexpr size_t kSlices = 10'000;
  const Rows& rows = RegressionRows();
  std::vector<Regression> slices(kSlices, Regression());
  for (size_t row = 0; row < 200 * kSlices; ++row)
    slices[row % kSlices].Add(rows.truths[row], rows.predictions[row]);
  for ([[maybe_unused]] auto iteration : state) {
    for (const Regression& slice : std::vector(slices)) benchmark::DoNotOptimize(slice.Compute());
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
BENCHMARK(Time<RegressionRows, InRunsOf<30>>)->Name("regression/any_by_30");
BENCHMARK(Time<RegressionRows, InRunsOf<300>>)->Name("regression/any_by_300");
BENCHMARK(TimeAndCheck<RegressionRows, AnyRowByRow, BoostRegression>)->Name("regression/any_rows");
BENCHMARK(Time<RegressionRows, InSmallPanes>)->Name("regression/small_panes");
BENCHMARK(Time<BinaryRows, RowByRow<Binary>>)->Name("binary/rows");
BENCHMARK(Time<RegressionRows, OfFloats>)->Name("regression/floats");
BENCHMARK(TimeAndCheck<RegressionRows, TenTimes, BoostRegression>)->Name("regression/ten_times");

BENCHMARK(TimeState<Regression, RegressionRows, Use::kMerge>)->Name("state/regression/merge");
BENCHMARK(TimeState<Regression, RegressionRows, Use::kSerialize>)
    ->Name("state/regression/serialize");
BENCHMARK(TimeState<Regression, RegressionRows, Use::kParse>)->Name("state/regression/parse");
BENCHMARK(TimeState<Regression, RegressionRows, Use::kCompute>)->Name("state/regression/compute");
BENCHMARK(TimeState<Regression, RegressionRows, Use::kCopy>)->Name("state/regression/copy");
BENCHMARK(TimeState<Regression, RegressionRows, Use::kMergeAndSubtract>)
    ->Name("state/regression/merge_and_subtract");
BENCHMARK(AddAndReadRegression)->Name("state/regression/add_and_read");
BENCHMARK(ReadSlices)->Name("state/regression/read_10000_slices");
BENCHMARK(AddAndReadConfusion)->Name("state/binary/add_and_read_confusion");
BENCHMARK(TimeState<Binary, BinaryRows, Use::kMerge>)->Name("state/binary/merge");
BENCHMARK(TimeState<Binary, BinaryRows, Use::kSerialize>)->Name("state/binary/serialize");
BENCHMARK(TimeState<Binary, BinaryRows, Use::kParse>)->Name("state/binary/parse");
BENCHMARK(TimeState<Binary, BinaryRows, Use::kCompute>)->Name("state/binary/compute");

}  // namespace
}  // namespace tallymark::bench
