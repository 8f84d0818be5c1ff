#include "tallymark/history.h"

#include <string>
#include <vector>

#include "support/matchers.h"
#include "tallymark/internal/calendar.h"
#include "tallymark/times.h"

namespace tallymark::test {
namespace {

using absl::StatusCode;
using testing::ElementsAre;

absl::Time At(std::string_view text) { return *ReadTime(text); }

// A row every ten minutes, some of them rejected, and one without a time.
Tally Rows(NamedOptions options, std::string_view from, int days) {
  options.insert({"task", "binary"});
  Tally tally = *Tally::Create(options);
  const std::vector<std::string> by = tally.options().by;
  for (int row = 0; row < days * 144; ++row) {
    std::vector<std::string_view> key;
    key.reserve(by.size());
    for (const std::string& name : by)
      key.emplace_back(name == "a" ? (row % 2 ? "x" : "y") : (row % 3 ? "p" : "q"));
    tally.Add({row % 5 < 2, row % 97 == 0 ? NAN : row % 64 / 64.0},
              {SliceView(key), At(from) + row * absl::Minutes(10)});
    if (row == 0) tally.Reject(Rejection::kMissing, {SliceView(key)});
  }
  return tally;
}

std::vector<std::string> Starts(const History& history) {
  std::vector<std::string> starts;
  for (const PeriodRows& window : *history.windows) starts.push_back(TimeText(window.period.start));
  return starts;
}

TEST(History, HasTheBytesOfOnePassWithTheLongerWindowAndFewerKeys) {
  const Tally fine = Rows({{"by", "a,b"}, {"window", "1h"}, {"step", "30m"}}, "1969-12-25", 12);
  for (const std::string window : {"30m", "1h", "5h", "1d", "7d"}) {
    for (const OptionValue::List& by :
         std::vector<OptionValue::List>{{"a", "b"}, {"b", "a"}, {"b"}, {}}) {
      NamedOptions layout;
      if (!by.empty()) layout["by"] = by;
      const History history = *RollUp(fine, {.window = window, .by = by});
      EXPECT_TRUE(SameBytes(history.total, Rows(layout, "1969-12-25", 12)));
      layout["window"] = window;
      EXPECT_TRUE(SameBytes(history.State(), Rows(layout, "1969-12-25", 12))) << window;
    }
  }
}

TEST(History, FollowsTheCalendarOfAZone) {
  const Tally tally = Rows({{"window", "1h"}}, "2024-03-29T23:00", 4);
  const History days = *RollUp(tally, {.window = "1d", .tz = "Europe/Paris"});
  EXPECT_THAT(Starts(days),
              ElementsAre("2024-03-29T23:00:00Z", "2024-03-30T23:00:00Z", "2024-03-31T22:00:00Z",
                          "2024-04-01T22:00:00Z", "2024-04-02T22:00:00Z"));
  EXPECT_EQ(internal::RowsSeen((*days.windows)[1].state), 23 * 6);
  EXPECT_TRUE(SameBytes(days.State(), days.total));
  const History weeks = *RollUp(tally, {.window = "1w"});
  EXPECT_THAT(Starts(weeks), ElementsAre("2024-03-25T00:00:00Z", "2024-04-01T00:00:00Z"));
  EXPECT_FALSE(weeks.fixed_window);
  EXPECT_THAT(Starts(*RollUp(tally, {.window = "3mo", .tz = "Europe/Paris"})),
              ElementsAre("2023-12-31T23:00:00Z", "2024-03-31T22:00:00Z"));
}

TEST(History, ReadsATimeInTheZoneUnlessItHasOne) {
  const Tally tally = Rows({{"window", "1h"}}, "2024-05-01", 1);
  for (const std::string from : {"2024-05-01 12:00", "1 May 2024 12:00", "202405011200",
                                 "2024-05-01T10:00Z", "2024-05-01T11:00+01:00", "1714557600"})
    EXPECT_EQ(HistoryBuilder::Create(tally, {.from = from, .tz = "Europe/Paris"})->span().start,
              At("2024-05-01T10:00"))
        << from;
}

// These zones change by half an hour, at midnight, by a whole day, and past the end of their
// tables.
TEST(Calendar, WindowsFollowEachOtherWithoutGapsAcrossChangesOfTheClocks) {
  for (const auto& [name, year] : {std::pair("Europe/Paris", "2024"),
                                   {"Australia/Lord_Howe", "2024"},
                                   {"Australia/Lord_Howe", "2900"},
                                   {"America/Havana", "2024"},
                                   {"America/Sao_Paulo", "2018"},
                                   {"Pacific/Apia", "2011"},
                                   {"Asia/Kathmandu", "1985"}}) {
    for (const std::string_view length : {"1h", "50m", "90m", "2h", "1d", "2w", "1mo"}) {
      const auto calendar = *internal::Calendar::Create(length, *internal::ReadZone(name));
      const absl::Time first = At(text::Cat(year, "-01-02"));
      for (absl::Time start = calendar.WindowAt(first).start;
           start < first + absl::Hours(24 * 366);) {
        const Period window = calendar.WindowAt(start);
        const Period again = calendar.WindowAt(window.end - absl::Microseconds(1));
        ASSERT_TRUE(window.start == start && window.end > start && again.start == start &&
                    again.end == window.end)
            << name << " " << length << " " << start;
        start = window.end;
      }
    }
  }
}

TEST(History, KeepsSlicesThatNoPaneHadToDrop) {
  Tally tally =
      *Tally::Create({{"task", "binary"}, {"by", "k"}, {"max_slices", 2}, {"window", "1h"}});
  for (int hour = 0; hour < 48; ++hour)
    tally.Add({1, 0.5}, {std::to_string(hour), absl::FromUnixSeconds(3600 * hour)});
  const History history = *RollUp(tally, {.window = "1d"});
  EXPECT_EQ(history.total.Slices().slices.size(), 48);
  EXPECT_EQ(history.windows->back().state.Slices().slices.size(), 24);
  EXPECT_EQ(Tally::Parse(history.State().Serialize())->rows(), 48);
}

TEST(History, AddsUpCoverageAndListsAWindowThatOnlyWaits) {
  const Tally none = *Tally::Create({{"task", "binary"}});
  Tally one = none;
  one.Add({1, 0.5});
  HistoryBuilder builder = *HistoryBuilder::Create(none, {.window = "1d"});
  const auto add = [&](std::string_view start, const Tally& rows, LabelCoverage labels) {
    ASSERT_TRUE(builder.Add({{At(start), At(start) + absl::Hours(1)}, rows, labels}).ok());
  };
  add("2024-05-03", none, {5, 0, true});
  add("2024-05-02", none, {});
  add("2024-05-01", one, {2, 1, false});
  const Result result = std::move(builder).Finish().Compute();
  ASSERT_EQ(result.windows->size(), 2);
  EXPECT_FALSE(result.windows->front().labels->provisional);
  EXPECT_EQ(result.whole.labels->share(), 1.0 / 7);
  EXPECT_TRUE(result.whole.labels->provisional);
}

TEST(History, NamesWhatIsWrong) {
  const Tally tally = Rows({{"window", "1h"}, {"by", "a"}}, "2024-05-01", 1);
  for (const auto& [options, cause] : std::vector<std::pair<NamedOptions, std::string>>{
           {{{"tz", "Paris"}}, "such as Europe/Paris"},
           {{{"tz", "../zoneinfo/UTC"}}, "such as Europe/Paris"},
           {{{"by", "b"}}, "sliced by \"a\""},
           {{{"by", "a,a"}}, "twice"},
           {{{"window", "0mo"}}, "must be a duration"},
           {{{"window", "30m"}}, "a multiple of 1h"},
           {{{"window", "1d"}, {"tz", "Asia/Kolkata"}}, "leave out `tz`"},
           {{{"from", "2024-05-01T07:00"}, {"window", "1d"}, {"tz", "Asia/Kolkata"}},
            "leave out `tz`"},
           {{{"from", "05/01/2024"}}, "is not a time"},
           {{{"from", "2024-05-01"}, {"to", "2024-05-01"}}, "later than"}})
    EXPECT_TRUE(FailsWith(RollUp(tally, *HistoryOptions::From(options)),
                          StatusCode::kInvalidArgument, cause));
  EXPECT_TRUE(FailsWith(RollUp(tally, {.from = "2024-01-01", .to = "2025-01-01", .window = "1s"}),
                        StatusCode::kResourceExhausted, "limit"));
  EXPECT_TRUE(FailsWith(RollUp(tally.WithoutWindows(), {.window = "1d"}),
                        StatusCode::kFailedPrecondition, "no time windows"));
}

TEST(History, GivesOfClosedWindowsOnlyTheirTotal) {
  const Tally tally = Rows({{"window", "1h"}, {"lateness", "2h"}}, "2024-05-01", 1);
  EXPECT_TRUE(SameBytes(RollUp(tally)->total, tally.WithoutWindows()));
  EXPECT_TRUE(FailsWith(RollUp(tally, {.window = "1h"}), StatusCode::kFailedPrecondition,
                        "2024-05-01T21:00:00Z or later"));
  EXPECT_EQ(RollUp(tally, {.from = "2024-05-01T21:00"})->total.rows(), 18);
}

}  // namespace
}  // namespace tallymark::test
