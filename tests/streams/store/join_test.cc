#include "stores.h"
#include "tallymark/multiclass.h"
#include "tallymark/store.h"

namespace tallymark::test {
namespace {

using testing::Contains;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Optional;

class StoredJoins : public StoreTest {
 protected:
  static constexpr absl::Duration kWait = absl::Hours(48);
  static double Metric(const Monitor& monitor, const std::string& name) {
    return monitor.Total().Total().Compute().Get(name).value();
  }
};

TEST_F(StoredJoins, PairHalvesFromAnyProcessInEitherOrderAndCorrectThem) {
  const Binary like = *Binary::Create({.bins = 64});
  const auto rows = Rows(like, 400, 3);
  const MonitorOptions options = {.by = {"region"}, .wait = kWait};
  std::array writers = {Open(like, options), Open(like, options)};
  Random random(3);
  const auto any = [&]() -> Monitor& {
    Monitor& writer = writers[random.Below(2)];
    if (random.Below(50) == 0) {
      EXPECT_TRUE(Succeeds(writer.Flush()));
    }
    return writer;
  };
  // Every third label is wrong at first, and its correction may overtake it.
  std::vector<size_t> steps(3 * rows.size());
  for (size_t i = 0; i < steps.size(); ++i) steps[i] = i;
  random.Shuffle(steps);
  for (const size_t step : steps) {
    const StreamRow& row = rows[step / 3];
    const std::string id = std::to_string(step / 3);
    const bool was_wrong = step / 3 % 3 == 0;
    if (step % 3 == 0) any().AddPrediction(id, row.prediction, {row.key, row.time}, row.weight);
    if (step % 3 == 1) any().AddLabel(id, was_wrong ? 1 - row.truth : row.truth, Minute(10));
    if (step % 3 == 2 && was_wrong) any().AddLabel(id, row.truth, Minute(20), LabelMode::kReplace);
  }
  for (Monitor& writer : writers) EXPECT_TRUE(Succeeds(writer.Flush()));

  EXPECT_TRUE(SameBytes(Reader().Total(), OnePass(like, rows)));
  const JoinCounts counts = *Reader().join_counts();
  EXPECT_EQ(counts.predictions.matched, 400);
  EXPECT_EQ(counts.labels.duplicate, 134);
  EXPECT_EQ(counts.labels.pending + counts.predictions.pending, 0);
}

TEST_F(StoredJoins, ShowEachWindowsCoverageAndMarkItWhileLabelsMayCome) {
  Monitor monitor = Open(Binary(), {.wait = kWait});
  for (const char* id : {"a", "b", "c"}) monitor.AddPrediction(id, 0.9, {.time = Minute(0)});
  monitor.AddPrediction("d", 0.9, {.time = Minute(1)});
  ASSERT_TRUE(Succeeds(monitor.Flush()));
  SetClock(At(absl::Hours(40)));
  Open(Binary(), {.wait = kWait}).AddLabel("a", 1);
  const auto windows = [&] { return *monitor.ReadHistory({.window = "1m"})->windows; };
  ASSERT_EQ(windows().size(), 2);
  EXPECT_THAT(windows()[0].labels, Optional(FieldsAre(3, 1, true)));
  EXPECT_THAT(windows()[1].labels, Optional(FieldsAre(1, 0, true)));

  SetClock(At(absl::Hours(50)));
  monitor.AddLabel("b", 1);
  ASSERT_TRUE(Succeeds(monitor.Flush()));
  EXPECT_THAT(windows()[0].labels, Optional(FieldsAre(3, 1, false)));
  EXPECT_EQ(monitor.join_counts()->predictions.expired, 3);
  EXPECT_EQ(monitor.join_counts()->labels.expired, 1);
}

TEST_F(StoredJoins, GiveTheDefaultLabelUntilABackfillBringsTheRealOne) {
  Monitor monitor = Open(Binary(), {.wait = absl::Minutes(10), .default_label = 0});
  for (const char* id : {"clicked", "passed"}) monitor.AddPrediction(id, 0.9, {.time = Minute(0)});
  ASSERT_TRUE(Succeeds(monitor.Flush()));
  EXPECT_EQ(Metric(monitor, "accuracy"), 0);
  monitor.AddLabel("clicked", 1, Minute(5));
  EXPECT_EQ(Metric(monitor, "accuracy"), 0.5);
  EXPECT_EQ(monitor.Total().rows(), 2);
}

TEST_F(StoredJoins, TakeAClassAsTheDefaultLabel) {
  const Multiclass like = *Multiclass::Create({.classes = {"cat", "dog"}});
  MonitorOptions options = {
      .window = absl::Minutes(1), .wait = absl::Minutes(10), .default_class = "dog"};
  Monitor monitor = Open(like, options);
  monitor.AddPrediction("1", AnyRow{0.25, 0.75}, {.time = Minute(0)});
  ASSERT_TRUE(Succeeds(monitor.Flush()));
  EXPECT_EQ(Metric(monitor, "accuracy"), 1);
  EXPECT_EQ(Reader().options().default_class, "dog");

  const auto refusal = [&](const AnyAccumulator& of, const MonitorOptions::Truth& truth) {
    options.SetDefaultTruth(truth);
    return OpenMonitor(of, options, store()).status().ToString();
  };
  EXPECT_THAT(refusal(like, "cat"), HasSubstr("with `default_label` \"dog\""));
  EXPECT_THAT(refusal(like, "emu"), HasSubstr("one of the classes"));
  EXPECT_THAT(refusal(like, 0.0), HasSubstr("name it in `default_class`"));
  EXPECT_THAT(refusal(Binary(), "cat"), HasSubstr("give it as `default_label`"));
}

TEST_F(StoredJoins, SayThatTimesMayBeWhyNoLabelJoined) {
  Monitor monitor = Open(Binary(), {.wait = absl::Minutes(10)});
  monitor.AddPrediction("1", 0.9, {.time = Minute(0)});
  monitor.AddLabel("1", 1);
  monitor.Finish();
  EXPECT_THAT(warnings(), Contains(HasSubstr("must come within the `wait`")));
}

TEST_F(StoredJoins, WaitForALabelThatIsOnItsWay) {
  const MonitorOptions options = {.wait = absl::Minutes(10)};
  Monitor a = Open(Binary(), options), b = Open(Binary(), options);
  a.AddPrediction("1", 0.9);
  ASSERT_TRUE(Succeeds(a.Flush()));
  SetClock(Minute(70) + absl::Milliseconds(500));
  ASSERT_TRUE(Succeeds(a.Flush()));
  b.AddLabel("1", 1, Minute(70));
  EXPECT_EQ(b.Total().rows(), 1);
}

TEST_F(StoredJoins, JoinClassesWithTheirScores) {
  const Multiclass like = *Multiclass::Create({.classes = {"cat", "dog", "owl"}});
  Monitor monitor = Open(like, {.wait = kWait});
  AnyRow scores = {0.25, 0.5, 0.25};
  EXPECT_TRUE(monitor.AddLabel("1", "owl"));
  EXPECT_TRUE(monitor.AddPrediction("1", scores));
  ASSERT_TRUE(Succeeds(monitor.Flush()));
  EXPECT_EQ(Metric(monitor, "accuracy"), 0);
  EXPECT_TRUE(monitor.AddLabel("1", "dog", std::nullopt, LabelMode::kReplace));

  Tally expected(like);
  scores.texts = {"dog"};
  ASSERT_TRUE(expected.Add(scores));
  EXPECT_TRUE(SameBytes(monitor.Total(), expected));
  EXPECT_FALSE(monitor.AddLabel("2", "emu"));
  EXPECT_FALSE(monitor.AddPrediction("2", AnyRow{0.5, 0.5}));
}

TEST_F(StoredJoins, GoOnPastACorrectionThatCannotBeMade) {
  Monitor monitor = Open(*Regression::Create({.metrics = {"mae", "max_error"}}), {.wait = kWait});
  for (const auto& [id, label] : {std::pair("worst", 9), {"other", 5}, {"soon", 99}}) {
    monitor.AddPrediction(id, 0);
    monitor.AddLabel(id, label);
  }
  monitor.AddLabel("soon", 100, std::nullopt, LabelMode::kReplace);
  ASSERT_TRUE(Succeeds(monitor.Flush()));
  monitor.AddLabel("soon", 1, std::nullopt, LabelMode::kReplace);
  monitor.AddLabel("other", 2, std::nullopt, LabelMode::kReplace);
  monitor.Add({1, 0});
  ASSERT_TRUE(Succeeds(monitor.Flush()));
  EXPECT_EQ(Metric(monitor, "mae"), (9 + 2 + 100 + 1) / 4);
  EXPECT_THAT(warnings(), Contains(HasSubstr("1 row kept an earlier label")));
}

TEST_F(StoredJoins, TakeAnIdAgainAfterTheWait) {
  Monitor monitor = Open(Regression(), {.wait = absl::Minutes(5)});
  for (const int minute : {0, 30}) {
    monitor.AddPrediction("again", minute, {.time = Minute(minute)});
    monitor.AddLabel("again", minute + 1, Minute(minute + 1));
  }
  EXPECT_EQ(monitor.Total().rows(), 2);
  EXPECT_EQ(Metric(monitor, "mae"), 1);
  EXPECT_EQ(monitor.AddLabel(std::string(1001, 'x'), 1).rejection, Rejection::kMalformed);
}

}  // namespace
}  // namespace tallymark::test
