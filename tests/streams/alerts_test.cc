#include "tallymark/alerts.h"

#include <string>
#include <vector>

#include "support/matchers.h"
#include "support/scratch.h"
#include "tallymark/binary.h"
#include "tallymark/monitor.h"
#include "tallymark/regression.h"

namespace tallymark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The windows are hours, and each alert is noted as the hour in which its window starts, and its
// slice.
class Alerts : public ScratchTest {
 protected:
  static absl::Time Hour(double hour) { return absl::FromUnixSeconds(0) + absl::Hours(hour); }

  absl::StatusOr<Monitor> Make(MonitorOptions options) {
    if (!options.last) options.window = options.window.value_or(absl::Hours(1));
    return Monitor::Create(
        Regression(), options,
        {.on_alert =
             [this](const Alert& alert) {
               fired_.push_back(
                   text::Cat(alert.period ? absl::ToUnixSeconds(alert.period->start) / 3600 : 0,
                             alert.key.values().empty() ? "" : alert.key.values().front()));
               last_ = alert;
             },
         .on_window = [this](const WindowReport& /*window*/) { ++listed_; }});
  }

  // One row an hour, with this error.
  static void Feed(Monitor& monitor, int hour, const std::vector<double>& errors) {
    for (const double error : errors) monitor.Add({error, 0}, {.time = Hour(hour++)});
  }

  std::string Saved(const AnyAccumulator& like, const TallyOptions& options) const {
    Tally tally = *Tally::Create(like, options);
    tally.Add({1, 0}, {"eu", Hour(0)});
    tally.Add({10, 0}, {"us", Hour(5)});
    const std::string path = folder() / "a-b, c (for 1).state";
    EXPECT_TRUE(Succeeds(tally.Save(path)));
    return "saved(" + path + ")";
  }

  std::vector<std::string> fired_;
  Alert last_ = {};
  int listed_ = 0;
};

TEST_F(Alerts, FireOnceOnAGapHoweverLong) {
  Monitor monitor = *Make({.alerts = {"rows<1", "mae>9"}, .min_rows = 100});
  Feed(monitor, 0, {1, 1});
  Feed(monitor, 24 * 365, {1});
  monitor.AdvanceTo(Hour(24 * 366));
  EXPECT_THAT(fired_, ElementsAre("2", "8761"));
  EXPECT_EQ(listed_, 5);
  EXPECT_EQ(last_.message, "rows<1: rows is 0 over 0 rows in the window to 1971-01-01T02:00:00Z");
}

TEST_F(Alerts, WaitOutAShortGap) {
  Monitor monitor = *Make({.alerts = {"rows<1 for 3"}});
  for (const int hour : {0, 3, 20}) Feed(monitor, hour, {1});
  EXPECT_THAT(fired_, ElementsAre("6"));
  EXPECT_EQ(listed_, 3);
}

TEST_F(Alerts, SeeAServiceThatNeverGetsARowButNoGapBeforeItsStart) {
  Monitor monitor = *Make({.lateness = absl::Hours(5), .alerts = {"rows<1"}});
  for (int hour = 10; hour < 30; ++hour) monitor.AdvanceTo(Hour(hour));
  EXPECT_THAT(fired_, ElementsAre("10"));
}

TEST_F(Alerts, SeeTheSameGapsAndStreaksWhetherOrNotTheStreamIsFinishedFirst) {
  Monitor monitor = *Make({.lateness = absl::Hours(50), .alerts = {"rows<1", "mae>3 for 2"}});
  Feed(monitor, 0, {5, 5});
  Feed(monitor, 9, {5});
  monitor.Finish();
  monitor.Finish();
  EXPECT_THAT(fired_, ElementsAre("1", "2"));
  Feed(monitor, 10, {5});
  monitor.AdvanceTo(Hour(100));
  EXPECT_THAT(fired_, ElementsAre("1", "2", "10", "11"));
}

TEST_F(Alerts, FireOnceOnASliceThatGoesSilent) {
  Monitor monitor = *Make({.by = {"region"}, .alerts = {"rows<1 for 2"}});
  for (int hour = 0; hour < 20; ++hour) {
    monitor.Add({1, 0}, {"eu", Hour(hour)});
    if (hour < 3 || hour == 4 || hour == 12) monitor.Add({1, 0}, {"us", Hour(hour)});
  }
  monitor.AdvanceTo(Hour(40));
  EXPECT_THAT(fired_, ElementsAre("6us", "14us", "21"));
}

TEST_F(Alerts, FireOnAnHourOfOnlyNaN) {
  Monitor monitor = *Make({.alerts = {"rejected>0"}});
  Feed(monitor, 0, {1, NAN, 1});
  monitor.Finish();
  EXPECT_THAT(fired_, ElementsAre("1"));
  EXPECT_EQ(listed_, 3);
}

TEST_F(Alerts, WaitForWindowsInARowWhichAGapEnds) {
  Monitor monitor = *Make({.alerts = {"mae > 3 for 3 windows"}});
  Feed(monitor, 0, {5, 5, 1, 5, 5, 5, 5, 1, 5, 5});
  Feed(monitor, 11, {5, 5, 1});
  EXPECT_THAT(fired_, ElementsAre("5", "6"));

  fired_.clear();
  Monitor latest = *Make({.last = 1, .alerts = {"mae>3 for 2"}});
  Feed(latest, 0, {5, 1, 5, 5});
  EXPECT_EQ(fired_.size(), 1);
}

