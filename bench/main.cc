// Runs the benchmarks, interleaved and repeated, and prints their ratios.

#include <benchmark/benchmark.h>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "comparison.h"
#include "rows.h"

namespace tallymark::bench {
namespace {

std::vector<Comparison>& Comparisons() {
  static std::vector<Comparison> comparisons;
  return comparisons;
}

class RatioReporter : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.aggregate_name != "median") continue;
      nanoseconds_[run.run_name.function_name] = run.GetAdjustedRealTime();
      ConsoleReporter::ReportRuns({run});
    }
  }

  void Finalize() override {
    std::printf("\n| Work | ns/row | Peer | ns/row | Speed ratio |\n|---|---|---|---|---|\n");
    for (const auto& [ours, peer] : Comparisons()) {
      if (!nanoseconds_.contains(ours) || !nanoseconds_.contains(peer)) continue;
      std::printf("| %s | %.2f | %s | %.2f | %.2f |\n", ours.c_str(), nanoseconds_[ours] / kRows,
                  peer.c_str(), nanoseconds_[peer] / kRows,
                  nanoseconds_[peer] / nanoseconds_[ours]);
    }
  }

 private:
  std::map<std::string, double> nanoseconds_;
};

}  // namespace

bool Compare(const std::vector<Comparison>& comparisons) {
  Comparisons().insert(Comparisons().end(), comparisons.begin(), comparisons.end());
  return true;
}

}  // namespace tallymark::bench

int main(int argc, char** argv) {
  // Defaults, which the user's flags follow and so override.
  std::string repeat = "--benchmark_repetitions=21";
  std::string interleave = "--benchmark_enable_random_interleaving=true";
  std::string time = "--benchmark_min_time=0.1";
  std::vector<char*> args = {argv[0], repeat.data(), interleave.data(), time.data()};
  args.insert(args.end(), argv + 1, argv + argc);
  int count = static_cast<int>(args.size());
  benchmark::Initialize(&count, args.data());
  if (benchmark::ReportUnrecognizedArguments(count, args.data())) return 2;
  tallymark::bench::RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
