// The recorder and the windows. As elsewhere, a timed iteration takes kRows rows.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "comparison.h"
#include "rows.h"
#include "tallymark/recorder.h"
#include "tallymark/regression.h"
#include "tallymark/sliced.h"
#include "tallymark/windowed.h"

namespace tallymark::bench {
namespace {

using Clock = std::chrono::steady_clock;

template <class Add>
void AddRows(size_t first, size_t end, Add add) {
  const Rows& rows = RegressionRows();
  for (size_t row = first; row < end; ++row) add(row, rows.truths[row], rows.predictions[row]);
}

template <size_t Writers>
void Record(benchmark::State& state) {
  RegressionRows();
  for ([[maybe_unused]] auto iteration : state) {
    Recorder<Regression> recorder;
    std::vector<std::thread> writers;
    for (size_t writer = 0; writer < Writers; ++writer) {
      writers.emplace_back([&, writer] {
        AddRows(kRows / Writers * writer, kRows / Writers * (writer + 1),
                [&](size_t, double y, double p) { recorder.Add(y, p); });
      });
    }
    for (std::thread& writer : writers) writer.join();
    if (recorder.Snapshot().rows() != kRows) state.SkipWithError("rows were lost");
  }
}

// Each call is timed by itself, so the figures include one reading of the clock.
void RecordLatency(benchmark::State& state) {
  constexpr size_t kSamples = 1'000'000;
  std::vector<double> nanoseconds(kSamples);
  const auto measure = [&](const std::string& name, auto add) {
    AddRows(0, kSamples, [&](size_t row, double y, double p) {
      const Clock::time_point start = Clock::now();
      add(y, p);
      nanoseconds[row] = std::chrono::duration<double, std::nano>(Clock::now() - start).count();
    });
    std::sort(nanoseconds.begin(), nanoseconds.end());
    for (const auto& [label, rank] : {std::pair("p50", 0.5), {"p99", 0.99}, {"p99.9", 0.999}}) {
      state.counters[name + label] = nanoseconds[static_cast<size_t>(rank * kSamples)];
    }
  };
  for ([[maybe_unused]] auto iteration : state) {
    Recorder<Regression> recorder;
    measure("", [&](double y, double p) { recorder.Add(y, p); });
    measure("clock_", [](double, double) {});
  }
}

// A thousand rows a pane, so that panes are made and expire all the while.
absl::Time TimeOf(size_t row) { return absl::FromUnixMillis(static_cast<int64_t>(row)); }

template <int Panes>
void AddToWindows(benchmark::State& state) {
  RegressionRows();
  for ([[maybe_unused]] auto iteration : state) {
    auto windows = *Windowed<Regression>::Create({absl::Seconds(Panes), absl::Seconds(1)});
    AddRows(0, kRows, [&](size_t row, double y, double p) { windows.Add(TimeOf(row), y, p); });
    benchmark::DoNotOptimize(windows.Current());
  }
}

// Eight slices, and about 60,000 rows a pane.
template <bool Handles>
void RecordSlicedWindows(benchmark::State& state) {
  RegressionRows();
  std::vector<std::string> regions;
  std::vector<SliceKey> handles;
  handles.reserve(8);
  for (int i = 0; i < 8; ++i)
    handles.push_back({"ranker-v12", regions.emplace_back("region-" + std::to_string(i))});
  for ([[maybe_unused]] auto iteration : state) {
    Recorder recorder(*Windowed<Sliced<Regression>>::Create(
        {absl::Hours(1), absl::Minutes(1)}, *Sliced<Regression>::Create({{"model", "region"}})));
    AddRows(0, kRows, [&](size_t row, double y, double p) {
      Handles ? recorder.Add(TimeOf(row), handles[row % 8], y, p)
              : recorder.Add(TimeOf(row), SliceView{"ranker-v12", regions[row % 8]}, y, p);
    });
    if (recorder.Snapshot().rows() != kRows) state.SkipWithError("rows were lost");
  }
}

BENCHMARK(Record<1>)->Name("recorder/one_writer")->UseRealTime();
BENCHMARK(Record<2>)->Name("recorder/two_writers")->UseRealTime();
BENCHMARK(RecordLatency)->Name("recorder/latency_ns")->Iterations(1);
BENCHMARK(RecordSlicedWindows<true>)->Name("recorder/sliced_windows_by_handle");
BENCHMARK(RecordSlicedWindows<false>)->Name("recorder/sliced_windows_by_text");
BENCHMARK(AddToWindows<10>)->Name("windows/10_panes");
BENCHMARK(AddToWindows<1000>)->Name("windows/1000_panes");

[[maybe_unused]] const bool kStreamsCompared =
    Compare({{"recorder/one_writer", "boost/tuned"},
             {"recorder/two_writers", "recorder/one_writer"},
             {"recorder/sliced_windows_by_handle", "recorder/sliced_windows_by_text"},
             {"windows/1000_panes", "windows/10_panes"}});

}  // namespace
}  // namespace tallymark::bench
