#include <map>
#include <set>

#include "support/matchers.h"
#include "support/stream_rows.h"
#include "tallymark/binary.h"
#include "tallymark/last_rows.h"
#include "tallymark/regression.h"
#include "tallymark/sliced.h"
#include "tallymark/windowed.h"

namespace tallymark::test {
namespace {

using absl::FromUnixSeconds;
using absl::Seconds;
using absl::StatusCode;
using Windows = Windowed<Regression>;

// Mostly forwards from 1950, with disorder, gaps of years and huge outliers.
std::vector<StreamRow> Stream(uint64_t seed) {
  std::vector<StreamRow> rows = StreamRows({}, Spread::kDirty, 700, seed);
  Random random(seed);
  int64_t now = -631152000;
  for (StreamRow& row : rows) {
    now += random.Below(100) == 0 ? 200'000'000 : random.Between(0, 2);
    row.time = FromUnixSeconds(now - (random.Below(4) == 0 ? random.Between(0, 60) : 0));
    if (random.Below(50) == 0) row.truth = 1e15;
  }
  return rows;
}

TEST(Windowed, MatchesPlainRecomputation) {
  struct Shape {
    int64_t window, step, lateness;
  };
  uint64_t seed = 0;
  for (const Shape shape : {Shape{10, 10, 0}, {10, 10, 7}, {30, 10, 0}, {25, 10, 13}, {7, 1, 40}}) {
    Windows windows =
        *Windows::Create({Seconds(shape.window), Seconds(shape.step), Seconds(shape.lateness)});
    std::vector<std::pair<int64_t, std::string>> emitted;
    const auto keep = [&](const Window<Regression>& window) {
      EXPECT_EQ(window.end - window.start, Seconds(shape.window));
      emitted.emplace_back(absl::ToUnixSeconds(window.end), window.state.Serialize());
    };
    std::map<int64_t, Regression> by_end;
    Regression total;
    int64_t clock = INT64_MIN;
    for (const StreamRow& row : Stream(++seed)) {
      windows.AdvanceTo(row.time, keep);
      windows.Add(row.time, row.truth, row.prediction, row.weight);
      if (total.rows() % 100 == 0) windows = Windows::Parse(windows.Serialize()).value();

      const int64_t time = absl::ToUnixSeconds(row.time);
      clock = std::max(clock, time);
      bool late = true;
      for (int64_t end = time + 1; end <= time + shape.window; ++end) {
        if (end % shape.step != 0 || clock >= end + shape.lateness) continue;
        by_end[end].Add(row.truth, row.prediction, row.weight);
        late = false;
      }
      late ? total.Reject(Rejection::kLate)
           : void(total.Add(row.truth, row.prediction, row.weight));
      ASSERT_TRUE(SameBytes(windows.Current().state, by_end.upper_bound(clock)->second));
    }
    windows.ForEachOpenWindow(keep);

    std::vector<std::pair<int64_t, std::string>> expected;
    for (const auto& [end, state] : by_end) {
      if (state.rows() > 0) expected.emplace_back(end, state.Serialize());
    }
    EXPECT_TRUE(emitted == expected) << "seed " << seed;
    EXPECT_TRUE(SameBytes(windows.Total(), total));
    EXPECT_GT(total.rejected()[Rejection::kLate], 0);
  }
}

TEST(Windowed, WorkersWithDifferentClocksMergeIntoOnePass) {
  std::vector<StreamRow> rows = StreamRows({}, Spread::kWeighted, 900, 1);
  std::sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.time < b.time; });
  Windows whole = *Windows::Create({Seconds(6), Seconds(1)});
  std::vector<Windows> workers(2, whole);
  for (size_t i = 0; i < rows.size(); ++i) {
    for (Windows* windows : {&whole, &workers[i < 800 ? i % 2 : 0]})
      windows->Add(rows[i].time, rows[i].truth, rows[i].prediction);
  }
  ASSERT_TRUE(Succeeds(workers[1].Merge(workers[0])));
  EXPECT_TRUE(SameBytes(workers[1], whole));
}

TEST(Windowed, ReadsSeveralSpansAndExpiresWithoutRows) {
  Windows day = *Windows::Create({absl::Hours(24), absl::Minutes(1)});
  for (int minute = 0; minute < 2000; ++minute) day.Add(FromUnixSeconds(60 * minute), 1, 2);
  EXPECT_EQ(day.Current(absl::Minutes(5))->state.rows(), 5);
  EXPECT_EQ(day.Current(absl::Hours(1))->state.rows(), 60);
  EXPECT_EQ(day.Current().state.rows(), 1440);
  EXPECT_TRUE(
      FailsWith(day.Current(Seconds(90)), StatusCode::kInvalidArgument, "multiple of the step"));
  EXPECT_TRUE(
      FailsWith(day.Current(absl::Hours(25)), StatusCode::kInvalidArgument, "up to the window"));

  day.AdvanceTo(day.clock() + absl::Minutes(58));
  EXPECT_EQ(day.Current(absl::Hours(1))->state.rows(), 2);
  day.AdvanceTo(absl::InfiniteFuture());
  EXPECT_TRUE(SameBytes(day.Current().state, Regression()));
  EXPECT_EQ(day.rows(), 2000);
}

