#include <random>
#include <string>
#include <vector>

#include "support/matchers.h"
#include "tallymark/regression.h"
#include "tallymark/tally.h"

namespace tallymark::test {
namespace {

using absl::StatusCode;

absl::Time Minute(int64_t minute) { return absl::FromUnixSeconds(60 * minute); }

Tally SlidingTally() {
  return *Tally::Create(
      {{"task", "binary"}, {"by", "k"}, {"window", "10m"}, {"step", "1m"}, {"lateness", "5m"}});
}

TEST(TallyPanes, SetOneByOneGiveTheSameBytes) {
  Tally tally = SlidingTally();
  for (int row = 0; row < 90; ++row)
    tally.Add({row % 2, row / 90.0}, {row % 3 ? "a" : "b", Minute(row / 3)});
  tally.Reject(Rejection::kMissing, {"a"});
  EXPECT_EQ(tally.Paneless().rows(), 3 * 15);

  Tally copy = SlidingTally();
  tally.ForEachPane([&](Period period, const Tally& rows) {
    EXPECT_EQ(period.end - period.start, absl::Minutes(1));
    EXPECT_TRUE(copy.SetPane(period.start, rows).ok());
  });
  EXPECT_TRUE(copy.SetPane(Minute(0), tally.Paneless()).ok());
  EXPECT_EQ(copy.watermark(), Minute(29));
  EXPECT_TRUE(SameBytes(copy, tally));
  EXPECT_EQ(copy.rows(), 90);
  EXPECT_EQ(copy.rejected(), tally.rejected());
}

TEST(TallyPanes, AReadAfterAPaneIsSetOrEmptiedIsThatOfAFreshTally) {
  std::mt19937 random(1);
  Tally tally = SlidingTally();
  for (int step = 0; step < 400; ++step) {
    Tally rows = tally.Paneless().Empty();
    for (auto count = random() % 4; count > 0; --count)
      rows.Add({random() % 2, static_cast<double>(random() % 100) / 100},
               {random() % 2 ? "a" : "b"});
    ASSERT_TRUE(tally.SetPane(Minute(step / 8 - static_cast<int>(random() % 12)), rows).ok());
    const Tally fresh = *Tally::Parse(tally.Serialize());
    ASSERT_EQ(tally.rows(), fresh.rows());
    ASSERT_TRUE(SameBytes(tally.Current()->state, fresh.Current()->state));
    ASSERT_TRUE(SameBytes(tally.WithoutWindows(), fresh.WithoutWindows()));
  }
}

TEST(TallyPanes, RefuseRowsOfAnotherKind) {
  Tally tally = SlidingTally();
  EXPECT_TRUE(FailsWith(tally.SetPane(Minute(0), tally), StatusCode::kFailedPrecondition,
                        "without windows"));
  EXPECT_TRUE(FailsWith(tally.SetPane(Minute(0), Tally(Regression())),
                        StatusCode::kFailedPrecondition, "differ"));
  EXPECT_FALSE(tally.watermark());
}

TEST(TallyPanes, AWindowOfOnlyRejectedRowsIsListedButNotByWindowedItself) {
  Tally tally = *Tally::Create(Regression(), {.window = absl::Hours(1)});
  auto typed = *Windowed<Regression>::Create({absl::Hours(1)});
  tally.Add({NAN, 1}, {.time = Minute(0)});
  typed.Add(Minute(0), NAN, 1);
  const Result result = *tally.Compute();
  ASSERT_EQ(result.windows->size(), 1);
  EXPECT_EQ(result.windows->front().reports.total.rejected[Rejection::kMissing], 1);
  EXPECT_FALSE(typed.NextOpenWindow());
}

// It corrects every seventh of 500 rows. row(i, is_right) is the row i.
template <class MakeRow>
void ExpectOnePass(NamedOptions options, MakeRow row) {
  for (const bool is_sliced : {false, true}) {
    if (is_sliced) options.insert({{"by", "k"}, {"max_slices", 2}});
    Tally held = *Tally::Create(options);
    Tally right = held;
    NamedOptions uncapped = options;
    uncapped.erase("max_slices");
    Tally removed = *Tally::Create(uncapped);
    Tally added = removed;
    for (int i = 0; i < 500; ++i) {
      const std::string key = std::to_string(i % 4);
      ASSERT_TRUE(right.Add(row(i, true), {key}) || right.rejected().ignored > 0);
      held.Add(row(i, i % 7 != 0), {key});
      if (i % 7 != 0) continue;
      removed.Add(row(i, false), {key});
      added.Add(row(i, true), {key});
    }
    ASSERT_FALSE(SameBytes(held, right));
    ASSERT_EQ(held.Replace(removed, added), absl::OkStatus());
    EXPECT_TRUE(SameBytes(held, right));
    EXPECT_EQ(held.rows(), right.rows());
    EXPECT_EQ(held.rejected(), right.rejected());
  }
}

double Score(int i) { return (i * 7919 % 1000 + 0.5) / 1000; }

TEST(TallyReplace, GivesOnePassOfABinaryTaskEvenIfCoarsened) {
  for (const int bins : {16, 4096}) {
    ExpectOnePass({{"task", "binary"}, {"metrics", "everything"}, {"bins", bins}},
                  [](int i, bool is_right) {
                    AnyRow row = {(i % 3 == 0) == is_right ? 1 : 0, Score(i)};
                    row.weight = 0.1 * (i % 5);
                    return row;
                  });
  }
}

TEST(TallyReplace, MovesRowsToAndFromTheIgnored) {
  ExpectOnePass({{"task", "binary"}, {"ignore", "-1"}}, [](int i, bool is_right) {
    return AnyRow{i % 7 == 0 && (i % 2 == 0) == is_right ? -1 : i % 2, Score(i)};
  });
}

TEST(TallyReplace, ForgetsAClassThatHasNoRowsLeft) {
  ExpectOnePass({{"task", "multiclass"}}, [](int i, bool is_right) {
    AnyRow row;
    row.texts = {is_right ? "cat" : "cta", i % 2 ? "cat" : "dog"};
    return row;
  });
}

TEST(TallyReplace, GivesOnePassOfClassScoresEvenIfCoarsened) {
  ExpectOnePass(
      {{"task", "multiclass"}, {"classes", "a,b"}, {"metrics", "everything"}, {"bins", 16}},
      [](int i, bool is_right) {
        AnyRow row = {Score(i), 1 - Score(i)};
        row.texts = {(i % 3 == 0) == is_right ? "a" : "b"};
        return row;
      });
}

TEST(TallyReplace, GivesOnePassOfARegression) {
  ExpectOnePass({{"task", "regression"}, {"metrics", "everything"}}, [](int i, bool is_right) {
    return AnyRow{is_right ? 2 + i : 1.5 + (i >> 1), Score(i)};
  });
}

TEST(TallyReplace, ChangesNothingIfItCannotBeExact) {
  Tally held = *Tally::Create({{"task", "regression"}, {"metrics", "mae,max_error"}, {"by", "k"}});
  const auto of = [&](double truth, std::string_view key) {
    Tally rows = held.Empty();
    rows.Add({truth, 0}, {key});
    return rows;
  };
  held.Add({1, 0}, {"a"});
  held.Add({900, 0}, {"a"});
  const Tally before = held;
  EXPECT_TRUE(FailsWith(held.Replace(of(900, "a"), of(9, "a")), StatusCode::kFailedPrecondition,
                        "max_error"));
  EXPECT_TRUE(FailsWith(held.Replace(of(1, "b"), of(2, "b")), StatusCode::kNotFound, "lacks"));
  EXPECT_TRUE(SameBytes(held, before));
}

}  // namespace
}  // namespace tallymark::test
