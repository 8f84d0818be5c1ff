// A writer for test_store.py to kill.
//
//   store_worker URL NAME KEY [CHECKPOINT]
//
// It reads lines of "TIME TRUTH SCORE", and adds those that the store lacks, under its key. After
// every tenth it flushes until that works, and prints how many the store has. With a checkpoint it
// sends each row as a prediction and a label, and goes on from its bookmark.

#include <iostream>

#include "tallymark/binary.h"
#include "tallymark/store.h"

namespace tallymark::test {
namespace {

// The rows of this key that the store has.
absl::StatusOr<uint64_t> RowsOf(const Monitor& monitor, const std::string& key) {
  TALLYMARK_ASSIGN_OR_RETURN(history, monitor.ReadHistory());
  for (const auto& [each, slice] : history.total.Slices().slices) {
    if (each.values().front() == key) return slice.rows();
  }
  return 0;
}

absl::Status Work(const std::vector<std::string>& args) {
  const std::string& key = args.at(3);
  MonitorOptions options = {.window = absl::Hours(1), .by = {"k"}, .wait = absl::Hours(1)};
  if (args.size() > 4) options.checkpoint = args[4];
  // Setting an age takes the monitor's lock, and so waits for a commit of the run before.
  const StoreOptions store = {
      .url = args.at(1), .name = args.at(2), .hourly_after = absl::Hours(1)};
  TALLYMARK_ASSIGN_OR_RETURN(monitor, OpenMonitor(Binary(), options, store));
  TALLYMARK_ASSIGN_OR_RETURN(stored, RowsOf(monitor, key));
  const uint64_t done = options.checkpoint ? monitor.bookmark().lines : stored;
  std::cout << done << '\n' << std::flush;

  int64_t second = 0;
  double truth = 0, score = 0;
  for (uint64_t lines = 1; std::cin >> second >> truth >> score; ++lines) {
    if (lines <= done) continue;
    const Place place = {key, absl::FromUnixSeconds(second)};
    if (options.checkpoint) {
      monitor.AddLabel(key + std::to_string(lines), truth, place.time);
      monitor.AddPrediction(key + std::to_string(lines), score, place);
    } else {
      monitor.Add({truth, score}, place);
    }
    if (lines % 10 != 0) continue;
    if (options.checkpoint) monitor.SaveCheckpoint({.lines = lines}).IgnoreError();
    while (!monitor.Flush().ok()) absl::SleepFor(absl::Milliseconds(10));
    std::cout << lines << '\n' << std::flush;
  }
  return monitor.Flush();
}

}  // namespace
}  // namespace tallymark::test

int main(int argc, char** argv) {
  const absl::Status status = tallymark::test::Work({argv, argv + argc});
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}
