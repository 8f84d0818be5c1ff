#include "tallymark/prometheus.h"

#include "support/matchers.h"
#include "tallymark/binary.h"
#include "tallymark/regression.h"
#include "tallymark/sliced.h"

namespace tallymark::test {
namespace {

using absl::FromUnixSeconds;
using testing::HasSubstr;
using testing::Not;

TEST(Prometheus, ShowsSpansThatExpireAndCountersThatStay) {
  Recorder recorder(*Windowed<Regression>::Create({absl::Hours(1), absl::Minutes(1)}));
  absl::Time now = FromUnixSeconds(600);
  const auto collector = *PrometheusCollector::Create(
      recorder, {.spans = {absl::Minutes(5), absl::Hours(1)}, .clock = [&] { return now; }});
  recorder.Add(FromUnixSeconds(0), 3, 0);
  recorder.Add(now, -2, -1);
  recorder.Add(now, NAN, 0);

  const std::string page = PrometheusText(collector->Collect());
  EXPECT_THAT(page, HasSubstr("tallymark_mae{scope=\"total\",window=\"5m\"} 1\n"));
  EXPECT_THAT(page, HasSubstr("tallymark_mae{scope=\"total\",window=\"1h\"} 2\n"));
  EXPECT_THAT(page, Not(HasSubstr("tallymark_r2{scope=\"total\",window=\"5m\"}")));

  now += absl::Hours(2);
  const std::string later = PrometheusText(collector->Collect());
  EXPECT_THAT(later, HasSubstr("tallymark_window_rows{scope=\"total\",window=\"1h\"} 0\n"));
  EXPECT_THAT(later, Not(HasSubstr("tallymark_mae")));
  for (const char* counter : {"tallymark_rows_total{scope=\"total\"} 2\n",
                              "tallymark_squared_error_total{scope=\"total\"} 10\n",
                              "tallymark_truth_positive_total{scope=\"total\"} 3\n",
                              "tallymark_truth_negative_total{scope=\"total\"} 2\n",
                              "tallymark_rejected_rows_total{reason=\"missing\"} 1\n"}) {
    EXPECT_THAT(page, HasSubstr(counter));
    EXPECT_THAT(later, HasSubstr(counter));
  }
}

TEST(Prometheus, ShowsBoundsOnlyWhileTheyAreWide) {
  const auto page = [](uint32_t bins) {
    Binary binary = *Binary::Create({.metrics = {"roc_auc"}, .bins = bins});
    binary.AddBatch(std::vector{0, 1, 0, 1}, std::vector{0.1, 0.1001, 0.9, 0.9001});
    Exposition exposition;
    exposition.AddWindow("now", binary);
    return PrometheusText(exposition.Families("model"));
  };
  EXPECT_THAT(page(2), HasSubstr("model_roc_auc_wide_bounds{scope=\"total\",window=\"now\"} 0.5"));
  EXPECT_THAT(page(kExactBins), Not(HasSubstr("wide_bounds")));
}

TEST(Prometheus, CountsEachRowOnceAcrossSlices) {
  auto slices = *Sliced<Binary>::Create({{"model version", "window"}, 1});
  slices.Add(SliceView{"a\"b\n", "\xff"}, 1, 0.9);
  slices.Add(SliceView{"c", "d"}, 1, 0.9);
  Exposition exposition;
  exposition.AddWindow("now", slices);
  exposition.AddWindow("empty", slices.Empty());
  exposition.SetTotal(slices);
  const std::string page = PrometheusText(exposition.Families("clicks"));
  EXPECT_THAT(page, HasSubstr("clicks_confusion_tp_total{scope=\"slice\",model_version="
                              "\"a\\\"b\\n\",key_window=\"\xef\xbf\xbd"
                              "ff\"} 1\n"));
  EXPECT_THAT(page, HasSubstr("clicks_confusion_tp_total{scope=\"overflow\"} 1\n"));
  EXPECT_THAT(page, Not(HasSubstr("clicks_confusion_tp_total{scope=\"total\"}")));
  EXPECT_THAT(page, HasSubstr("clicks_tp{scope=\"total\",window=\"now\"} 2\n"));
  EXPECT_THAT(page, Not(HasSubstr("clicks_tp{scope=\"total\",window=\"empty\"}")));
}

TEST(Prometheus, RefusesASpanThatThePanesCannotGive) {
  Recorder recorder(*Windowed<Regression>::Create({absl::Hours(1)}));
  EXPECT_TRUE(FailsWith(PrometheusCollector::Create(recorder, {.spans = {absl::Minutes(5)}}),
                        absl::StatusCode::kInvalidArgument, "span 5m"));
}

TEST(Prometheus, StartsTheCountersOfANewSliceAtZero) {
  Monitor monitor = *Monitor::Create(Regression(), {.last = 10, .by = {"k"}, .max_slices = 2});
  const auto collector = *PrometheusCollector::Create(monitor);
  const auto scrape = [&] { return PrometheusText(collector->Collect()); };
  monitor.Add({1, 0}, {"old"});
  EXPECT_THAT(scrape(), HasSubstr("_rows_total{scope=\"slice\",k=\"old\"} 1\n"));
  for (const char* key : {"new", "past the cap"}) monitor.Add({3, 0}, {key});
  for (const std::string total : {"0\n", "9\n"}) {
    const std::string page = scrape();
    EXPECT_THAT(page, HasSubstr("_squared_error_total{scope=\"slice\",k=\"new\"} " + total));
    EXPECT_THAT(page, HasSubstr("_squared_error_total{scope=\"overflow\"} " + total));
    EXPECT_THAT(page, HasSubstr("_squared_error_total{scope=\"slice\",k=\"old\"} 1\n"));
  }
}

TEST(Prometheus, ShowsSeveralMonitorsOnOnePage) {
  std::vector<prometheus::MetricFamily> families;
  for (const char* name : {"ctr", "e\"ta"}) {
    Monitor monitor = *Monitor::Create(Regression(), {.last = 10, .by = {"monitor"}});
    monitor.Add({1, 0}, {"a"});
    const auto own =
        (*PrometheusCollector::Create(monitor, {.labels = {{"monitor", name}}}))->Collect();
    families.insert(families.end(), own.begin(), own.end());
  }
  EXPECT_THAT(
      PrometheusText(families),
      HasSubstr("# TYPE tallymark_rows_total counter\n"
                "tallymark_rows_total{monitor=\"ctr\",scope=\"slice\",key_monitor=\"a\"} 1\n"
                "tallymark_rows_total{monitor=\"e\\\"ta\",scope=\"slice\",key_monitor="));
}

TEST(Prometheus, ShowsLabelCoverageRejectedRowsAndTheStore) {
  Regression rows;
  rows.Add(NAN, 0);
  const Monitor::View view = {.windows = {{"1h", ReportBySlice(rows)}},
                              .sums = {},
                              .join = std::nullopt,
                              .labels = {{"1h", {4, 1, true}}},
                              .store = StoreStatus{absl::UnavailableError("down"), 7, 2}};
  const std::string page = PrometheusText(Exposition::Of(view).Families());
  for (const char* line :
       {"_window_label_coverage{window=\"1h\"} 0.25\n", "_window_provisional{window=\"1h\"} 1\n",
        "_window_rejected_rows{window=\"1h\"} 1\n", "_store_up 0\n", "_store_held_rows 7\n",
        "_store_dropped_rows_total 2\n"})
    EXPECT_THAT(page, HasSubstr(line));
  EXPECT_THAT(page, Not(HasSubstr("newest_row")));
}

}  // namespace
}  // namespace tallymark::test
