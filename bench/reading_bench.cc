// What reading costs. Here an iteration is one read, or one whole job, and not kRows rows.

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <span>
#include <string>
#include <vector>

#include "rows.h"
#include "tallymark/binary.h"
#include "tallymark/last_rows.h"
#include "tallymark/regression.h"
#include "tallymark/sliced.h"
#include "tallymark/windowed.h"

namespace tallymark::bench {
namespace {

absl::Time Minute(int64_t minute) { return absl::FromUnixSeconds(60 * minute); }

// A service in its steady state, with a pane for each minute.
class Service {
 public:
  using Windows = Windowed<Sliced<Binary>>;

  Service(int64_t slices, int64_t panes, size_t rows_each)
      : windows_(*Windows::Create({absl::Minutes(panes), absl::Minutes(1)},
                                  *Sliced<Binary>::Create({{"k"}, 100'000}))),
        rows_each_(rows_each) {
    for (int64_t slice = 0; slice < slices; ++slice) keys_.push_back({std::to_string(slice)});
    for (int64_t pane = 0; pane < panes; ++pane) Step();
  }

  Windows& windows() { return windows_; }

  void Step() {
    ++minute_;
    for (const SliceKey& key : keys_) Add(key, rows_each_);
  }
  void AddRow() { Add(keys_.front(), 1); }

 private:
  void Add(const SliceKey& key, size_t count) {
    const Rows& rows = BinaryRows();
    row_ = (row_ + rows_each_) % (kRows - rows_each_);
    windows_.AddBatch(Minute(minute_), key, std::span(&rows.truths[row_], count),
                      std::span(&rows.predictions[row_], count));
  }

  Windows windows_;
  std::vector<SliceKey> keys_;
  size_t rows_each_;
  size_t row_ = 0;
  int64_t minute_ = 0;
};

// The arguments are slices, panes, and the rows of a slice in a pane.
void Scrape(benchmark::State& state) {
  const auto heap = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  BinaryRows();
  const double heap_before = heap();
  Service service(state.range(0), state.range(1), static_cast<size_t>(state.range(2)));
  const auto scrape = [&] {
    benchmark::DoNotOptimize(service.windows().Current().state.Compute());
    benchmark::DoNotOptimize(service.windows().TotalSums());
  };
  scrape();
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    service.Step();
    state.ResumeTiming();
    scrape();
  }
  state.counters["bytes"] = heap() - heap_before;
}

// What a reader costs a writer: the copy, and the next row, which must copy its pane.
void HoldUpWriter(benchmark::State& state) {
  Service service(10'000, 5, 10);
  for ([[maybe_unused]] auto iteration : state) {
    {
      const Service::Windows copy = service.windows();
      service.AddRow();
      state.PauseTiming();
    }
    state.ResumeTiming();
  }
}

// The row makes sure that no read can reuse the one before.
template <class Read>
void ReadFullHistogram(benchmark::State& state, Read read) {
  Binary binary;
  binary.AddBatch(BinaryRows().truths, BinaryRows().predictions);
  const std::string bytes = binary.Serialize();
  for ([[maybe_unused]] auto iteration : state) {
    binary.Add(1, 0.5);
    benchmark::DoNotOptimize(read(binary, bytes));
  }
}

void ComputeFull(benchmark::State& state) {
  ReadFullHistogram(state, [](const Binary& binary, const auto&) { return binary.Compute(); });
}
void SerializeFull(benchmark::State& state) {
  ReadFullHistogram(state, [](const Binary& binary, const auto&) { return binary.Serialize(); });
}
void ParseFull(benchmark::State& state) {
  ReadFullHistogram(state, [](const Binary&, const auto& bytes) { return Binary::Parse(bytes); });
}

void AddAndReadLastRows(benchmark::State& state) {
  const Rows& rows = RegressionRows();
  auto last = *LastRows<Regression>::Create(static_cast<size_t>(state.range(0)));
  size_t row = 0;
  for (; row < last.size(); ++row) last.Add(rows.truths[row], rows.predictions[row]);
  for ([[maybe_unused]] auto iteration : state) {
    row = (row + 1) % kRows;
    last.Add(rows.truths[row], rows.predictions[row]);
    benchmark::DoNotOptimize(last.Current().Compute());
  }
}

// Reports on every window, with a step of a minute. The arguments are the minutes of the stream, of
// the window and of the lateness, and the rows in a minute.
void ReportEveryWindow(benchmark::State& state) {
  const Rows& rows = RegressionRows();
  const auto report = [](const Window<Regression>& window) {
    benchmark::DoNotOptimize(window.state.Compute());
  };
  const auto count = static_cast<size_t>(state.range(3));
  for ([[maybe_unused]] auto iteration : state) {
    auto windows = *Windowed<Regression>::Create(
        {absl::Minutes(state.range(1)), absl::Minutes(1), absl::Minutes(state.range(2))});
    for (int64_t minute = 0; minute < state.range(0); ++minute) {
      const size_t row = static_cast<size_t>(minute) * count;
      windows.AdvanceTo(Minute(minute), report);
      windows.AddBatch(Minute(minute), std::span(&rows.truths[row], count),
                       std::span(&rows.predictions[row], count));
      benchmark::DoNotOptimize(windows.rejected());
    }
    windows.ForEachOpenWindow(report);
  }
}

// Merges states of one part each. add(state, i) gives the i-th its row.
template <class State, class Add>
void MergeSingles(benchmark::State& state, const State& empty, Add add) {
  std::vector<State> singles(static_cast<size_t>(state.range(0)), empty);
  for (int64_t i = 0; State & single : singles) add(single, i++);
  for ([[maybe_unused]] auto iteration : state) {
    State all = empty;
    for (const State& single : singles) all.Merge(single).IgnoreError();
    benchmark::DoNotOptimize(all.rows());
  }
}

void MergePanes(benchmark::State& state) {
  MergeSingles(state,
               *Windowed<Regression>::Create(
                   {.window = absl::Minutes(1), .lateness = absl::InfiniteDuration()}),
               [](auto& windows, int64_t i) { windows.Add(Minute(i), 1, 2); });
}

void MergeSlices(benchmark::State& state) {
  MergeSingles(state, *Sliced<Regression>::Create({{"k"}, 1'000'000}),
               [](auto& slices, int64_t i) { slices.Add(std::to_string(i), 1, 2); });
}

constexpr int64_t kDay = 1440;

BENCHMARK(Scrape)
    ->Name("reading/scrape")
    ->Args({100, 60, 1000})
    ->Args({10, kDay, 1000})
    ->Iterations(5);
BENCHMARK(HoldUpWriter)->Name("reading/writer_held_up")->Iterations(10);
BENCHMARK(ComputeFull)->Name("reading/full_histogram/compute");
BENCHMARK(SerializeFull)->Name("reading/full_histogram/serialize");
BENCHMARK(ParseFull)->Name("reading/full_histogram/parse");
BENCHMARK(AddAndReadLastRows)->Name("reading/last_rows")->Arg(100'000)->Arg(1'000'000);
BENCHMARK(ReportEveryWindow)
    ->Name("reading/tumbling")
    ->Args({6000, 1, 0, 10})
    ->Args({60'000, 1, 0, 10});
BENCHMARK(ReportEveryWindow)
    ->Name("reading/sliding")
    ->Args({6000, kDay, 0, 10})
    ->Args({60'000, 10 * kDay, 0, 10});
BENCHMARK(ReportEveryWindow)
    ->Name("reading/long_lateness")
    ->Args({20'000, 1, 30 * kDay, 1})
    ->Args({200'000, 1, 300 * kDay, 1});
BENCHMARK(MergePanes)->Name("reading/merge_panes")->Arg(2000)->Arg(20'000);
BENCHMARK(MergeSlices)->Name("reading/merge_slices")->Arg(2000)->Arg(20'000);

}  // namespace
}  // namespace tallymark::bench
