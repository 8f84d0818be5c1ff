#include "tallymark/tally.h"

#include <string>
#include <vector>

#include "support/matchers.h"
#include "support/random_rows.h"
#include "tallymark/binary.h"
#include "tallymark/diagnostics.h"
#include "tallymark/monitor.h"
#include "tallymark/multiclass.h"
#include "tallymark/paired.h"
#include "tallymark/regression.h"
#include "tallymark/sliced.h"

namespace tallymark::test {
namespace {

using absl::StatusCode;

TEST(Tally, FromAConfigHasTheBytesOfTheTypedContainers) {
  Tally tally = *Tally::Create({{"task", "binary"},
                                {"metrics", "roc_auc"},
                                {"by", "region"},
                                {"window", "1h"},
                                {"step", "30m"}});
  const auto slices =
      *Sliced<Binary>::Create({.keys = {"region"}}, *Binary::Create({.metrics = {"roc_auc"}}));
  auto typed = *Windowed<Sliced<Binary>>::Create(
      {absl::Hours(1), absl::Minutes(30), absl::InfiniteDuration()}, slices);
  for (int row = 0; row < 6; ++row) {
    const absl::Time time = absl::FromUnixSeconds(1000 * row);
    EXPECT_TRUE(tally.Add({row % 2, row / 8.0}, {row < 4 ? "eu" : "us", time}));
    typed.Add(time, row < 4 ? "eu" : "us", row % 2, row / 8.0);
  }
  EXPECT_TRUE(SameBytes(tally, typed));
  EXPECT_TRUE(SameBytes(*Tally::Parse(typed.Serialize()), typed));

  const Result result = *tally.Compute();
  EXPECT_EQ(*result.whole.reports.total.Get("roc_auc"), 6.0 / 9);
  EXPECT_EQ(*result.whole.reports.slices[0].second.Get("roc_auc"), 0.75);
  EXPECT_EQ(result.windows->size(), 4);
}

TEST(Tally, NamesWhatIsWrongWithAConfig) {
  for (const auto& [options, cause] : std::vector<std::pair<NamedOptions, std::string>>{
           {{{"by", "k"}}, "name the task"},
           {{{"task", "binary"}, {"windw", "1h"}}, "`window`, `step`"},
           {{{"task", "binary"}, {"window", "10"}}, "`window` must be a duration"},
           {{{"task", "binary"}, {"step", "1m"}}, "needs `window`"},
           {{{"task", "binary"}, {"max_slices", 5}}, "needs `by`"},
           {{{"task", "binary"}, {"window", "1h"}, {"last", 5}}, "not both"}}) {
    EXPECT_TRUE(FailsWith(Tally::Create(options), StatusCode::kInvalidArgument, cause));
  }
}

TEST(Tally, RefusesColumnsThatDoNotFitAndAddsNothing) {
  Tally tally = *Tally::Create(Regression(), {.by = {"k"}, .window = absl::Hours(1)});
  const std::vector<double> values = {1, 2};
  const std::vector<std::string> keys = {"a", "b"};
  const std::vector<int64_t> times = {1, 2};
  const auto refuses = [&](const Events& events, const std::string& cause) {
    return FailsWith(tally.AddBatch(events), StatusCode::kInvalidArgument, cause);
  };
  EXPECT_TRUE(refuses({{values}, {}, {keys}, times}, "truth, prediction"));
  EXPECT_TRUE(refuses({{values, values}, {}, {}, times}, "column of keys"));
  EXPECT_TRUE(refuses({{values, values}, {}, {std::span(keys).first(1)}, times}, "1 key"));
  EXPECT_TRUE(refuses({{values, values}, {}, {keys}}, "0 times"));
  EXPECT_TRUE(SameBytes(tally, tally.Empty()));
  EXPECT_EQ(*tally.AddBatch({{values, values}, {}, {keys}, times}), 2);
}

// Rows with two keys and times that drift forward, some of them late, missing or out of range.
class Schedule {
 public:
  Schedule(const AnyAccumulator& like, size_t count, uint64_t seed)
      : buffer_(like, 2, /*timed=*/true) {
    const Settings& settings = like.settings();
    if (settings.task == Task::kMulticlass) {
      for (const ClassRow& row : RandomClassRows(settings, Spread::kWeighted, count, seed))
        rows_.emplace_back(row);
    } else if (like.task().columns.size() == 3) {
      for (const PairedRow& row : RandomPairedRows(settings, Spread::kDirty, count, seed))
        rows_.emplace_back(row);
    } else {
      for (const Row& row : RandomRows(settings, Spread::kDirty, count, seed))
        rows_.emplace_back(NumericRow(row.truth, row.prediction, row.weight));
    }
    Random random(seed);
    for (size_t row = 0; row < count; ++row) {
      const auto& key = keys_.emplace_back(std::to_string(random.Below(7)),
                                           std::string(random.Below(3) * 9, 'x'));
      int64_t time = static_cast<int64_t>(row * 60'000'000 / count) - random.Between(0, 9'000'000);
      if (random.Below(40) == 0)
        time = std::array<int64_t, 3>{Events::kNoTime, INT64_MAX, INT64_MIN + 1}[random.Below(3)];
      times_.push_back(time);
      buffer_.Append(rows_[row], std::array<std::string_view, 2>{key.first, key.second}, time);
    }
  }

