// Copies share statistics and buffered rows, and none of that may show.

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <string>
#include <thread>
#include <vector>

#include "support/random_rows.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/binary.h"
#include "tallymark/paired.h"
#include "tallymark/regression.h"

namespace tallymark::test {
namespace {

// An accumulator, and the rows that it should hold.
template <class Accumulator, class RowType>
struct Tracked {
  Accumulator accumulator;
  std::vector<RowType> rows = {};
};

// Takes random steps among a few accumulators that are copied to and merged into each other.
template <class Accumulator, class RowType>
void CheckRandomSteps(const std::vector<RowType>& supply, uint64_t seed) {
  Random random(seed);
  const Accumulator like;
  std::vector<Tracked<Accumulator, RowType>> all(3, {like});
  for (int step = 0; step < 400; ++step) {
    auto& ours = all[random.Below(all.size())];
    const auto& theirs = all[random.Below(all.size())];
    const auto first = supply.begin() + random.Between(0, static_cast<int>(supply.size()) - 300);
    std::vector<RowType> added(first, first + random.Between(0, step % 3 == 0 ? 300 : 12));
    switch (random.Below(8)) {
      case 0:
        ours = theirs;
        continue;
      case 1:
        ours = {theirs.accumulator.Empty()};
        continue;
      case 2:
        added = theirs.rows;
        ASSERT_TRUE(ours.accumulator.Merge(theirs.accumulator).ok());
        break;
      case 3:
        ours.accumulator.Compact();
        continue;
      case 4:
        ours.accumulator = WithBatch(std::move(ours.accumulator), added);
        break;
      case 5:
        for (const RowType& row : added) {
          AddOne(ours.accumulator, row);
          ours.accumulator.ComputeSums();
        }
        break;
      default:
        for (const RowType& row : added) AddOne(ours.accumulator, row);
    }
    ours.rows.insert(ours.rows.end(), added.begin(), added.end());
    if (random.Below(3) > 0) continue;
    ASSERT_EQ(theirs.accumulator.Serialize(), WithBatch(Accumulator(), theirs.rows).Serialize())
        << "step " << step;
  }
  EXPECT_EQ(like.Serialize(), Accumulator().Serialize());
}

TEST(Sharing, NeverShowsInTheBytes) {
  uint64_t seed = 0;
  for (const Spread spread : kSpreads) {
    ++seed;
    CheckRandomSteps<Regression>(RandomRows(Regression().settings(), spread, 2000, seed), seed);
    CheckRandomSteps<Binary>(RandomRows(Binary().settings(), spread, 2000, seed), seed);
    CheckRandomSteps<PairedRegression>(
        RandomPairedRows(PairedRegression().settings(), spread, 2000, seed), seed);
  }
}

TEST(Sharing, SubtractsBufferedRowsAndLeavesCopiesAlone) {
  Regression part;
  part.Add(1, 2);
  Regression whole = part;
  whole.Add(3, 5);
  const Regression before = whole;
  ASSERT_TRUE(whole.Subtract(Regression(part)).ok());
  EXPECT_EQ(*whole.Compute().Get("mae"), 2);
  EXPECT_EQ(*before.Compute().Get("mae"), 1.5);
  EXPECT_EQ(*part.Compute().Get("mae"), 1);
}

TEST(Sharing, LetsThreadsReadACopyAndWriteToTheirOwn) {
  const std::vector<Row> rows = RandomRows(Binary().settings(), Spread::kOrdinary, 1200, 1);
  const auto bytes_of = [&](size_t count) {
    return WithBatch(Binary(), std::span(rows).first(count)).Serialize();
  };
  Binary original;
  for (size_t held = 0; held < 1000; held += 50) {
    const std::string before = bytes_of(held);
    const std::string after = bytes_of(held + 200);
    const Binary snapshot = original;
    std::array<std::thread, 3> threads;
    for (std::thread& thread : threads) {
      thread = std::thread([&, own = original]() mutable {
        EXPECT_EQ(snapshot.Serialize(), before);
        EXPECT_EQ(snapshot.Compute().rows, held);
        for (size_t row = held; row < held + 200; ++row) AddOne(own, rows[row]);
        EXPECT_EQ(own.Serialize(), after);
      });
    }
    for (size_t row = held; row < held + 50; ++row) AddOne(original, rows[row]);
    for (std::thread& thread : threads) thread.join();
  }
  EXPECT_EQ(original.Serialize(), bytes_of(1000));
}

// The odd value is in each lane of a vector in turn, and then in the tail.
TEST(SmallBatches, TakeTheRowsThatAddTakes) {
  constexpr size_t kRows = 11;
  for (const AnyAccumulator& like : std::array<AnyAccumulator, 2>{Regression(), Binary()}) {
    for (const double odd :
         {-0.0, -1.0, 0x1p-1074, 0.5, 1 + 0x1p-52, 2e15, HUGE_VAL, -HUGE_VAL, std::nan("")}) {
      for (size_t place = 0; place < 3 * kRows; ++place) {
        std::vector columns(3, std::vector<double>(kRows, 1));
        columns[place / kRows][place % kRows] = odd;
        AnyAccumulator batch = like;
        AnyAccumulator each = like;
        batch.AddBatch({columns[0], columns[1]}, columns[2]);
        size_t good = 0;
        for (size_t row = 0; row < kRows; ++row) {
          const NumericRow values(columns[0][row], columns[1][row], columns[2][row]);
          good += each.Check(values) ? 0 : 1;
          each.Add(values);
        }
        ASSERT_EQ(batch.rows(), good) << odd << " at " << place;
        ASSERT_EQ(batch.Serialize(), each.Serialize()) << odd << " at " << place;
      }
    }
  }
}

TEST(SmallBatches, LeaveNoRoomForARowOfAnotherTask) {
  AnyAccumulator paired = PairedRegression();
  ASSERT_EQ(paired.AddBatch({std::array{1, 2}, std::array{3, 4}, std::array{5, 6}}), 2);
  EXPECT_FALSE(paired.Add(NumericRow(1, 2)));
  EXPECT_EQ(paired.rejected()[Rejection::kMalformed], 1);
}

TEST(SmallBatches, MayDifferInTypeAndInHavingWeights) {
  Regression mixed;
  mixed.AddBatch(std::array{1, 2}, std::array{2.F, 4.F});
  mixed.AddBatch(std::array{3., 4.}, std::array{3, 8}, std::array{2, 0});
  mixed.AddBatch(std::array{5., 6.}, std::array{5., 9.});
  mixed.AddBatch(std::array{7}, std::array{1});
  const std::vector<Row> rows = {{1, 2}, {2, 4}, {3, 3, 2}, {4, 8, 0}, {5, 5}, {6, 9}, {7, 1}};
  EXPECT_EQ(mixed.Serialize(), WithBatch(Regression(), rows).Serialize());
}

}  // namespace
}  // namespace tallymark::test