TEST(Windowed, ReadsADelayedWindowWhileItIsOpen) {
  Windows windows = *Windows::Create({.window = Seconds(10), .lateness = Seconds(30)});
  windows.AdvanceTo(FromUnixSeconds(35));
  windows.Add(FromUnixSeconds(1), 1, 2);
  EXPECT_EQ(windows.Current().state.rows(), 0);
  EXPECT_EQ(windows.Current(Seconds(10), Seconds(30))->state.rows(), 1);
  EXPECT_TRUE(FailsWith(windows.Current(Seconds(10), Seconds(31)), StatusCode::kInvalidArgument,
                        "lateness"));
}

TEST(Windowed, LeapsOverMillenniaOfMicroseconds) {
  Windows windows = *Windows::Create({absl::Microseconds(1)});
  int closed = 0;
  for (const int64_t second : {-60'000'000'000, int64_t{0}, 250'000'000'000}) {
    windows.AdvanceTo(FromUnixSeconds(second), [&](const auto&) { ++closed; });
    windows.Add(FromUnixSeconds(second), 1, 2);
  }
  EXPECT_EQ(closed, 2);
}

TEST(Windowed, CountsLateBatchesAndImpossibleTimes) {
  Windows windows = *Windows::Create({Seconds(10)});
  EXPECT_FALSE(windows.Add(absl::InfiniteFuture(), 1, 2));
  EXPECT_EQ(windows.clock(), absl::InfinitePast());
  windows.AdvanceTo(FromUnixSeconds(10));
  EXPECT_EQ(windows.AddBatch(FromUnixSeconds(9), std::array{1, 2, 3}, std::array{1, 2, 3}), 0);
  EXPECT_EQ(windows.rejected()[Rejection::kInvalidTime], 1);
  EXPECT_EQ(windows.rejected()[Rejection::kLate], 3);
}

TEST(Windowed, RefusesBadOptions) {
  const std::vector<std::pair<WindowOptions, std::string>> bad = {
      {{Seconds(0)}, "longer than 0"},
      {{Seconds(1), Seconds(2)}, "no window"},
      {{absl::Nanoseconds(1500)}, "whole microseconds"},
      {{Seconds(1), Seconds(1), Seconds(-1)}, "lateness"},
      {{absl::Hours(48), Seconds(1)}, "172800 panes"}};
  for (const auto& [options, cause] : bad)
    EXPECT_TRUE(FailsWith(Windows::Create(options), StatusCode::kInvalidArgument, cause));
}

TEST(LastRows, MatchesPlainRecomputation) {
  const Binary coarse = *Binary::Create({.bins = 20});
  for (const size_t size : {1, 7, 255, 256, 257, 1500}) {
    auto last = *LastRows<Binary>::Create(size, coarse);
    std::vector<Row> accepted;
    Random random(size);
    const std::vector<Row> rows = RandomRows(coarse.settings(), Spread::kDirty, 3500, size);
    for (const Row& row : rows) {
      if (last.Add(row.truth, row.prediction, row.weight)) accepted.push_back(row);
      if (random.Below(2000) == 0) last = LastRows<Binary>::Parse(last.Serialize()).value();
      if (random.Below(15) != 0) continue;
      ASSERT_TRUE(SameBytes(last.Current(), WithBatch(coarse, std::span(accepted).last(std::min(
                                                                  size, accepted.size())))))
          << "the last " << size << " of " << accepted.size();
    }
    EXPECT_EQ(last.rejected().total(), rows.size() - accepted.size());
  }
}

TEST(LastRows, CapsSlicesAsAFreshStateWould) {
  Sliced<Regression> fresh = *Sliced<Regression>::Create({{"model"}, 1});
  auto last = *LastRows<Sliced<Regression>, SliceKey>::Create(600, fresh);
  for (int row = 0; row < 782; ++row) {
    const SliceKey key = {row == 391 ? "b" : "a"};
    last.Add(key, 1, 0);
    if (row >= 782 - 600) fresh.Add(key, 1, 0);
  }
  EXPECT_TRUE(SameBytes(last.Current(), fresh));
}

TEST(LastRows, KeepsKeysAndForgetsSlices) {
  using Last = LastRows<Sliced<Regression>, SliceKey>;
  Last last = *Last::Create(2, *Sliced<Regression>::Create({{"model"}}));
  for (const char* model : {"v1", "v2", "v2"}) last.Add({model}, 1, 2);
  const Sliced<Regression> window = Last::Parse(last.Serialize()).value().Current();
  EXPECT_EQ(window.Find("v1"), nullptr);
  EXPECT_EQ(window.Find("v2")->rows(), 2);
  EXPECT_TRUE(FailsWith(Last::Create(0, window), StatusCode::kInvalidArgument, "at least 1"));
}

}  // namespace
}  // namespace tallymark::test
