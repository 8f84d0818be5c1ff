#ifndef TALLYMARK_TESTS_STREAMS_STORE_STORES_H_
#define TALLYMARK_TESTS_STREAMS_STORE_STORES_H_

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <string>
#include <vector>

#include "support/matchers.h"
#include "support/scratch.h"
#include "support/stream_rows.h"
#include "tallymark/binary.h"
#include "tallymark/regression.h"
#include "tallymark/store.h"

namespace tallymark::test {

// A test with a monitor's name and a clock of its own. Its store is an SQLite file, unless
// TALLYMARK_TEST_STORE has a URL, as it does when test_store.py runs these against PostgreSQL.
class StoreTest : public ScratchTest {
 protected:
  static constexpr int64_t kMidnight = 1'704'067'200;  // 1 January 2024
  static absl::Time At(absl::Duration since) { return absl::FromUnixSeconds(kMidnight) + since; }
  static absl::Time Minute(int64_t minute) { return At(absl::Minutes(minute)); }

  StoreOptions store() const {
    const char* url = std::getenv("TALLYMARK_TEST_STORE");
    return {url != nullptr ? url : "sqlite:///" + (folder() / "store.db").string(),
            folder().filename()};
  }
  void SetClock(absl::Time now) { now_ = absl::ToUnixMicros(now); }

  MonitorHooks Hooks() {
    return {.on_alert =
                [this](const Alert& alert) {
                  const std::lock_guard lock(mutex_);
                  alerts_.push_back(alert);
                },
            .on_warning =
                [this](const std::string& warning) {
                  const std::lock_guard lock(mutex_);
                  warnings_.push_back(warning);
                },
            .clock = [this] { return absl::FromUnixMicros(now_); }};
  }
  Monitor Open(const AnyAccumulator& like, MonitorOptions options = {}) {
    if (!options.window) options.window = absl::Minutes(1);
    return OpenMonitor(like, options, store(), Hooks()).value();
  }
  Monitor Reader() { return ReadMonitor(store().url, store().name, {}, Hooks()).value(); }

  std::vector<Alert> alerts() {
    const std::lock_guard lock(mutex_);
    return alerts_;
  }
  std::vector<std::string> warnings() {
    const std::lock_guard lock(mutex_);
    return warnings_;
  }

  // Rows of two keys, in any order over the first so many minutes.
  static std::vector<StreamRow> Rows(const AnyAccumulator& like, size_t count, int minutes,
                                     Spread spread = Spread::kWeighted) {
    std::vector<StreamRow> rows = StreamRows(like.settings(), spread, count, /*seed=*/count);
    Random random(count);
    for (StreamRow& row : rows) {
      row.time = At(absl::Seconds(random.Between(0, 60 * minutes - 1)));
      row.key = random.Below(2) == 0 ? "eu" : "us";
    }
    return rows;
  }
  template <class Target>
  static void Add(Target& target, const StreamRow& row) {
    target.Add(AnyRow({row.truth, row.prediction}, row.weight), {row.key, row.time});
  }
  static Tally OnePass(const AnyAccumulator& like, const std::vector<StreamRow>& rows,
                       std::optional<absl::Duration> window = std::nullopt) {
    Tally all = Tally::Create(like, {.by = {"region"}, .window = window}).value();
    for (const StreamRow& row : rows) Add(all, row);
    return all;
  }

 private:
  std::atomic<int64_t> now_ = absl::ToUnixMicros(At(absl::Hours(1)));
  std::mutex mutex_;
  std::vector<Alert> alerts_;
  std::vector<std::string> warnings_;
};

}  // namespace tallymark::test

#endif  // TALLYMARK_TESTS_STREAMS_STORE_STORES_H_
