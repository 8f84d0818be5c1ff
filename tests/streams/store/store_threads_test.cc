#include <thread>

#include "stores.h"
#include "tallymark/store.h"

namespace tallymark::test {
namespace {

class StoreThreads : public StoreTest {};

TEST_F(StoreThreads, AddFlushAndReadAtOnce) {
  const auto rows = Rows(Binary(), 900, 20);
  Monitor monitor =
      Open(Binary(), {.by = {"region"}, .wait = absl::Hours(2), .alerts = {"rows>0"}});
  std::vector<std::jthread> threads;
  threads.reserve(3);
  for (size_t first = 0; first < 3; ++first) {
    threads.emplace_back([&, first] {
      for (size_t i = first; i < rows.size(); i += 3) {
        const StreamRow& row = rows[i];
        if (first == 0) Add(monitor, row);
        if (first > 0) {
          monitor.AddPrediction(std::to_string(i), row.prediction, {row.key, row.time}, row.weight);
          monitor.AddLabel(std::to_string(i), row.truth);
        }
        if (i % 100 == 0) {
          EXPECT_TRUE(Succeeds(monitor.Flush()));
        }
        if (i % 100 == 50) {
          EXPECT_TRUE(Succeeds(monitor.Look()));
        }
      }
    });
  }
  threads.clear();
  EXPECT_TRUE(SameBytes(monitor.Total(), OnePass(Binary(), rows)));
}

TEST_F(StoreThreads, RowsArriveWithoutAFlush) {
  Monitor writer = Open(Regression());
  const Monitor reader = Reader();
  writer.Add({1, 0});
  for (int tries = 0; tries < 6000 && reader.Total().rows() == 0; ++tries)
    absl::SleepFor(absl::Milliseconds(10));
  EXPECT_EQ(reader.Total().rows(), 1);
}

}  // namespace
}  // namespace tallymark::test
