// Heap in use, as glibc counts it: the allocator's overhead is included.

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "rows.h"
#include "tallymark/binary.h"
#include "tallymark/label_join.h"
#include "tallymark/recorder.h"
#include "tallymark/regression.h"
#include "tallymark/sliced.h"
#include "tallymark/windowed.h"

namespace tallymark::bench {
namespace {

class Meter {
 public:
  double Bytes() const { return InUse() - start_; }

 private:
  static double InUse() { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); }
  double start_ = InUse();
};

template <class Accumulator, auto Data>
void OneState(benchmark::State& state) {
  constexpr size_t kStates = 64;
  const Rows& rows = Data();
  for ([[maybe_unused]] auto iteration : state) {
    const Meter meter;
    std::vector<Accumulator> states(kStates, Accumulator());
    for (size_t i = 0; i < kStates; ++i) {
      const auto shard = [&](const auto& column) {
        return std::span(column).subspan(i * (kRows / kStates), kRows / kStates);
      };
      states[i].AddBatch(shard(rows.truths), shard(rows.predictions));
    }
    state.counters["bytes"] = meter.Bytes() / kStates;
    state.counters["serialized"] = static_cast<double>(states[0].Serialize().size());
  }
}

// Calls after_pane(pane) after each pane of `rows_each` rows a slice.
template <class Accumulator, class AfterPane>
void RecordPanes(const Rows& rows, int panes, int slices, int rows_each, AfterPane after_pane) {
  Recorder recorder(*Windowed<Sliced<Accumulator>>::Create(
      {absl::Hours(1), absl::Minutes(1)}, *Sliced<Accumulator>::Create({{"segment"}})));
  std::vector<std::string> segments(static_cast<size_t>(slices));
  for (size_t i = 0; i < segments.size(); ++i) segments[i] = "segment-" + std::to_string(i);
  size_t row = 0;
  for (int pane = 0; pane < panes; ++pane) {
    for (int i = 0; i < rows_each; ++i) {
      for (const std::string& segment : segments) {
        row = (row + 1) % kRows;
        recorder.Add(absl::FromUnixSeconds(60 * pane), segment, rows.truths[row],
                     rows.predictions[row]);
      }
    }
    recorder.Visit([](const auto&) {});  // as a scrape does
    after_pane(pane);
  }
}

template <class Accumulator, auto Data>
void ManySlices(benchmark::State& state) {
  const Rows& rows = Data();
  for ([[maybe_unused]] auto iteration : state) {
    const Meter meter;
    RecordPanes<Accumulator>(rows, 60, 1000, 100,
                             [&](int) { state.counters["bytes"] = meter.Bytes(); });
  }
}

template <class Accumulator, auto Data>
void LongRun(benchmark::State& state) {
  const Rows& rows = Data();
  for ([[maybe_unused]] auto iteration : state) {
    const Meter meter;
    RecordPanes<Accumulator>(rows, 1000, 10, 10000, [&](int pane) {
      if (pane == 99) state.counters["bytes_at_10M_rows"] = meter.Bytes();
      if (pane == 999) state.counters["bytes_at_100M_rows"] = meter.Bytes();
    });
  }
}

void Join(benchmark::State& state) {
  constexpr int kEvents = 1'000'000;
  const SliceKey key = {"v1"};
  for ([[maybe_unused]] auto iteration : state) {
    const Meter meter;
    LabelJoin join = *LabelJoin::Create({absl::Hours(1)}, [](const Prediction&, double) {});
    for (int i = 0; i < kEvents; ++i) {
      join.AddPrediction("0a1b2c3d-4e5f-6a7b-8c9d-00000" + std::to_string(kEvents + i),
                         {absl::FromUnixMillis(i), 0.5, key});
    }
    state.counters["bytes_each"] = meter.Bytes() / kEvents;
  }
}

// Memory does not vary between runs, and a median needs two.
void Twice(benchmark::internal::Benchmark* benchmark) { benchmark->Iterations(1)->Repetitions(2); }

BENCHMARK(OneState<Regression, RegressionRows>)->Name("memory/regression")->Apply(Twice);
BENCHMARK(OneState<Binary, BinaryRows>)->Name("memory/binary")->Apply(Twice);
BENCHMARK(ManySlices<Regression, RegressionRows>)->Name("memory/regression_slices")->Apply(Twice);
BENCHMARK(ManySlices<Binary, BinaryRows>)->Name("memory/binary_slices")->Apply(Twice);
BENCHMARK(LongRun<Regression, RegressionRows>)->Name("memory/regression_long_run")->Apply(Twice);
BENCHMARK(LongRun<Binary, BinaryRows>)->Name("memory/binary_long_run")->Apply(Twice);
BENCHMARK(Join)->Name("memory/pending_prediction")->Apply(Twice);

}  // namespace
}  // namespace tallymark::bench
