#include <atomic>
#include <chrono>
#include <future>
#include <thread>
#include <vector>

#include "support/matchers.h"
#include "support/scratch.h"
#include "tallymark/binary.h"
#include "tallymark/monitor.h"

namespace tallymark::test {
namespace {

using MonitorThreads = ScratchTest;

TEST_F(MonitorThreads, CountEachRowOnceAndReportWindowsInOrder) {
  constexpr int kWriters = 3;
  constexpr int kRows = 1500;
  std::atomic<int64_t> ticks = 0;
  std::vector<absl::Time> ends;
  uint64_t reported = 0;
  Monitor monitor = *Monitor::Create(
      *Binary::Create({.bins = 32}),
      {.window = absl::Seconds(200), .by = {"writer"}, .checkpoint = folder() / "state"},
      {.on_window =
           [&](const WindowReport& closed) {
             ends.push_back(closed.window.period->end);
             reported += closed.window.reports.total.rows;
           },
       .on_warning = [](const std::string& /*warning*/) {},
       .clock = [&] { return absl::FromUnixSeconds(++ticks); }});

  std::atomic<bool> done = false;
  std::thread reader([&] {
    for (uint64_t seen = 0; !done;) {
      const uint64_t rows = monitor.Look()->sums.total.rows;
      EXPECT_GE(rows, std::exchange(seen, rows));
      EXPECT_TRUE(Succeeds(monitor.StartCheckpoint()));
    }
  });
  std::vector<std::thread> writers;
  writers.reserve(kWriters);
  for (int writer = 0; writer < kWriters; ++writer) {
    writers.emplace_back([&, key = std::to_string(writer)] {
      for (int row = 0; row < kRows; ++row)
        EXPECT_TRUE(monitor.Add({row % 2, row / double{kRows}}, {key}));
    });
  }
  for (std::thread& writer : writers) writer.join();
  done = true;
  reader.join();
  monitor.Finish();

  Binary all = *Binary::Create({.bins = 32});
  for (int row = 0; row < kWriters * kRows; ++row) all.Add(row % 2, row % kRows / double{kRows});
  EXPECT_TRUE(SameBytes(monitor.Total().Total(), all));
  EXPECT_EQ(reported, kWriters * kRows);
  EXPECT_TRUE(std::ranges::is_sorted(ends));
}

TEST_F(MonitorThreads, KeepACheckpointFromPassingAnAlert) {
  std::promise<void> in_hook;
  std::promise<void> saved;
  const std::future<void> is_saved = saved.get_future();
  std::atomic<int> alerts = 0;
  const auto on_alert = [&](const Alert& /*alert*/) {
    if (alerts == 0) in_hook.set_value();
    is_saved.wait_for(std::chrono::milliseconds(50));
    ++alerts;
  };
  Monitor monitor = *Monitor::Create(
      Binary(),
      {.window = absl::Seconds(1), .alerts = {"accuracy<1"}, .checkpoint = folder() / "state"},
      {on_alert});
  const auto add_at = [&](int second) {
    monitor.Add({1, 0}, {.time = absl::FromUnixSeconds(second)});
  };
  add_at(1);
  std::thread slow(add_at, 2);
  in_hook.get_future().wait();
  add_at(2);
  add_at(3);  // its window waits behind the slow hook
  EXPECT_TRUE(Succeeds(monitor.SaveCheckpoint()));
  EXPECT_EQ(alerts, 2);
  saved.set_value();
  slow.join();
}

}  // namespace
}  // namespace tallymark::test
