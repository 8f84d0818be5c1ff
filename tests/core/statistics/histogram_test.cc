#include <algorithm>
#include <set>

#include "statistics/sort_by_key.h"
#include "support/matchers.h"
#include "support/random_rows.h"
#include "tallymark/binary.h"

namespace tallymark::test {
namespace {

TEST(SortByKey, OrdersClustersOfAnyWidth) {
  struct Item {
    uint64_t key;
  };
  Random random(1);
  for (const size_t count : {0, 1, 49, 700, 9000}) {
    for (const int bits : {14, 30, 62}) {
      std::set<uint64_t> keys = {0, ~uint64_t{0} - 1};
      while (keys.size() < count)
        keys.insert((random.Below(3) << 62) + random.Below(uint64_t{1} << bits));
      std::vector<Item> items, scratch(keys.size());
      items.reserve(keys.size());
      for (const uint64_t key : keys) items.push_back({key});
      random.Shuffle(items);
      internal::SortByKey<Item>(items, scratch);
      EXPECT_TRUE(std::ranges::equal(items, keys, {}, &Item::key)) << count << " of " << bits;
    }
  }
}

TEST(PackedHistogram, TakesMoreRowsAndLeavesItsCopiesAlone) {
  const Binary empty = *Binary::Create({.bins = 100});
  for (const Spread spread : kSpreads) {
    const std::vector<Row> rows = RandomRows(empty.settings(), spread, 400, 1);
    Binary packed = empty;
    for (size_t end = 40; end <= rows.size(); end += 40) {
      const Binary before = packed;
      packed = WithBatch(packed, std::span(rows).subspan(end - 40, 40));
      packed.Compact();
      EXPECT_TRUE(SameBytes(packed, WithBatch(empty, std::span(rows).first(end))));
      EXPECT_TRUE(SameBytes(before, WithBatch(empty, std::span(rows).first(end - 40))));
    }
  }
}

// Doubling every weight changes no area, and takes the weights through every width.
TEST(PackedHistogram, GivesTheSameAreasAtEveryWidthOfWeight) {
  Binary state = *Binary::Create({.bins = 100});
  state = WithBatch(state, RandomRows(state.settings(), Spread::kOrdinary, 200, 1));
  const Report expected = state.Compute();
  state = WithBatch(state.Empty(), [&] {
    std::vector<Row> rows = RandomRows(state.settings(), Spread::kOrdinary, 200, 1);
    for (Row& row : rows) row.weight = 0x1p20;
    return rows;
  }());
  for (int doublings = 0; doublings < 50; ++doublings) {
    ASSERT_TRUE(Succeeds(state.Merge(state)));
    state = Binary::Parse(state.Serialize()).value();
    const Report report = state.Compute();
    for (const char* name : {"roc_auc", "roc_auc_low", "average_precision", "average_precision_low",
                             "average_precision_high"})
      ASSERT_EQ(*report.Get(name), *expected.Get(name)) << name << " after " << doublings;
  }
}

}  // namespace
}  // namespace tallymark::test