  Events events() const { return buffer_.events(); }

  // Calls add(row, place) for each row.
  void OneByOne(auto add) const {
    for (size_t row = 0; row < rows_.size(); ++row) {
      Place place = {{keys_[row].first, keys_[row].second}};
      if (times_[row] != Events::kNoTime) place.time = absl::FromUnixMicros(times_[row]);
      add(rows_[row], place);
    }
  }

 private:
  std::vector<AnyRow> rows_;
  std::vector<std::pair<std::string, std::string>> keys_;
  std::vector<int64_t> times_;
  EventBuffer buffer_;
};

void ExpectBatchEqualsRows(const AnyAccumulator& like, const TallyOptions& layout,
                           const Schedule& schedule) {
  Tally by_row = *Tally::Create(like, layout);
  Tally by_batch = by_row;
  size_t accepted = 0;
  schedule.OneByOne(
      [&](const AnyRow& row, const Place& place) { accepted += by_row.Add(row, place) ? 1 : 0; });
  EXPECT_EQ(*by_batch.AddBatch(schedule.events()), accepted);
  EXPECT_GT(accepted, 0);
  EXPECT_TRUE(SameBytes(by_batch, by_row));
}

TEST(Tally, ABatchGivesTheBytesOfItsRowsOneByOne) {
  const std::vector<AnyAccumulator> likes = {Regression(), *Binary::Create({.bins = 16}),
                                             PairedBinary(), Multiclass(),
                                             *Multiclass::Create({.classes = {"1", "0", "2"}})};
  const absl::Duration second = absl::Seconds(1);
  const std::vector<TallyOptions> layouts = {{.by = {"a", "b"}},
                                             {.by = {"a", "b"}, .max_slices = 9},
                                             {.window = 4 * second, .step = 3 * second},
                                             {.by = {"a", "b"},
                                              .max_slices = 9,
                                              .window = 4 * second,
                                              .step = 2 * second,
                                              .lateness = second},
                                             {.by = {"a", "b"}, .last = 100}};
  uint64_t seed = 0;
  for (const AnyAccumulator& like : likes) {
    for (const TallyOptions& layout : layouts) {
      SCOPED_TRACE(++seed);
      ExpectBatchEqualsRows(like, layout, Schedule(like, 700, seed));
    }
  }
}

TEST(Tally, ABatchOfSeveralChunksDoesToo) {
  const AnyAccumulator like = *Regression::Create({.metrics = {"mae"}});
  ExpectBatchEqualsRows(like, {.by = {"a", "b"}, .window = absl::Seconds(20)},
                        Schedule(like, 70'000, 1));
}

TEST(Tally, AMonitorTakesABatchAsItTakesItsRows) {
  const Schedule schedule(Regression(), 900, 3);
  std::array<std::vector<uint64_t>, 2> closed;
  const auto make = [&](std::vector<uint64_t>& rows) {
    return *Monitor::Create(
        Regression(),
        {.window = absl::Seconds(4), .max_ahead = absl::Seconds(50), .by = {"a", "b"}},
        {.on_window =
             [&](const WindowReport& report) { rows.push_back(report.window.reports.total.rows); },
         .clock = absl::UnixEpoch});
  };
  Monitor by_row = make(closed[0]);
  Monitor by_batch = make(closed[1]);
  schedule.OneByOne([&](const AnyRow& row, const Place& place) {
    place.time ? by_row.Add(row, place) : by_row.Reject(Rejection::kMissing, place);
  });
  ASSERT_TRUE(Succeeds(by_batch.AddBatch(schedule.events())));
  EXPECT_TRUE(SameBytes(by_batch.Snapshot(), by_row.Snapshot()));
  EXPECT_EQ(closed[0], closed[1]);
  EXPECT_GT(closed[0].size(), 10);
  EXPECT_GT(by_row.Total().rejected()[Rejection::kFuture], 0);
}

TEST(Tally, TakesPlainTextKeysAndAnyNumberType) {
  Tally tally = *Tally::Create(Regression(), {.by = {"k"}});
  const std::vector<std::string_view> keys = {"a", "a longer key than sixteen bytes", "a", "ab",
                                              "ba"};
  ASSERT_TRUE(
      Succeeds(tally.AddBatch({{std::array{1, 2, 3, 4, 5}, std::array<float, 5>{}}, {}, {keys}})));
  std::vector<double> errors;
  for (const auto& [key, slice] : tally.Slices().slices)
    errors.push_back(*slice.Compute().Get("mae"));
  EXPECT_THAT(errors, testing::ElementsAre(2, 2, 4, 5));
}

TEST(Tally, OfTheLastRowsSlidesAndDoesNotMerge) {
  Tally last = *Tally::Create({{"task", "regression"}, {"last", 2}});
  for (const double truth : {9.0, 1.0, double{NAN}, 3.0}) last.Add({truth, 0});
  const Report report = Tally::Parse(last.Serialize())->Compute()->whole.reports.total;
  EXPECT_EQ(*report.Get("mae"), 2);
  EXPECT_EQ(report.rejected.total(), 1);
  EXPECT_TRUE(FailsWith(last.Merge(last), StatusCode::kFailedPrecondition, "last rows"));
}

TEST(Tally, ComparesSliceBySlice) {
  Tally baseline = *Tally::Create(Regression(), {.by = {"k"}});
  Tally candidate = baseline;
  baseline.Add({1, 0}, {"eu"});
  candidate.Add({4, 0}, {"eu"});
  candidate.Add({2, 0}, {"us"});
  const Breakdown<Comparison> compared = *Compare(baseline, candidate);
  ASSERT_EQ(compared.slices.size(), 2);
  EXPECT_EQ(compared.slices[0].second.changes[0].difference.value, 15);
  EXPECT_EQ(compared.slices[1].second.rows_a, 0);
}

TEST(Tally, KeepsSlicesAndPanesThatHaveOnlyIgnoredRows) {
  const Binary like = *Binary::Create({.ignore = -100, .clip = true});
  const Tally empty =
      *Tally::Create(like, {.by = {"k"}, .window = absl::Seconds(5), .step = absl::Seconds(1)});
  Tally whole = empty;
  Tally merged = empty;
  for (int second = 0; second < 12; ++second) {
    Tally part = empty;
    for (Tally* tally : {&whole, &part}) {
      EXPECT_TRUE(tally->Add({-100, 0.5}, {"pad", absl::FromUnixSeconds(second)}));
      if (second % 2 == 0) tally->Add({1, 1.001}, {"eu", absl::FromUnixSeconds(second)});
    }
    ASSERT_TRUE(Succeeds(merged.Merge(*Tally::Parse(part.Serialize()))));
  }
  EXPECT_TRUE(SameBytes(merged, whole));
  EXPECT_EQ(whole.rejected().ignored, 12);
  EXPECT_EQ(whole.Total().Compute().clipped, 6);
  const Result result = *whole.Compute();
  EXPECT_EQ(result.whole.reports.slices[1].second.ignored, 12);
  const Report& from_4_to_9 = (*result.windows)[8].reports.total;
  EXPECT_EQ(from_4_to_9.ignored, 5);
  EXPECT_EQ(from_4_to_9.clipped, 3);
  EXPECT_THAT(Warnings(result), testing::IsEmpty());
}

TEST(Tally, RefusesABatchThatPassesTheLimitAndAddsNoneOfIt) {
  Tally tally = *Tally::Create({{"task", "regression"}, {"metrics", "mae"}, {"window", "1ms"}});
  tally.Add({1, 2}, {.time = absl::UnixEpoch()});
  const Tally before = tally;
  const std::vector<double> ones(kMaxOpenPanes + 1, 1);
  std::vector<int64_t> times(ones.size());
  EXPECT_EQ(*Tally(tally).AddBatch({{ones, ones}, {}, {}, times}), ones.size());
  for (size_t row = 0; row < times.size(); ++row) times[row] = static_cast<int64_t>(1000 * row);
  EXPECT_TRUE(FailsWith(tally.AddBatch({{ones, ones}, {}, {}, times}),
                        StatusCode::kResourceExhausted, "longer `window`"));
  EXPECT_TRUE(SameBytes(tally, before));
  EXPECT_TRUE(Succeeds(tally.CheckSize()));
}

TEST(Warnings, TellOfTimesInTheWrongUnit) {
  const auto of = [](std::initializer_list<int64_t> numbers, const InputHints& hints = {}) {
    Tally tally = *Tally::Create(Regression(), {.window = absl::Hours(24)});
    for (const int64_t number : numbers)
      tally.Add({1, 2}, {.time = absl::UnixEpoch() + number * hints.time_unit});
    return text::Join(Warnings(*tally.Compute(), hints));
  };
  using testing::HasSubstr;
  constexpr int64_t kNow = 1'714'521'600;
  for (const absl::Duration unit :
       {absl::Milliseconds(1), absl::Microseconds(1), absl::Nanoseconds(1)}) {
    EXPECT_THAT(of({kNow}, {unit}), HasSubstr("`time_unit`"));
  }
  EXPECT_THAT(of({20240501}, {absl::Milliseconds(1)}), HasSubstr("`time_format`"));
  EXPECT_THAT(of({20240501}), HasSubstr("`time_format` '%Y%m%d'"));
  EXPECT_THAT(of({202405011230}), HasSubstr("`time_format` '%Y%m%d%H%M'"));
  EXPECT_THAT(of({20240501}, {.has_time_format = false}), HasSubstr("as in 2024-05-01"));
  EXPECT_THAT(of({kNow, kNow * 1000}, {absl::Milliseconds(1)}), HasSubstr("others in 2024"));
  EXPECT_EQ(of({kNow}) + of({1, 2, 3}), "");
}

TEST(Warnings, TellOfRejectedRowsUnlessTheReaderHas) {
  Tally tally = *Tally::Create(Binary(), {});
  tally.Add({2, 0.5});
  tally.Add({NAN, 0.5});
  EXPECT_THAT(Warnings(*tally.Compute()),
              testing::ElementsAre(testing::HasSubstr("rejected: 1 as unknown_label;")));
  EXPECT_THAT(Warnings(*tally.Compute(), {.rows_were_reported = true}), testing::IsEmpty());
  tally.Add({1, 1.00001});
  EXPECT_THAT(Warnings(*tally.Compute()), testing::ElementsAre(testing::HasSubstr("`clip`")));
}

}  // namespace
}  // namespace tallymark::test