TEST_F(Alerts, CompareWithAnEarlierWindowByRatioOrDifference) {
  for (const char* rule : {"mae>2*ago(2h)", "mae > ago(2h) * 2", "mae>ago(2h)+3",
                           "mae >= 3 * ago( 120m ) - 1, rows > 0"}) {
    fired_.clear();
    Monitor monitor = *Make({.alerts = {rule}});
    Feed(monitor, 0, {2, 50, 6, 52, 7, 1});
    EXPECT_THAT(fired_, ElementsAre("2")) << rule;
    EXPECT_EQ(last_.baseline, 2);
    EXPECT_THAT(last_.message, HasSubstr("mae is 6, against a baseline of 2, over 1 row in"));
  }
}

TEST_F(Alerts, FollowAGapThatBeginsAtAQuietHour) {
  Monitor monitor = *Make({.alerts = {"rows < 0.5 * ago(1d)"}});
  for (const int day : {0, 1}) Feed(monitor, 24 * day + 9, {1, 1, 1});
  monitor.AdvanceTo(Hour(1000));
  EXPECT_THAT(fired_, ElementsAre("57"));
}

TEST_F(Alerts, CompareWithASavedStateSliceBySlice) {
  const std::string saved = Saved(Regression(), {.by = {"region"}, .window = absl::Hours(1)});
  Monitor monitor = *Make({.by = {"region"}, .alerts = {"mae > 2 * " + saved + ", rows>0"}});
  for (const char* region : {"eu", "us", "new"}) monitor.Add({8, 0}, {region, Hour(0)});
  monitor.Finish();
  EXPECT_THAT(fired_, ElementsAre("0eu"));
  EXPECT_EQ(last_.baseline, 1);
}

TEST_F(Alerts, KeepStreaksBaselinesAndGapsThroughRestarts) {
  const MonitorOptions options = {.alerts = {"mae>ago(3h) for 2", "rows<1 for 2"},
                                  .checkpoint = folder() / "state"};
  const std::vector<double> errors = {1, 1, 1, 2, 2, 1};
  for (size_t hour = 0; hour < 15; ++hour) {
    Monitor monitor = *Make(options);
    monitor.AdvanceTo(Hour(static_cast<double>(hour)));
    if (hour < errors.size()) Feed(monitor, static_cast<int>(hour), {errors[hour]});
    ASSERT_TRUE(Succeeds(monitor.SaveCheckpoint()));
  }
  EXPECT_THAT(fired_, ElementsAre("4", "7"));
  EXPECT_TRUE(Succeeds(Make({.alerts = {"rmse>1"}, .checkpoint = options.checkpoint}).status()));
}

TEST_F(Alerts, AskForEarlierWindowsIfTheyCan) {
  const auto window = [](double error, Period period) {
    Regression rows;
    rows.Add(error, 0);
    return Section{{rows.Compute()}, period};
  };
  const AlertRules rules = *AlertRules::Parse({"mae>ago(1w)"}, Regression());
  AlertTracker tracker(rules, [&](Period then) {
    return then.start == Hour(0) ? std::optional(window(1, then)) : std::nullopt;
  });
  EXPECT_EQ(tracker.Check(window(2, {Hour(168), Hour(169)})).size(), 1);
  EXPECT_THAT(tracker.Check(window(2, {Hour(169), Hour(170)})), IsEmpty());
  EXPECT_THAT(rules.Check(window(2, {Hour(168), Hour(169)})), IsEmpty());
  EXPECT_EQ(tracker.EmptyWindowsWanted(), 0);
  EXPECT_FALSE(tracker.Restore(tracker.Serialize().substr(1)).ok());
  EXPECT_THAT(AlertRules().Check(window(2, {})), IsEmpty());
}

TEST_F(Alerts, RefuseARuleThatCouldNeverBeTested) {
  const auto refuses = [&](const std::string& rule, const std::string& cause) {
    return FailsWith(Make({.by = {"region"}, .alerts = {rule}}), absl::StatusCode::kInvalidArgument,
                     cause);
  };
  for (const char* rule : {"", "mae", "mae>", "mae>3,", "mae>last(1d)", "mae>ago(1d",
                           "mae>ago(1d)/2", "mae>x*ago(1d)", "mae>ago(1d)-", "mae>ago(1d)+5%"})
    EXPECT_TRUE(refuses(rule, "is not a comparison")) << rule;
  for (const char* rule : {"mae>3 for 0", "mae>3 for 1.5", "mae>3 for 10m", "mae>3 for 2 hours"})
    EXPECT_TRUE(refuses(rule, "count of windows")) << rule;
  EXPECT_TRUE(refuses("mae>ago(yesterday)", "needs a duration"));
  EXPECT_TRUE(refuses("mae>ago(90m)", "multiple of 1h"));
  EXPECT_TRUE(refuses("mae>" + Saved(Binary(), {}), "task binary"));
  EXPECT_TRUE(refuses("mae>" + Saved(Regression(), {.by = {"model"}}), "sliced by"));
  EXPECT_TRUE(
      refuses("mae>" + Saved(*Regression::Create({.metrics = {"rmse"}}), {}), "no baseline"));
  EXPECT_TRUE(FailsWith(Make({.alerts = {"mae>saved(nowhere.state)"}}), absl::StatusCode::kNotFound,
                        "nowhere.state"));
  EXPECT_TRUE(FailsWith(Make({.last = 5, .alerts = {"mae>ago(1d)"}}),
                        absl::StatusCode::kInvalidArgument, "needs time windows"));
}

}  // namespace
}  // namespace tallymark::test
