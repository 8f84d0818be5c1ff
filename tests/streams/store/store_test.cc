#include "tallymark/store.h"
#include "support/forks.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "stores.h"

namespace tallymark::test {
namespace {

using absl::StatusCode;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class Stores : public StoreTest {};

TEST_F(Stores, HoldTheBytesOfOnePassHoweverTheRowsWereShared) {
  const Binary like = *Binary::Create({.bins = 64});
  const auto rows = Rows(like, 600, 50, Spread::kDirty);
  std::vector<Monitor> writers;
  writers.reserve(3);
  for (int i = 0; i < 3; ++i)
    writers.push_back(
        Open(like, {.window = absl::Minutes(10), .step = absl::Minutes(5), .by = {"region"}}));
  const Monitor reader = Reader();
  Random random(1);
  for (const StreamRow& row : rows) {
    Monitor& writer = writers[random.Below(writers.size())];
    Add(writer, row);
    if (random.Below(40) == 0) {
      EXPECT_TRUE(Succeeds(writer.Flush()));
    }
    if (random.Below(40) == 0) reader.Total();
  }
  for (Monitor& writer : writers) EXPECT_TRUE(Succeeds(writer.Flush()));

  EXPECT_TRUE(SameBytes(reader.Total(), OnePass(like, rows)));
  EXPECT_TRUE(SameBytes(writers[0].Total(), OnePass(like, rows)));
  EXPECT_TRUE(SameBytes(reader.ReadHistory({.window = "15m"})->State(),
                        OnePass(like, rows, absl::Minutes(15))));
}

TEST_F(Stores, KeepAReadersWindowEqualToAFreshRead) {
  const MonitorOptions options = {
      .window = absl::Minutes(5), .step = absl::Minutes(1), .by = {"region"}};
  Monitor writer = Open(Binary(), options);
  const Monitor reader = Reader();
  std::vector<StreamRow> added;
  Random random(2);
  int minute = 60;
  for (StreamRow row : Rows(Binary(), 150, 1)) {
    minute += random.Below(5) == 0 ? 1 : 0;
    SetClock(Minute(minute));
    row.time = Minute(minute - (added.size() % 2 == 0 ? 0 : random.Between(0, 8)));
    Add(writer, added.emplace_back(row));
    if (added.size() % 2 == 0) continue;
    ASSERT_TRUE(Succeeds(writer.Flush()));
    std::vector<StreamRow> recent = added;
    std::erase_if(recent, [&](const StreamRow& each) { return each.time <= Minute(minute - 5); });
    ASSERT_TRUE(SameBytes(reader.Current(), OnePass(Binary(), recent))) << added.size();
    ASSERT_TRUE(SameBytes(reader.Total(), OnePass(Binary(), added))) << added.size();
  }
}

TEST_F(Stores, RefuseOtherOptionsWithTheDifference) {
  const Monitor first = Open(Binary(), {.by = {"region"}, .wait = absl::Hours(48)});
  const auto open = [&](const AnyAccumulator& like, const MonitorOptions& options) {
    return OpenMonitor(like, options, store());
  };
  const MonitorOptions& same = first.options();
  MonitorOptions longer = same, unsliced = same, hasty = same;
  longer.window = longer.step = absl::Hours(1);
  unsliced.by = {"country"};
  hasty.wait = absl::Hours(1);
  const auto kRefused = StatusCode::kFailedPrecondition;
  EXPECT_TRUE(Succeeds(open(Binary(), same)));
  EXPECT_TRUE(FailsWith(open(*Binary::Create({.threshold = 0.25}), same), kRefused, "0.25"));
  EXPECT_TRUE(FailsWith(open(Regression(), same), kRefused, "regression"));
  EXPECT_TRUE(FailsWith(open(Binary(), longer), kRefused, "1h"));
  EXPECT_TRUE(FailsWith(open(Binary(), unsliced), kRefused, "country"));
  EXPECT_TRUE(FailsWith(open(Binary(), hasty), kRefused, "`wait` 2d"));
  EXPECT_TRUE(FailsWith(ReadMonitor(store().url, "nobody's"), StatusCode::kNotFound, "no monitor"));
  EXPECT_TRUE(FailsWith(open(Binary(), {.last = 10}), StatusCode::kInvalidArgument, "`window`"));
}

TEST_F(Stores, TakeAnyTextForAName) {
  StoreOptions options = store();
  options.name += "'); DROP TABLE tallymark_panes; -- \xc3\xa9";
  const Tally rows = OnePass(Binary(), Rows(Binary(), 10, 2), absl::Minutes(1));
  ASSERT_TRUE(Succeeds(AddToStore(rows, options, "it's $1")));
  EXPECT_THAT(*MonitorNames(options.url), Contains(options.name));
  EXPECT_EQ(ReadMonitor(options.url, options.name)->Total().rows(), 10);
}

TEST_F(Stores, LetARerunReplaceItsSource) {
  const auto first = Rows(Binary(), 80, 9), other = Rows(Binary(), 50, 5),
             rerun = Rows(Binary(), 60, 3);
  const auto add = [&](const std::vector<StreamRow>& rows, const std::string& source) {
    ASSERT_TRUE(Succeeds(AddToStore(OnePass(Binary(), rows, absl::Minutes(1)), store(), source)));
  };
  add(first, "monday");
  add(other, "tuesday");
  const Monitor reader = Reader();
  EXPECT_EQ(reader.Total().rows(), 130);
  add(rerun, "monday");
  add(rerun, "monday");

  std::vector<StreamRow> kept = other;
  kept.insert(kept.end(), rerun.begin(), rerun.end());
  EXPECT_TRUE(SameBytes(reader.Total(), OnePass(Binary(), kept)));
  EXPECT_TRUE(SameBytes(reader.ReadHistory({.window = "1m"})->State(),
                        OnePass(Binary(), kept, absl::Minutes(1))));
}

TEST_F(Stores, MergeOldPanesIntoHoursAndDeleteNoneUnlessAsked) {
  std::vector<StreamRow> rows = Rows(Binary(), 300, 3 * 24 * 60);
  const absl::Time now = At(absl::Hours(24 * 30));
  SetClock(now);
  const auto write = [&](const StoreOptions& options, const std::vector<StreamRow>& more) {
    Monitor writer =
        *OpenMonitor(Binary(), {.window = absl::Minutes(1), .by = {"region"}}, options, Hooks());
    for (const StreamRow& row : more) Add(writer, row);
    Add(writer, rows.emplace_back(StreamRow{{1, 0.5}, now, "eu"}));
    ASSERT_TRUE(Succeeds(writer.Flush()));
  };
  const auto read = [&](const std::string& window) {
    return Reader().ReadHistory({.window = window});
  };
  write(store(), {rows.begin(), rows.begin() + 200});
  write(store(), {rows.begin() + 200, rows.begin() + 300});  // into panes that are hours by now
  EXPECT_TRUE(SameBytes(read("1h")->State(), OnePass(Binary(), rows, absl::Hours(1))));
  EXPECT_TRUE(FailsWith(read("1m"), StatusCode::kInvalidArgument, "multiple of 1h"));

  StoreOptions options = store();
  options.daily_after = absl::Hours(24 * 7);
  write(options, {});
  EXPECT_TRUE(SameBytes(read("1d")->State(), OnePass(Binary(), rows, absl::Hours(24))));
  EXPECT_TRUE(FailsWith(read("1h"), StatusCode::kInvalidArgument, "multiple of 1d"));

  options.drop_after = absl::Hours(24 * 7);
  write(options, {});
  EXPECT_EQ(Reader().Total().rows(), 4);
}

TEST_F(Stores, WidenASpanToTheLongestPaneOfAnySource) {
  const auto add = [&](const std::string& source, std::initializer_list<int> minutes) {
    Tally rows = *Tally::Create(Regression(), {.window = absl::Minutes(1)});
    for (const int minute : minutes) rows.Add(AnyRow{1, 0}, {.time = Minute(minute)});
    EXPECT_TRUE(Succeeds(AddToStore(rows, store(), source)));
  };
  add("alone in its hour", {5});
  add("merged into an hour", {20, 40, 30 * 24 * 60});
  const History history =
      *Reader().ReadHistory({.from = "2024-01-01T00:30", .to = "2024-01-01T07:07"});
  EXPECT_EQ(history.span.start, Minute(0));
  EXPECT_EQ(history.span.end, Minute(7 * 60 + 7));
  EXPECT_EQ(history.total.rows(), 3);
}

TEST_F(Stores, GiveEachAlertToOneProcess) {
  const MonitorOptions options = {.alerts = {"mae>3 for 2 windows"}};
  Monitor a = Open(Regression(), options), b = Open(Regression(), options);
  for (int minute = 60; minute < 64; ++minute) {
    SetClock(Minute(minute) + absl::Seconds(10));
    // Neither process would fire on its own rows in every window.
    a.Add({minute % 2 == 0 ? 10 : 0, 0});
    b.Add({minute % 2 == 0 ? 0 : 10, 0});
    for (Monitor* each : {&a, &b}) EXPECT_TRUE(Succeeds(each->Flush()));
  }
  std::vector<absl::Time> ends;
  for (const Alert& alert : alerts()) {
    EXPECT_EQ(alert.value, 5);
    ends.push_back(alert.period->end);
  }
  EXPECT_THAT(ends, ElementsAre(Minute(62), Minute(63)));
}

TEST_F(Stores, StillTestAWindowThatOneProcessFinishedEarly) {
  const MonitorOptions options = {.alerts = {"mae>3"}};
  Monitor leaves = Open(Regression(), options), stays = Open(Regression(), options);
  leaves.Add({4, 0});
  leaves.Finish();
  stays.Add({8, 0});
  ASSERT_TRUE(Succeeds(stays.Flush()));
  SetClock(Minute(62));
  for (Monitor* each : {&leaves, &stays}) ASSERT_TRUE(Succeeds(each->Flush()));
  std::vector<double> values;
  for (const Alert& alert : alerts()) values.push_back(alert.value);
  EXPECT_THAT(values, ElementsAre(4, 6));
}

TEST_F(Stores, AlertOnAGapAndAgainstTheDayBefore) {
  Monitor monitor =
      Open(Regression(), {.window = absl::Hours(1), .alerts = {"rows<1", "mae > 2 * ago(1d)"}});
  for (const auto& [hour, error] : {std::pair(1, 1), {25, 3}, {26, 9}}) {
    SetClock(At(absl::Hours(hour) + absl::Minutes(1)));
    monitor.Add({error, 0});
    EXPECT_TRUE(Succeeds(monitor.Flush()));
  }
  const std::vector<Alert> fired = alerts();
  ASSERT_EQ(fired.size(), 2);
  EXPECT_EQ(fired[0].period->start, At(absl::Hours(2)));
  EXPECT_EQ(fired[0].value, 0);
  EXPECT_EQ(fired[1].period->start, At(absl::Hours(25)));
  EXPECT_EQ(fired[1].value, 3);
}

TEST_F(Stores, SendRowsOnlyWithTheirBookmark) {
  const MonitorOptions options = {.checkpoint = folder() / "checkpoint"};
  {
    Monitor monitor = Open(Regression(), options);
    monitor.Add({1, 0});
    ASSERT_TRUE(Succeeds(monitor.SaveCheckpoint({.offset = 7})));
    monitor.Add({2, 0});
  }
  const Monitor again = Open(Regression(), options);
  EXPECT_EQ(again.bookmark().offset, 7);
  EXPECT_EQ(again.Total().rows(), 1);
}

TEST_F(Stores, CountRowsOnceAcrossAFork) {
  if (!kMallocSurvivesFork) GTEST_SKIP();
  Monitor monitor = Open(Regression());
  monitor.Add({1, 0});
  const pid_t child = fork();
  if (child == 0) {
    monitor.Add({10, 0});
    _exit(monitor.Flush().ok() ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
  monitor.Add({100, 0});
  EXPECT_EQ(monitor.Total().Total().Compute().Get("mae").value(), 37);
}

class FullDisk {
 public:
  FullDisk() {
    getrlimit(RLIMIT_FSIZE, &room_);
    const rlimit none = {0, room_.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &none);
  }
  ~FullDisk() { setrlimit(RLIMIT_FSIZE, &room_); }

 private:
  rlimit room_ = {};
};

TEST_F(Stores, LetEveryWriterCatchUpBeforeAWaitEndsOrARuleIsTested) {
  const auto open = [&] {
    return *OpenMonitor(Regression(),
                        {.window = absl::Minutes(1), .wait = absl::Minutes(2), .alerts = {"mae>3"}},
                        {"sqlite:///" + (folder() / "full.db").string(), "m"}, Hooks());
  };
  Monitor first = open(), second = open();
  for (const char* id : {"early", "held", "never"}) first.AddPrediction(id, 0);
  first.AddLabel("early", 6);
  ASSERT_TRUE(Succeeds(first.Flush()));
  std::optional<FullDisk> full(std::in_place);
  first.AddLabel("stray", 0);
  second.AddLabel("other stray", 0);
  const bool is_down = !first.Flush().ok() && !second.Flush().ok();
  SetClock(Minute(80));
  full.reset();
  ASSERT_TRUE(is_down);
  ASSERT_TRUE(Succeeds(first.Flush()));
  EXPECT_TRUE(alerts().empty());

  // Another writer is slower to send the label that it took in time.
  second.AddLabel("held", 2, Minute(61));
  ASSERT_TRUE(Succeeds(second.Flush()));
  SetClock(Minute(86));
  for (Monitor* each : {&first, &second}) ASSERT_TRUE(Succeeds(each->Flush()));
  EXPECT_EQ(first.join_counts()->predictions.matched, 2);
  EXPECT_EQ(first.join_counts()->predictions.expired, 1);
  ASSERT_EQ(alerts().size(), 1);
  EXPECT_EQ(alerts()[0].value, 4);
}

TEST_F(Stores, DoNotTakeASpanOfTooManyWindowsForAnOutage) {
  const Monitor monitor = Open(Regression());
  EXPECT_TRUE(
      FailsWith(monitor.ReadHistory({.from = "2020-01-01", .to = "2024-01-01", .window = "1m"}),
                StatusCode::kResourceExhausted, "limit"));
  EXPECT_TRUE(Succeeds(monitor.store_status()->error));
}

TEST_F(Stores, HoldRowsWhileTheDiskIsFullAndThenCatchUp) {
  Monitor monitor = *OpenMonitor(
      Regression(), {.window = absl::Minutes(1)},
      {.url = "sqlite:///" + (folder() / "full.db").string(), .name = "m", .max_held = 3}, Hooks());
  std::optional<FullDisk> full(std::in_place);
  monitor.Add({1, 0});
  const absl::Status flushed = monitor.Flush();
  std::vector<bool> dropped;
  dropped.reserve(4);
  for (int i = 0; i < 4; ++i) dropped.push_back(monitor.Add({1, 0}).dropped);
  const StoreStatus status = *monitor.store_status();
  full.reset();

  EXPECT_TRUE(FailsWith(flushed, StatusCode::kUnavailable, "full.db"));
  EXPECT_THAT(dropped, ElementsAre(false, false, true, true));
  EXPECT_EQ(status.held, 3);
  EXPECT_TRUE(Succeeds(monitor.Flush()));
  EXPECT_EQ(monitor.Total().rows(), 3);
  EXPECT_EQ(monitor.store_status()->dropped, 2);
  EXPECT_THAT(warnings(), Contains(HasSubstr("holds up to 3 rows")));
  EXPECT_THAT(warnings(), Contains(HasSubstr("dropped 2 rows")));
}

TEST_F(Stores, SayWhatIsWrongWithAUrlWithoutItsPassword) {
  const std::string socket = "?host=" + folder().string();
  for (const std::string& url : std::vector<std::string>{
           "postgresql://me:hunter2@/db" + socket,
           "postgresql:///db" + socket + "&password=hunter2",
           "postgresql://me:hunter2@x@/db" + socket, "postgresql://me:x/hunter2@/db" + socket,
           "postgresql://me:hunter2%zz@/db" + socket, "postgresql://me:hunter2@/db?colour=red",
           "mysql://me:hunter2@/db", "me:hunter2@db", "sqlite://me:hunter2@/db"}) {
    const absl::Status status = MonitorNames(url).status();
    EXPECT_FALSE(status.ok()) << url;
    EXPECT_THAT(status.ToString() + RedactedUrl(url), Not(HasSubstr("hunter2")));
  }
  const std::string absent = "sqlite:///" + (folder() / "absent.db").string();
  EXPECT_TRUE(FailsWith(MonitorNames(absent), StatusCode::kUnavailable, "No such file"));
  EXPECT_TRUE(FailsWith(MonitorNames("sqlite:///" + FileWith(std::string(999, 'x'))),
                        StatusCode::kUnavailable, "not a database"));
}

}  // namespace
}  // namespace tallymark::test
