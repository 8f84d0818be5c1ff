// What a store costs. The argument is the URL of an empty one; stores.py supplies each kind.

#include <algorithm>
#include <cstdio>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "bulk_insert.h"
#include "rows.h"
#include "tallymark/binary.h"
#include "tallymark/prometheus.h"
#include "tallymark/regression.h"
#include "tallymark/store.h"

namespace tallymark::bench {
namespace {

const absl::Time kNewYear = absl::FromUnixSeconds(1'672'531'200);  // 2023

void Require(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}
void Require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

double Seconds(const std::function<void()>& work) {
  const absl::Time start = absl::Now();
  work();
  return absl::ToDoubleSeconds(absl::Now() - start);
}

// The median of the seconds that each side reports, over interleaved rounds.
std::vector<double> Race(size_t rounds, const std::vector<std::function<double()>>& sides) {
  std::vector<std::vector<double>> times(sides.size());
  for (size_t turn = 0; turn < rounds * sides.size(); ++turn)
    times[turn % sides.size()].push_back(sides[turn % sides.size()]());
  std::vector<double> medians;
  for (std::vector<double>& each : times) {
    std::ranges::sort(each);
    medians.push_back(each[rounds / 2]);
  }
  return medians;
}

void PrintRatio(const char* work, double ours, const char* peer, double theirs, const char* unit) {
  std::printf("| %s | %.3g %s | %s | %.3g %s | %.2f |\n", work, ours, unit, peer, theirs, unit,
              theirs / ours);
}

// Batches of new rows, whose keys take turns.
class Traffic {
 public:
  Traffic(int32_t slices, size_t batch) : times_(batch) {
    for (size_t row = 0; row < batch; ++row) keys_.Append(std::to_string(row % slices));
  }

  Events At(absl::Time time) {
    std::ranges::fill(times_, absl::ToUnixMicros(time));
    const size_t size = times_.size();
    row_ = (row_ + size) % (kRows - size);
    return {.columns = {std::span(&BinaryRows().truths[row_], size),
                        std::span(&BinaryRows().predictions[row_], size)},
            .keys = {keys_.column()},
            .times = times_};
  }

 private:
  TextDictionary keys_;
  std::vector<int64_t> times_;
  size_t row_ = 0;
};

class StoreBench {
 public:
  explicit StoreBench(std::string url) : url_(std::move(url)) {}

  // Ids like UUIDs. All predictions are in the store before the first label comes.
  void Join() {
    constexpr size_t kPairs = 200'000;
    std::mt19937_64 random(1);
    std::vector<JoinEvent> events(2 * kPairs);
    const int64_t now = absl::ToUnixMicros(absl::Now());
    for (size_t i = 0; i < kPairs; ++i) {
      const std::string id = absl::StrFormat("%016x%016x", random(), random());
      events[i] = {id, false, now, BinaryRows().predictions[i]};
      events[kPairs + i] = {id, true, now, BinaryRows().truths[i]};
    }
    const auto join = [&] {
      Monitor monitor = Open(Binary(), {.window = absl::Hours(1), .wait = absl::Hours(48)});
      const double seconds = Seconds([&] {
        for (const JoinEvent& event : events) {
          const absl::Time time = absl::FromUnixMicros(event.time);
          if (event.is_label) monitor.AddLabel(event.id, event.value, time);
          if (!event.is_label) monitor.AddPrediction(event.id, event.value, {.time = time});
        }
        Require(monitor.Flush());
      });
      Require(monitor.Total().rows() == kPairs, "some events were not joined");
      return seconds;
    };
    const auto times = Race(5, {join, [&] { return BulkInsert(url_, events, true); },
                                [&] { return BulkInsert(url_, events, false); }});
    const double each = 1e6 / (2 * kPairs);
    PrintRatio("A joined event", times[0] * each, "Bulk insert, by id", times[1] * each, "µs");
    PrintRatio("", times[0] * each, "Bulk insert, no index", times[2] * each, "µs");
  }

  void Batches() {
    constexpr size_t kBatch = 1024, kBatches = 65'536;
    const auto feed = [](Monitor monitor) {
      Traffic traffic(10, kBatch);
      const double seconds = Seconds([&] {
        for (size_t i = 0; i < kBatches; ++i)
          Require(monitor.AddBatch(traffic.At(kNewYear)).status());
        Require(monitor.Flush());
      });
      Require(monitor.Total().rows() == kBatch * kBatches, "some rows were lost");
      return seconds * 1e9 / (kBatch * kBatches);
    };
    const auto times = Race(5, {[&] { return feed(Open(Binary(), Hour())); },
                                [&] { return feed(Monitor::Create(Binary(), Hour()).value()); }});
    PrintRatio("A labeled row, in batches", times[0], "No store", times[1], "ns");
  }

  // A reader of its own scrapes four times a minute, and each slice gets 1,000 rows a minute.
  void Scrape() {
    Monitor writer = Open(Binary(), Hour()), in_memory = Monitor::Create(Binary(), Hour()).value();
    Monitor reader = ReadMonitor(url_, name_).value();
    Traffic traffic(100, 25'000);
    absl::Time now = kNewYear;
    const auto step = [&] {
      const Events events = traffic.At(now += absl::Seconds(15));
      Require(writer.AddBatch(events).status());
      Require(in_memory.AddBatch(events).status());
    };
    for (int i = 0; i < 4 * 61; ++i) step();
    const auto stored = PrometheusCollector::Create(reader, {.clock = nullptr}).value();
    const auto local = PrometheusCollector::Create(in_memory, {.clock = nullptr}).value();
    const auto times =
        Race(21, {[&] {
                    step();
                    Require(writer.Flush());
                    return Seconds([&] { PrometheusText(stored->Collect()); });
                  },
                  [&] { return Seconds([&] { PrometheusText(local->Collect()); }); }});
    Require(reader.Current().Serialize() == in_memory.Current().Serialize(), "the sides differ");
    PrintRatio("A scrape of 100 slices", times[0] * 1e3, "No store", times[1] * 1e3, "ms");
  }

  // A delta of 100 rows, into a pane that a whole fleet has filled.
  double DeltaSeconds(const AnyAccumulator& like) {
    Monitor monitor = Open(like, Hour());
    Require(monitor.AddBatch(Traffic(10, 3'000'000).At(kNewYear)).status());
    Traffic traffic(10, 100);
    return Race(101, {[&] {
                  Require(monitor.AddBatch(traffic.At(kNewYear)).status());
                  return Seconds([&] { Require(monitor.Flush()); });
                }})[0];
  }

  // The history of 100 rows a minute in 10 slices.
  void Year(const char* task, const AnyAccumulator& like) {
    const auto day_of = [&](int day, int minutes) {
      Tally rows = Tally::Create(like, {.by = {"key"}, .window = absl::Minutes(minutes)}).value();
      Traffic traffic(10, size_t{100} * minutes);
      for (int minute = 0; minute < 1440; minute += minutes)
        Require(rows.AddBatch(traffic.At(kNewYear + absl::Minutes(1440 * day + minute))).status());
      return rows;
    };
    const auto kilobytes = [](const Tally& rows) {
      size_t bytes = 0;
      rows.ForEachPane([&](Period, const Tally& pane) { bytes += pane.Serialize().size(); });
      return static_cast<double>(bytes) / 1e3;
    };
    const StoreOptions store = Next();
    for (int day = 0; day < 365; ++day) Require(AddToStore(day_of(day, 60), store));
    const double read = Race(
        3, {[&] {
          return Seconds([&] {
            const auto year = ReadMonitor(url_, store.name).value().ReadHistory({.window = "1d"});
            Require(year.value().Compute().windows->size() == 365, "a day is missing");
          });
        }})[0];
    std::printf("| %s | %.0f | %.0f | %.2f | %.2f |\n", task, kilobytes(day_of(0, 1)),
                kilobytes(day_of(0, 60)), read, DeltaSeconds(like) * 1e3);
  }

 private:
  static MonitorOptions Hour() {
    return {.window = absl::Hours(1), .step = absl::Minutes(1), .by = {"key"}};
  }
  StoreOptions Next() { return {url_, name_ = std::to_string(++monitors_)}; }
  Monitor Open(const AnyAccumulator& like, const MonitorOptions& options) {
    return OpenMonitor(like, options, Next()).value();
  }

  const std::string url_;
  std::string name_;  // of the latest monitor
  int monitors_ = 0;
};

}  // namespace
}  // namespace tallymark::bench

int main(int argc, char** argv) {
  if (argc != 2) return std::fputs("Usage: store_bench URL\n", stderr), 2;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  tallymark::bench::StoreBench bench(argv[1]);
  std::puts("| Work | Time | Against | Time | Speed ratio |\n|---|---|---|---|---|");
  bench.Join();
  bench.Batches();
  bench.Scrape();
  std::puts(
      "\n| Task | A day in minutes, KB | A day in hours, KB | A year by day, s | A delta, ms |\n"
      "|---|---|---|---|---|");
  bench.Year("Regression", tallymark::Regression());
  bench.Year("Binary", tallymark::Binary());
}
