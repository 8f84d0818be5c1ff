#include "tallymark/sliced.h"

#include "support/matchers.h"
#include "support/stream_rows.h"
#include "tallymark/regression.h"

namespace tallymark::test {
namespace {

using Slices = Sliced<Regression>;

TEST(Sliced, TheTotalStaysRightPastTheCap) {
  std::vector<Slices> workers(2, *Slices::Create({{"user"}, 10}));
  Regression total;
  Random random(1);
  for (const Row& row : RandomRows({}, Spread::kDirty, 2000, 1)) {
    const std::string user = std::to_string(random.Below(40));
    workers[random.Below(2)].Add(user, row.truth, row.prediction, row.weight);
    total.Add(row.truth, row.prediction, row.weight);
  }
  ASSERT_TRUE(Succeeds(workers[0].Merge(workers[1])));
  const Slices merged = Slices::Parse(workers[0].Serialize()).value();
  EXPECT_TRUE(SameBytes(merged.Total(), total));

  const Breakdown<Report> reports = merged.Compute();
  ASSERT_EQ(reports.slices.size(), 10);
  uint64_t rows = reports.overflow.value().rows;
  for (const auto& [key, report] : reports.slices) rows += report.rows;
  EXPECT_EQ(rows, total.rows());
}

TEST(Sliced, TextAndHandlesReachTheSameSlice) {
  Slices slices = *Slices::Create({{"model", "region"}});
  const SliceKey handle = {"v2", "eu"};
  slices.Add(SliceView{"v2", "eu"}, 1, 2);
  slices.Add(handle, 1, 2);
  slices.Add(SliceView{"v2e", "u"}, 1, 2);
  EXPECT_FALSE(slices.Add("too few values", 1, 2));
  EXPECT_EQ(slices.AddBatch("too few values", std::array{1, 2}, std::array{1, 2}), 0);
  EXPECT_EQ(slices.Find({"v2", "eu"})->rows(), 2);
  EXPECT_EQ(slices.Find({"v2e", "u"})->rows(), 1);
  EXPECT_EQ(slices.rejected()[Rejection::kMalformed], 3);
}

TEST(Sliced, AnEmptyBatchUsesUpNoSlice) {
  Slices slices = *Slices::Create({{"k"}, 1});
  slices.AddBatch("none", std::vector<double>(), std::vector<double>());
  slices.AddBatch(SliceKey{"nor this"}, std::vector<double>(), std::vector<double>());
  EXPECT_EQ(slices.slice_count(), 0);
  slices.Add("some", 1, 2);
  EXPECT_NE(slices.Find("some"), nullptr);
}

TEST(Sliced, AMergeThatReachesTheCapLetsInTheLeastKeys) {
  Slices ours = *Slices::Create({{"k"}, 5});
  Slices theirs = ours;
  for (const char* key : {"x", "y", "z"}) ours.Add(key, 1, 2);
  for (const char* key : {"d", "z", "b", "c", "a"}) theirs.Add(key, 1, 2);
  ASSERT_TRUE(Succeeds(ours.Merge(theirs)));
  for (const char* key : {"a", "b", "x", "y", "z"}) EXPECT_NE(ours.Find(key), nullptr) << key;
  EXPECT_EQ(ours.overflow().rows(), 2);
}

TEST(Sliced, CountsRowsAndRejectionsAsItsPartsDo) {
  Slices slices = *Slices::Create({{"k"}, 3}, *Regression::Create({.metrics = {"mae", "mse"}}));
  Random random(1);
  for (const Row& row : RandomRows({}, Spread::kDirty, 300, 1)) {
    const SliceKey key =
        random.Below(9) == 0 ? SliceKey() : SliceKey{std::to_string(random.Below(5))};
    slices.Add(key, row.truth, row.prediction, row.weight);
    slices.AddBatch(key, std::array{row.truth, 1.0}, std::array{row.prediction, 2.0});
    slices.Reject(key, Rejection::kLate);
  }
  slices.Reject(Rejection::kMissing);
  ASSERT_TRUE(Succeeds(slices.Merge(slices)));
  for (const Slices& each : {slices, *Slices::Parse(slices.Serialize()), *slices.Narrow({"mae"})}) {
    EXPECT_EQ(each.rows(), slices.Total().rows());
    EXPECT_EQ(each.rejected(), slices.Total().rejected());
  }
}

TEST(Sliced, RefusesBadOptions) {
  EXPECT_TRUE(
      FailsWith(Slices::Create({}), absl::StatusCode::kInvalidArgument, "at least one key"));
  EXPECT_TRUE(FailsWith(Slices::Create({{"a", "a"}}), absl::StatusCode::kInvalidArgument, "twice"));
  EXPECT_TRUE(FailsWith(Slices::Create({{"a"}, 0}), absl::StatusCode::kInvalidArgument, "cap"));
}

TEST(Sliced, AMergePastTheRowLimitChangesNothing) {
  Slices slices = *Slices::Create({{"k"}});
  for (const char* key : {"a", "b", "c"}) slices.Add(key, 1, 2);
  for (int doublings = 0; doublings < 58; ++doublings) ASSERT_TRUE(Succeeds(slices.Merge(slices)));
  const Slices before = slices;
  EXPECT_TRUE(FailsWith(slices.Merge(before), absl::StatusCode::kOutOfRange, "10^18"));
  EXPECT_TRUE(SameBytes(slices, before));
}

TEST(Sliced, RefusesPartsThatDoNotBelongTogether) {
  Regression other = *Regression::Create({.metrics = {"mae"}});
  other.Add(1, 2);
  Encoder out;
  internal::Encode(SliceOptions{{"k"}}, out);
  out.Bytes(Regression().Serialize());
  out.Bytes(Regression().Serialize());
  out.Unsigned(1);
  SliceKey{"a"}.Encode(out);
  out.Bytes(other.Serialize());
  EXPECT_TRUE(FailsWith(Slices::Parse(Seal({"sliced", std::move(out).Finish()})),
                        absl::StatusCode::kDataLoss, "differ in their options"));
}

}  // namespace
}  // namespace tallymark::test
