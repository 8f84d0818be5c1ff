#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <future>
#include <thread>
#include <vector>

#include "support/forks.h"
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

// Whether `check` holds in a child. One that hangs is ended by its alarm.
bool HoldsInAChild(const std::function<bool()>& check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(check() ? 0 : 1);
  }
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST_F(MonitorThreads, GoOnInAChildThatIsForkedAtAnyMoment) {
  if (!kMallocSurvivesFork) GTEST_SKIP();
  std::atomic<int64_t> ticks = 0;
  std::atomic<int> windows = 0;
  std::optional<Monitor> monitor =
      *Monitor::Create(*Binary::Create({.bins = 32}),
                       {.window = absl::Seconds(200),
                        .step = absl::Seconds(10),
                        .alerts = {"accuracy<ago(10s) for 2"},
                        .checkpoint = folder() / "state"},
                       {.on_window = [&](const WindowReport& /*window*/) { ++windows; },
                        .clock = [&] { return absl::FromUnixSeconds(++ticks); }});
  std::atomic<bool> done = false;
  std::vector<std::thread> threads;
  const auto repeat = [&](auto work) {
    threads.emplace_back([&, work] {
      for (; !done; std::this_thread::yield()) work();
    });
  };
  repeat([&] { monitor->Add({1, 0.7}); });
  repeat([&] { monitor->Look().value(); });
  repeat([&] { EXPECT_TRUE(Succeeds(monitor->StartCheckpoint())); });
  for (int child = 0; child < 30; ++child) {
    EXPECT_TRUE(HoldsInAChild([&] {
      const uint64_t rows = monitor->Total().rows();
      const int windows_before = windows;
      monitor->Add({0, 0.7});
      monitor->Finish();
      const bool works = monitor->Look()->sums.total.rows == rows + 1 && windows > windows_before &&
                         !monitor->CheckpointIsDue() &&
                         absl::IsFailedPrecondition(monitor->SaveCheckpoint());
      monitor.reset();
      return works;
    }));
  }
  done = true;
  for (std::thread& thread : threads) thread.join();
}

TEST_F(MonitorThreads, KeepOtherProcessesFromACheckpointUntilItsLastMonitorHasGone) {
  const MonitorOptions options = {.window = absl::Hours(1), .checkpoint = folder() / "state"};
  const auto is_refused = [&] {
    return absl::IsFailedPrecondition(Monitor::Create(Binary(), options).status());
  };
  std::optional<Monitor> monitor = *Monitor::Create(Binary(), options);
  monitor = *Monitor::Create(Binary(), options);
  EXPECT_TRUE(HoldsInAChild([&] {
    monitor.reset();
    return is_refused();
  }));
  EXPECT_TRUE(HoldsInAChild(is_refused));
  monitor.reset();
  EXPECT_TRUE(HoldsInAChild([&] { return !is_refused(); }));
}

}  // namespace
}  // namespace tallymark::test
