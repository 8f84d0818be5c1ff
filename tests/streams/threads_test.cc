// These also run under ThreadSanitizer.

#include <array>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <new>
#include <thread>

#include "support/matchers.h"
#include "support/stream_rows.h"
#include "tallymark/binary.h"
#include "tallymark/label_join.h"
#include "tallymark/last_rows.h"
#include "tallymark/recorder.h"
#include "tallymark/regression.h"
#include "tallymark/sliced.h"
#include "tallymark/windowed.h"

namespace {
thread_local size_t allocations = 0;
}  // namespace

[[gnu::noinline]] void* operator new(size_t size, const std::nothrow_t& /*unused*/) noexcept {
  ++allocations;
  return std::malloc(size);
}
void* operator new(size_t size) { return operator new(size, std::nothrow); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { operator delete(memory); }

namespace tallymark::test {
namespace {

using Monitor = Windowed<Sliced<Binary>>;

Monitor EmptyMonitor(absl::Duration lateness) {
  return *Monitor::Create({absl::Seconds(10), absl::Seconds(5), lateness},
                          *Sliced<Binary>::Create({{"region"}}, *Binary::Create({.bins = 64})));
}

// Writes each row once, from waves of short-lived threads, while this thread reads.
template <class Write, class Read>
void Race(const std::vector<StreamRow>& rows, Write write, Read read) {
  constexpr size_t kWaves = 10;
  constexpr size_t kWriters = 6;
  std::atomic<size_t> reads = 0;
  std::atomic<bool> done = false;
  std::thread spawner([&] {
    for (size_t wave = 0; wave < kWaves; ++wave) {
      for (const size_t before = reads; reads == before;) std::this_thread::yield();
      std::vector<std::thread> writers;
      for (size_t writer = 0; writer < kWriters; ++writer) {
        writers.emplace_back([&, first = wave * kWriters + writer] {
          for (size_t i = first; i < rows.size(); i += kWaves * kWriters) write(i, rows[i]);
        });
      }
      for (std::thread& writer : writers) writer.join();
    }
    done = true;
  });
  for (; !done; ++reads) read();
  spawner.join();
}

TEST(Recorder, SnapshotsOnlyGrowAndEndWithEveryRow) {
  const std::vector<StreamRow> rows = StreamRows({}, Spread::kDirty, 200000, 1);
  Recorder<Regression> recorder(Regression(), /*shards=*/2);
  std::atomic<uint64_t> returned = 0;
  Race(
      rows,
      [&](size_t, const StreamRow& row) {
        if (recorder.Add(row.truth, row.prediction, row.weight))
          returned.fetch_add(1, std::memory_order_relaxed);
      },
      [&] {
        const uint64_t before = returned;
        EXPECT_GE(recorder.Snapshot().rows(), before);
      });
  EXPECT_TRUE(SameBytes(recorder.Snapshot(),
                        WithBatch(Regression(), std::vector<Row>(rows.begin(), rows.end()))));
}

TEST(Recorder, DrainsOfSlicedWindowsMergeIntoOnePass) {
  const std::vector<StreamRow> rows = StreamRows({.task = Task::kBinary}, Spread::kDirty, 60000, 2);
  Monitor expected = EmptyMonitor(absl::Hours(1));
  Monitor drained = expected;
  Recorder<Monitor> recorder(expected);
  const SliceKey eu = {"eu"};
  const auto drain = [&] { EXPECT_TRUE(Succeeds(drained.Merge(recorder.Drain()))); };
  Race(
      rows,
      [&](size_t, const StreamRow& row) {
        row.key == "eu" ? recorder.Add(row.time, eu, row.truth, row.prediction, row.weight)
                        : recorder.Add(row.time, row.key, row.truth, row.prediction, row.weight);
      },
      drain);
  drain();
  for (const StreamRow& row : rows)
    expected.Add(row.time, row.key, row.truth, row.prediction, row.weight);
  EXPECT_TRUE(SameBytes(drained, expected));
  EXPECT_EQ(recorder.Snapshot().rows(), 0);
}

TEST(Recorder, BehindAJoinEveryPairIsARowOrLate) {
  const std::vector<StreamRow> rows =
      StreamRows({.task = Task::kBinary}, Spread::kOrdinary, 30000, 3);
  Recorder<Monitor> recorder(EmptyMonitor(absl::ZeroDuration()));
  LabelJoin join =
      *LabelJoin::Create({absl::Hours(1)}, [&](const Prediction& prediction, double truth) {
        recorder.Add(prediction.time, prediction.key, truth, prediction.value);
      });
  Race(
      rows,
      [&](size_t i, const StreamRow& row) {
        const std::string id = std::to_string(i / 2);
        i % 2 == 0 ? join.AddPrediction(id, {row.time, row.prediction, {row.key}})
                   : join.AddLabel(id, row.time, row.truth);
      },
      [&] {
        const uint64_t matched = join.counts().predictions.matched;
        EXPECT_GE(internal::RowsSeen(recorder.Snapshot()), matched);
      });
  const Monitor all = recorder.Snapshot();
  EXPECT_GT(all.rejected()[Rejection::kLate], 0);
  EXPECT_EQ(all.rows() + all.rejected()[Rejection::kLate], rows.size() / 2);
}

TEST(Recorder, AllocatesNothingForAKnownPaneSliceAndBin) {
  Recorder<Monitor> recorder(EmptyMonitor(absl::ZeroDuration()));
  const SliceKey handle = {"a region whose name is too long for a small string"};
  const auto allocations_of_a_run = [&] {
    const size_t before = allocations;
    for (int i = 0; i < 5000; ++i) {
      recorder.Add(absl::FromUnixMillis(i), handle, i % 2, i % 50 / 50.0);
      recorder.Add(absl::FromUnixMillis(i), "another, which is given as text each time", i % 2,
                   i % 50 / 50.0);
    }
    return allocations - before;
  };
  EXPECT_GT(allocations_of_a_run(), 0);
  EXPECT_EQ(allocations_of_a_run(), 0);
}

TEST(Windowed, CopiesAreReadWhileTheOriginalIsWritten) {
  std::mutex mutex;
  Monitor monitor = *Monitor::Create(
      {absl::Seconds(40), absl::Seconds(1), absl::InfiniteDuration()}, EmptyMonitor({}).Total());
  std::atomic<bool> done = false;
  std::atomic<int> reads = 0;
  const auto read = [&] {
    for (; !done; ++reads) {
      std::unique_lock lock(mutex);
      const Monitor copy = monitor;  // NOLINT(performance-unnecessary-copy-initialization)
      lock.unlock();
      EXPECT_TRUE(SameBytes(copy.Current().state, copy.Total()));
      EXPECT_EQ(copy.TotalSums().total.rows, copy.rows());
    }
  };
  std::array readers = {std::thread(read), std::thread(read)};
  int written = 0;
  for (const StreamRow& row : StreamRows({.task = Task::kBinary}, Spread::kDirty, 3000, 1)) {
    while (reads < written / 30) std::this_thread::yield();
    ++written;
    const std::lock_guard lock(mutex);
    monitor.Add(row.time, row.key, row.truth, row.prediction, row.weight);
  }
  done = true;
  for (std::thread& reader : readers) reader.join();
}

TEST(LastRows, IsReadFromSeveralThreads) {
  auto last = *LastRows<Binary>::Create(700);
  for (int round = 0; round < 10; ++round) {
    for (int row = 0; row < 150; ++row) last.Add(row % 2, row / 150.0);
    std::string theirs;
    std::thread reader([&] { theirs = last.Current().Serialize(); });
    const std::string ours = last.Current().Serialize();
    reader.join();
    EXPECT_EQ(ours, theirs);
  }
}

}  // namespace
}  // namespace tallymark::test
