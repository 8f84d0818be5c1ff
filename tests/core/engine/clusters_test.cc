#include <bit>
#include <cmath>

#include "engine/cluster_groups.h"
#include "metrics/ranges.h"
#include "support/laws.h"
#include "support/matchers.h"
#include "support/random_rows.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/binary.h"
#include "tallymark/ids.h"
#include "tallymark/multiclass.h"
#include "tallymark/paired.h"
#include "tallymark/regression.h"

namespace tallymark::test {
namespace {

using internal::ClusterGroups;

struct ClusteredCase {
  std::string task;
  NamedOptions options;

  AnyAccumulator Make(bool clustered = true) const {
    NamedOptions all = options;
    all.insert({{"cluster", clustered}, {"metrics", "everything"}, {"bins", 16}});
    if (task == "multiclass" && !options.contains("classes")) all.erase("bins");
    return AnyAccumulator::Create(task, all).value();
  }
};

const std::vector<ClusteredCase>& ClusteredCases() {
  static const std::vector<ClusteredCase> cases = {
      {"regression", {}},        {"binary", {}},
      {"multiclass", {}},        {"multiclass", {{"classes", "a,b,c"}}},
      {"paired_regression", {}}, {"paired_binary", {}}};
  return cases;
}

// Weighted rows of any task, in 50 clusters.
std::vector<AnyRow> ClusteredRows(const AnyAccumulator& like, size_t count) {
  Random random(count);
  const auto share = [&] { return static_cast<double>(1 + random.Below(1023)) / 1024; };
  std::vector<AnyRow> rows(count);
  for (AnyRow& row : rows) {
    for (const ColumnInfo& column : RowColumns(like.settings())) {
      const ColumnType type = column.TypeIn(like.settings());
      if (type == ColumnType::kClass) row.texts.emplace_back(1, "abc"[random.Below(3)]);
      for (size_t k = 0; k < column.NumbersIn(like.settings()); ++k) {
        row.numbers.push_back(type == ColumnType::kCluster ? static_cast<double>(random.Below(50))
                              : type == ColumnType::kLabel ? static_cast<double>(random.Below(2))
                                                           : share());
      }
    }
    row.weight = static_cast<double>(random.Below(5)) / 2;
  }
  return rows;
}

AnyAccumulator OneByOne(AnyAccumulator state, std::span<const AnyRow> rows) {
  for (const AnyRow& row : rows) EXPECT_TRUE(state.Add(row));
  return state;
}

AnyAccumulator InColumns(AnyAccumulator state, std::span<const AnyRow> rows) {
  const auto infos = RowColumns(state.settings());
  std::vector<std::vector<double>> numbers(infos.size());
  std::vector<std::vector<std::string>> texts(infos.size());
  std::vector<double> weights;
  for (const AnyRow& row : rows) {
    for (size_t place = 0, text = 0, number = 0; place < infos.size(); ++place) {
      const size_t width = infos[place].NumbersIn(state.settings());
      if (width == 0) texts[place].push_back(row.texts[text++]);
      for (size_t k = 0; k < width; ++k) numbers[place].push_back(row.numbers[number++]);
    }
    weights.push_back(row.weight);
  }
  tallymark::Columns columns;
  for (size_t place = 0; place < infos.size(); ++place)
    columns.push_back(texts[place].empty() ? AnyColumn(numbers[place]) : AnyColumn(texts[place]));
  EXPECT_EQ(state.AddBatch(columns, weights), rows.size());
  return state;
}

TEST(Clusters, BytesDependOnlyOnTheRows) {
  for (const ClusteredCase& each : ClusteredCases()) {
    SCOPED_TRACE(each.task);
    const AnyAccumulator like = each.Make();
    std::vector<AnyRow> rows = ClusteredRows(like, 900);
    const AnyAccumulator whole = InColumns(like, rows);
    Random(1).Shuffle(rows);
    AnyAccumulator merged = OneByOne(like, std::span(rows).first(100));
    AnyAccumulator rest = InColumns(like, std::span(rows).subspan(100));
    rest.Compact();
    EXPECT_TRUE(Succeeds(merged.Merge(AnyAccumulator::Parse(rest.Serialize()).value())));
    EXPECT_TRUE(SameBytes(merged, whole));
    EXPECT_EQ(merged.Merge(each.Make(false)).message(),
              "the states differ in `cluster`: true and false");

    const std::string first(like.metrics().front().name);
    EXPECT_TRUE(SameBytes(*whole.Narrow({first}), InColumns(*like.Narrow({first}), rows)));
    AnyAccumulator narrow = *whole.Narrow({first});
    EXPECT_TRUE(Succeeds(narrow.Subtract(*rest.Narrow({first}))));
    EXPECT_TRUE(SameBytes(narrow, InColumns(narrow.Empty(), std::span(rows).first(100))));
  }
}

TEST(Clusters, ABatchOfManyChunksEqualsItsRows) {
  const AnyAccumulator like = ClusteredCase{"regression", {{"metrics", "r2"}}}.Make();
  const std::vector<AnyRow> rows = ClusteredRows(like, 16'385 + 40);
  EXPECT_TRUE(SameBytes(InColumns(like, rows), OneByOne(like, rows)));
}

// The reference makes a plain state anew from the rows outside each group.
TEST(Clusters, EveryMetricHasTheErrorOfLeavingEachGroupOut) {
  for (const ClusteredCase& each : ClusteredCases()) {
    const std::vector<AnyRow> rows = ClusteredRows(each.Make(), 400);
    const auto without = [&](size_t group) {
      std::vector<AnyRow> kept;
      for (AnyRow row : rows) {
        if (ClusterGroups::GroupOf(row.numbers.back()) == group) continue;
        row.numbers.pop_back();
        kept.push_back(row);
      }
      return InColumns(each.Make(false), kept).Compute();
    };
    std::vector<Report> replicates;
    for (size_t group = 0; group < ClusterGroups::kGroups; ++group) {
      const auto is_in = [&](const AnyRow& row) {
        return row.weight > 0 && ClusterGroups::GroupOf(row.numbers.back()) == group;
      };
      if (std::ranges::any_of(rows, is_in)) replicates.push_back(without(group));
    }
    const auto count = static_cast<double>(replicates.size());
    const Report plain = without(ClusterGroups::kGroups);
    const Report clustered = InColumns(each.Make(), rows).Compute();
    for (const Report::Entry& entry : clustered.metrics) {
      const std::string_view name = entry.info.name;
      SCOPED_TRACE(each.task + " " + std::string(name));
      if (entry.interval_method.empty()) {
        EXPECT_TRUE(name.ends_with("_p"));
        // Few bins leave some differences untested, with or without clusters.
        const Report::Entry& usual = *plain.Find(name);
        EXPECT_TRUE(usual.value ? entry.value != usual.value : entry.note == usual.note);
        continue;
      }
      EXPECT_EQ(entry.value, plain.Find(name)->value);
      EXPECT_EQ(entry.interval_method, "jackknife");
      if (internal::QuantileLevel(name)) continue;
      double mean = 0, squares = 0;
      for (const Report& rest : replicates) mean += rest.Get(name).value_or(NAN) / count;
      for (const Report& rest : replicates)
        squares += std::pow(rest.Get(name).value_or(NAN) - mean, 2);
      if (name == "max_error" || !(squares > 1e-28)) {
        EXPECT_FALSE(entry.interval);
        EXPECT_FALSE(entry.note.empty());
        continue;
      }
      ASSERT_TRUE(entry.interval);
      const bool is_total = internal::IsTotal(name);
      const double error =
          std::sqrt(squares * (is_total ? count / (count - 1) : (count - 1) / count));
      EXPECT_NEAR(entry.interval->standard_error, error, 1e-9 * error);
      EXPECT_EQ(entry.interval->effective_rows, count);
      EXPECT_LT(entry.interval->lower, *entry.value);
      EXPECT_GT(entry.interval->upper, *entry.value);
    }
  }
}

TEST(Clusters, ARowWithoutAValidClusterIsCounted) {
  AnyAccumulator state = ClusteredCases()[0].Make();
  EXPECT_EQ(state.Check({1, 2}), Rejection::kMalformed);
  EXPECT_FALSE(state.Add({1, 2}));
  EXPECT_FALSE(state.Add({1, 2, NAN}));
  EXPECT_FALSE(state.Add({1, 2, 0x1p53}));
  EXPECT_FALSE(state.Add({1, 2, 1.5}));
  const std::vector<double> ones(3, 1.0);
  EXPECT_EQ(state.AddBatch({ones, ones}), 0U);
  EXPECT_EQ(state.AddBatch({ones, ones, std::vector<double>{7, NAN, -INFINITY}}), 1U);
  EXPECT_EQ(state.rejected()[Rejection::kMissing], 2U);
  EXPECT_EQ(state.rejected()[Rejection::kMalformed], 7U);
  EXPECT_EQ(state.Compute().Find("mse")->note,
            "no interval: the clusters are too few, since all rows fall in one group");

  Regression typed = *Regression::Parse(state.Serialize());
  EXPECT_FALSE(typed.Add(1, 2));
  EXPECT_EQ(typed.AddBatch(ones, ones), 0U);
  EXPECT_FALSE(Multiclass::Create({.cluster = true})->Add("a", "b"));
  EXPECT_FALSE(Regression().Add(1, 2, Cluster(3)));
  EXPECT_FALSE(Multiclass().Add("a", "b", Cluster(3)));
}

TEST(Clusters, AnIgnoredRowNeedsNoCluster) {
  Regression numbers = *Regression::Create({.ignore = -100, .cluster = true});
  EXPECT_TRUE(numbers.Add(-100, 2, Cluster("")));
  numbers.AddBatch(std::array{1, -100}, std::array{1, 1}, Clusters(std::array{"", ""}));
  EXPECT_EQ(numbers.rejected().ignored, 2U);
  EXPECT_EQ(numbers.rejected()[Rejection::kMissing], 1U);

  Multiclass classes = *Multiclass::Create({.ignore = "skip", .cluster = true});
  EXPECT_TRUE(classes.Add("skip", "a", Cluster("")));
  EXPECT_EQ(classes.rejected().ignored, 1U);
}

TEST(Clusters, TypedClassesHaveTheBytesOfAnyAccumulator) {
  const std::array ann = {"ann"};
  Multiclass classes = *Multiclass::Create({.cluster = true});
  AnyAccumulator any_classes = classes;
  classes.Add("a", "b", Cluster("ann"), 2);
  classes.AddBatch(std::array{ClassRow("a", "b", 2)}, Clusters(ann));
  const std::vector<std::string> truths(2, "a"), predictions(2, "b");
  any_classes.AddBatch({truths, predictions, Clusters(std::array{"ann", "ann"})}, std::array{2, 2});
  EXPECT_EQ(classes.rows(), 2U);
  EXPECT_EQ(classes.Serialize(), any_classes.Serialize());

  PairedBinary pair = *PairedBinary::Create({.cluster = true});
  AnyAccumulator any_pair = pair;
  pair.Add(1, 0.25, 0.75, Cluster("ann"));
  pair.AddBatch(std::array{1}, std::array{0.25}, std::array{0.75}, Clusters(ann));
  for (int row = 0; row < 2; ++row) any_pair.Add(AnyRow({1, 0.25, 0.75, Cluster("ann")}));
  EXPECT_EQ(pair.rows(), 2U);
  EXPECT_EQ(pair.Serialize(), any_pair.Serialize());
}

TEST(Clusters, AnIdHasOneNumberHoweverItWasSaved) {
  for (const char* id : {"100000", "100000.0", "1e+05"}) EXPECT_EQ(double{Cluster(id)}, 100000);
  EXPECT_EQ(double{Cluster("-7")}, -7);
  EXPECT_EQ(double{Cluster("0")}, 0);
  EXPECT_TRUE(std::isnan(double{Cluster("")}));
  EXPECT_NE(double{Cluster("007")}, 7);
  EXPECT_NE(double{Cluster("9007199254740993")}, double{Cluster("9007199254740992")});
  EXPECT_EQ(double{Cluster(INT64_MAX)}, double{Cluster("9223372036854775807")});
}

}  // namespace

template <class Typed>
struct InClusters : AccumulatorSubject<InClusters<Typed>> {
  static constexpr bool kCoarsens = std::is_same_v<Typed, Binary>;

  static Typed Make(bool cluster = true) {
    return *Typed::Create(
        {.metrics = {kCoarsens ? "roc_auc" : "r2"}, .bins = 20, .cluster = cluster});
  }
  static Typed Mismatched() { return Make(false); }
  static uint64_t IdOf(const Row& row) { return std::bit_cast<uint64_t>(row.prediction) % 47; }
  static void Add(Typed& state, const Row& row) {
    state.Add(row.truth, row.prediction, Cluster(IdOf(row)), row.weight);
  }
  static void AddBatch(Typed& state, std::span<const Row> rows) {
    const Columns columns(rows);
    std::vector<uint64_t> ids(rows.size());
    std::ranges::transform(rows, ids.begin(), IdOf);
    state.AddBatch(columns.truths, columns.predictions, Clusters(ids), columns.weights);
  }
};

using ClusteredTypes = testing::Types<InClusters<Regression>, InClusters<Binary>>;
INSTANTIATE_TYPED_TEST_SUITE_P(Clustered, Laws, ClusteredTypes);
INSTANTIATE_TYPED_TEST_SUITE_P(Clustered, SubtractionLaws, ClusteredTypes);

}  // namespace tallymark::test
