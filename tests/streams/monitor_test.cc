#include "tallymark/monitor.h"

#include <stdexcept>
#include <string>
#include <vector>

#include "support/matchers.h"
#include "support/scratch.h"
#include "tallymark/binary.h"
#include "tallymark/metric_set.h"
#include "tallymark/multiclass.h"
#include "tallymark/prometheus.h"
#include "tallymark/regression.h"
#include "tallymark/state_file.h"

namespace tallymark::test {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;

class Monitors : public ScratchTest {
 protected:
  static absl::Time Second(int64_t second) { return absl::FromUnixSeconds(1'700'000'000 + second); }
  static double Mae(const Tally& tally) { return tally.Total().Compute().Get("mae").value(); }

  absl::StatusOr<Monitor> Make(MonitorOptions options, const AnyAccumulator& like = Regression()) {
    if (!options.last) options.window = absl::Seconds(10);
    return Monitor::Create(
        like, options,
        {.on_alert = [this](const Alert& alert) { alerts_.push_back(alert); },
         .on_window =
             [this](const WindowReport& closed) {
               maes_.push_back(closed.window.reports.total.Get("mae").value_or(-1));
               if (closed.window.labels) labels_.push_back(*closed.window.labels);
             },
         .on_warning = [this](const std::string& warning) { warnings_.push_back(warning); },
         .clock = [this] { return now_; }});
  }

  absl::Time now_ = Second(0);
  std::vector<Alert> alerts_;
  std::vector<double> maes_;
  std::vector<LabelCoverage> labels_;
  std::vector<std::string> warnings_;
};

TEST_F(Monitors, CloseWindowsByTheClockAndAlertBySlice) {
  Monitor monitor = *Make({.by = {"region"}, .alerts = {"mae>3"}});
  EXPECT_TRUE(monitor.Add({1, 0}, {"eu"}));
  EXPECT_TRUE(monitor.Add({4, 0}, {"us"}));
  EXPECT_EQ(Mae(monitor.Current()), 2.5);
  EXPECT_THAT(maes_, ElementsAre());

  now_ = Second(25);
  monitor.Advance();
  EXPECT_THAT(maes_, ElementsAre(2.5));
  ASSERT_EQ(alerts_.size(), 1);
  EXPECT_EQ(alerts_[0].value, 4);
  EXPECT_THAT(alerts_[0].key.values(), ElementsAre("us"));
  EXPECT_EQ(alerts_[0].period->end, Second(10));
  EXPECT_EQ(monitor.Current().rows(), 0);
  EXPECT_EQ(monitor.Total().rows(), 2);
}

TEST_F(Monitors, SayWhyARowWasLeftOut) {
  now_ = Second(100);
  Monitor monitor = *Make({.by = {"region"}});
  EXPECT_TRUE(monitor.Add({1, 0}, {"eu", Second(50)}));
  const AddResult ahead = monitor.Add({1, 0}, {"eu", now_ + absl::Minutes(11)});
  EXPECT_EQ(ahead.rejection, Rejection::kFuture);
  EXPECT_THAT(ahead.Why(), HasSubstr("`max_ahead`"));
  EXPECT_EQ(monitor.watermark(), Second(50));
  EXPECT_EQ(monitor.Add({1, 0}, {"eu", Second(5)}).rejection, Rejection::kLate);
  EXPECT_EQ(monitor.Add({NAN, 0}, {"eu", Second(50)}).rejection, Rejection::kMissing);
  EXPECT_EQ(monitor.Add({1, 0}).rejection, Rejection::kMalformed);
  EXPECT_EQ(monitor.AddLabel("no join", 1).rejection, Rejection::kMalformed);
  EXPECT_EQ(monitor.Total().rejected().total(), 5);
}

TEST_F(Monitors, LetNoGarbledRowCloseAWindow) {
  now_ = Second(1000);
  Monitor monitor = *Make({.wait = absl::Seconds(1)}, Binary());
  EXPECT_TRUE(monitor.Add({1, 0.2}, {.time = Second(0)}));
  EXPECT_EQ(monitor.Add({7, 0.2}, {.time = Second(900)}).rejection, Rejection::kUnknownLabel);
  EXPECT_FALSE(monitor.AddPrediction("a", 7, {.time = Second(900)}));
  EXPECT_FALSE(monitor.AddLabel("a", 7, Second(900)));
  const std::vector<double> labels = {1, 7, 1};
  const std::vector<double> scores = {0.2, 0.2, 0.2};
  std::vector<int64_t> times(3, absl::ToUnixMicros(Second(1)));
  times[1] = absl::ToUnixMicros(Second(900));
  EXPECT_EQ(*monitor.AddBatch({.columns = {labels, scores}, .times = times}), 2);
  EXPECT_EQ(monitor.watermark(), Second(1));
  EXPECT_EQ(monitor.Total().rejected().total(), 4);
}

TEST_F(Monitors, ReportAFinishedWindowAgainOnlyIfItGrows) {
  Monitor monitor = *Make({});
  monitor.Add({1, 0});
  monitor.Finish();
  monitor.Finish();
  monitor.Add({3, 0});
  monitor.Finish();
  monitor.AdvanceTo(Second(100));
  EXPECT_THAT(maes_, ElementsAre(1, 2));
}

TEST_F(Monitors, TakeNoRowAsLateWhenTheSystemClockIsSetBack) {
  Monitor monitor = *Make({});
  now_ = Second(100);
  monitor.Add({1, 0});
  now_ = Second(0);
  EXPECT_TRUE(monitor.Add({3, 0}));
  EXPECT_EQ(Mae(monitor.Current()), 2);
}

TEST_F(Monitors, JoinLabelsInEitherOrderAndDefaultTheRest) {
  Monitor monitor = *Make({.by = {"model"}, .wait = absl::Seconds(5), .default_label = 0});
  monitor.AddPrediction("a", 1, {"v1"});
  monitor.AddLabel("b", 10);
  monitor.AddPrediction("unlabelled", 5, {"v2"});
  now_ = Second(3);
  monitor.AddLabel("a", 3);
  monitor.AddPrediction("b", 2, {"v1"});
  EXPECT_EQ(Mae(monitor.Current()), 5);
  EXPECT_EQ(monitor.AddPrediction("c", HUGE_VAL, {"v1"}).rejection, Rejection::kInfinite);
  monitor.Finish();
  EXPECT_THAT(maes_, ElementsAre(5));
  EXPECT_EQ(monitor.Total().rows(), 3);
  EXPECT_EQ(monitor.join_counts()->predictions.expired, 1);
}

TEST_F(Monitors, ReportTheLastRowsEverySoMany) {
  Monitor monitor = *Make({.last = 2, .every = 3});
  for (const int truth : {1, 2, 3, 4}) monitor.Add({truth, 0});
  monitor.Finish();
  EXPECT_THAT(maes_, ElementsAre(2.5, 3.5));
  EXPECT_EQ(monitor.Total().rows(), 4);
}

TEST_F(Monitors, ResumeFromACheckpointWithWhatWaits) {
  const MonitorOptions options = {.wait = absl::Seconds(5), .checkpoint = folder() / "state"};
  {
    Monitor first = *Make(options);
    first.Add({1, 0});
    first.AddPrediction("a", 1);
    ASSERT_TRUE(Succeeds(first.StartCheckpoint({.offset = 42, .other = "partition 7"})));
  }
  EXPECT_EQ(Tally::Load(*options.checkpoint)->rows(), 1);
  Monitor second = *Make(options);
  EXPECT_EQ(second.bookmark().offset, 42);
  EXPECT_EQ(second.bookmark().other, "partition 7");
  second.AddLabel("a", 6);
  EXPECT_EQ(Mae(second.Current()), 3);
  EXPECT_TRUE(
      FailsWith(Make(options, Binary()), StatusCode::kFailedPrecondition, "differ in task"));
  EXPECT_TRUE(FailsWith(Make({.checkpoint = options.checkpoint}), StatusCode::kFailedPrecondition,
                        "label join"));
}

TEST_F(Monitors, ReportACheckpointThatFailedInTheBackground) {
  create_directory(folder() / "gone");
  Monitor monitor = *Make({.checkpoint = folder() / "gone/state"});
  remove_all(folder() / "gone");
  EXPECT_TRUE(Succeeds(monitor.StartCheckpoint()));
  EXPECT_TRUE(FailsWith(monitor.StartCheckpoint(), StatusCode::kNotFound, "cannot write"));
  EXPECT_TRUE(FailsWith(Make({})->SaveCheckpoint(), StatusCode::kFailedPrecondition,
                        "without `checkpoint`"));
}

struct Overshoot : MeanLoss<Overshoot> {
  static constexpr MetricInfo kInfo = {"overshoot"};
  static double Loss(double truth, double prediction) { return prediction > truth ? 1 : 0; }
};

TEST_F(Monitors, TakeMetricsOfYourOwnButNotInACheckpoint) {
  Monitor monitor = *Make({.alerts = {"overshoot>0.5"}}, MetricSet<Overshoot>());
  monitor.Add({1, 2});
  monitor.Finish();
  EXPECT_EQ(alerts_.size(), 1);
  EXPECT_TRUE(FailsWith(Make({.checkpoint = folder() / "state"}, MetricSet<Overshoot>()),
                        StatusCode::kInvalidArgument, "own metrics"));
}

TEST_F(Monitors, RefuseOptionsThatDoNotGoTogether) {
  for (const auto& [options, cause] : std::vector<std::pair<MonitorOptions, std::string>>{
           {{.every = 2}, "`every` needs `last`"},
           {{.last = 2, .wait = absl::Seconds(1)}, "does not go with `last`"},
           {{.default_label = 0}, "needs `wait`"},
           {{.alerts = {"auc<1"}}, "no metric"},
           {{.lateness = absl::Hours(24 * 365)}, "limit of 1000000 panes"}}) {
    EXPECT_TRUE(FailsWith(Make(options), StatusCode::kInvalidArgument, cause));
  }
  EXPECT_TRUE(FailsWith(Make({.wait = absl::Seconds(1)}, Multiclass()),
                        StatusCode::kInvalidArgument, "multiclass"));
}

TEST_F(Monitors, ComeFromAConfig) {
  const Monitor monitor = *Monitor::Create({{"task", "binary"},
                                            {"threshold", "0.25"},
                                            {"window", "1h"},
                                            {"by", "a, b"},
                                            {"alerts", "f1<0.5,rows>9; recall<0.5"}});
  EXPECT_EQ(monitor.like().settings().threshold, 0.25);
  EXPECT_THAT(monitor.options().by, ElementsAre("a", "b"));
  EXPECT_THAT(monitor.options().alerts, ElementsAre("f1<0.5,rows>9", "recall<0.5"));
}

TEST_F(Monitors, LetAHookUseTheMonitorOrThrow) {
  std::optional<Monitor> monitor;
  std::vector<uint64_t> totals;
  const auto on_window = [&](const WindowReport& /*window*/) {
    totals.push_back(monitor->Total().rows());
    if (totals.size() == 1) throw std::runtime_error("the pager is down");
  };
  monitor = *Monitor::Create(Regression(), {.last = 1}, {.on_window = on_window});
  EXPECT_THROW(monitor->Add({1, 0}), std::runtime_error);
  monitor->Add({1, 0});
  EXPECT_THAT(totals, ElementsAre(1, 2));
}

TEST_F(Monitors, CloseWindowsOnAScrape) {
  Monitor monitor = *Make({});
  const auto collector = *PrometheusCollector::Create(monitor, {.clock = [this] { return now_; }});
  monitor.Add({3, 0});
  now_ = Second(11);
  const std::string page = PrometheusText(collector->Collect());
  EXPECT_THAT(maes_, ElementsAre(3));
  EXPECT_THAT(page, HasSubstr("tallymark_mae{scope=\"total\",window=\"10s_closed\"} 3"));
  EXPECT_THAT(page, HasSubstr("tallymark_window_rows{scope=\"total\",window=\"10s\"} 0"));
  EXPECT_TRUE(FailsWith(PrometheusCollector::Create(monitor, {.spans = {absl::Seconds(3)}}),
                        StatusCode::kInvalidArgument, "span"));
}

TEST_F(Monitors, ShowEachWindowsOwnLabelCoverageThroughARestart) {
  const MonitorOptions options = {
      .wait = absl::Seconds(20), .default_label = 0, .checkpoint = folder() / "state"};
  {
    Monitor first = *Make(options);
    first.AddLabel("a", 1);
    for (const char* id : {"a", "a", "b", "c", "d"}) first.AddPrediction(id, 1);
    const LabelCoverage young = *first.CurrentWindow()->labels;
    EXPECT_EQ(young.share(), 0.25);
    EXPECT_TRUE(young.provisional);
    ASSERT_TRUE(Succeeds(first.SaveCheckpoint()));
  }
  Monitor second = *Make(options);
  EXPECT_EQ(second.Look()->newest_row, Second(0));
  now_ = Second(15);
  second.AddLabel("b", 1);
  second.AddPrediction("e", 1);
  EXPECT_EQ(second.Look()->labels.at("10s").share(), 0);
  second.AdvanceTo(Second(30));
  ASSERT_EQ(labels_.size(), 1);
  for (const LabelCoverage& closed : {labels_[0], second.Look()->labels.at("10s_closed")}) {
    EXPECT_EQ(closed.predictions, 4);
    EXPECT_EQ(closed.labeled, 2);
    EXPECT_FALSE(closed.provisional);
  }
  EXPECT_EQ(second.Look()->newest_row, Second(15));
}

TEST_F(Monitors, ShowNoCoverageForTheWindowsOfACheckpointThatHasNone) {
  const MonitorOptions options = {.wait = absl::Seconds(5), .checkpoint = folder() / "state"};
  {
    Monitor first = *Make(options);
    first.AddPrediction("a", 1);
    ASSERT_TRUE(Succeeds(first.SaveCheckpoint()));
  }
  const std::string whole = *ReadStateFile(*options.checkpoint);
  Decoder in(Unseal(whole)->body);
  Encoder out;
  for (int part = 0; part < 2; ++part) out.Bytes(in.Bytes());
  for (int field_of_bookmark = 0; field_of_bookmark < 7; ++field_of_bookmark) out.Unsigned(0);
  ASSERT_TRUE(
      Succeeds(WriteStateFile(*options.checkpoint, Seal({"checkpoint", std::move(out).Finish()}))));

  Monitor second = *Make(options);
  second.AddLabel("a", 3);
  EXPECT_EQ(Mae(second.Current()), 2);
  EXPECT_FALSE(second.CurrentWindow()->labels);
  now_ = Second(10);
  second.AddPrediction("b", 1);
  EXPECT_EQ(second.CurrentWindow()->labels->predictions, 1);
}

TEST_F(Monitors, KnowTheirNewestRowThatWasTaken) {
  Monitor monitor = *Make({});
  EXPECT_EQ(monitor.Look()->newest_row, std::nullopt);
  const std::vector<double> truths = {1, 1, NAN};
  const std::vector<int64_t> times = {absl::ToUnixMicros(Second(2)), absl::ToUnixMicros(Second(1)),
                                      absl::ToUnixMicros(Second(3))};
  EXPECT_EQ(*monitor.AddBatch({.columns = {truths, truths}, .times = times}), 2);
  monitor.AdvanceTo(Second(60));
  EXPECT_EQ(monitor.Look()->newest_row, Second(2));
  const auto collector =
      *PrometheusCollector::Create(monitor, {.clock = [] { return Second(62); }});
  EXPECT_THAT(PrometheusText(collector->Collect()),
              HasSubstr("tallymark_newest_row_age_seconds 60\n"));
}

TEST_F(Monitors, WarnOfManyLateRowsOnceEvidentAndAtTheEnd) {
  now_ = Second(10'000);
  for (const bool in_a_batch : {false, true}) {
    warnings_.clear();
    Monitor monitor = *Make({});
    monitor.Add({1, 0}, {.time = Second(3590)});
    const std::vector<double> truths(250, 1);
    const std::vector<int64_t> times(250, absl::ToUnixMicros(Second(0)));
    if (in_a_batch) monitor.AddBatch({.columns = {truths, truths}, .times = times}).value();
    for (int row = 0; row < 250 && !in_a_batch; ++row) monitor.Add({1, 0}, {.time = Second(0)});
    EXPECT_THAT(warnings_, ElementsAre(HasSubstr("100 rows")));
    monitor.Finish();
    monitor.Finish();
    ASSERT_EQ(warnings_.size(), 2);
    for (const char* part : {"250 rows", "1h behind", "clock may be ahead", "`lateness` of 1h"})
      EXPECT_THAT(warnings_[1], HasSubstr(part));
  }
  warnings_.clear();
  Monitor monitor = *Make({});
  for (const int second : {100, 0, 100}) monitor.Add({1, 0}, {.time = Second(second)});
  monitor.Finish();
  EXPECT_THAT(warnings_, ElementsAre());
}

TEST_F(Monitors, SayThatALabelNeedsAStore) {
  Monitor monitor = *Make({.wait = absl::Seconds(5)});
  EXPECT_EQ(monitor.AddLabel("a", 1, {}, LabelMode::kReplace).rejection, Rejection::kMalformed);
  EXPECT_EQ(monitor.AddLabel("a", "cat").rejection, Rejection::kMalformed);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("needs a `store`")));
}

TEST_F(Monitors, HaveTheHistoryOfTheirOpenWindowsOnly) {
  Monitor monitor = *Make({.lateness = absl::Seconds(30)});
  for (const int second : {0, 10, 20}) monitor.Add({1, 0}, {.time = Second(second)});
  EXPECT_EQ(monitor.ReadHistory({.window = "20s"})->windows->size(), 2);
  monitor.AdvanceTo(Second(100));
  EXPECT_EQ(monitor.ReadHistory()->total.rows(), 3);
  EXPECT_THAT(monitor.ReadHistory({.window = "20s"}).status().ToString(), HasSubstr("`store`"));
  EXPECT_THAT(monitor.ReadHistory({.by = {{"no key"}}}).status().ToString(),
              testing::Not(HasSubstr("`store`")));
}

}  // namespace
}  // namespace tallymark::test
