// Classes as integers or as a dictionary's codes give the bytes of their names, row by row.

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "tallymark/multiclass.h"

namespace tallymark::test {
namespace {

// Runs of one class, up to `longest` long, from `classes` of them that start at `least`.
template <class T>
std::vector<T> LabelRuns(size_t rows, int64_t least, int classes, size_t longest, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<T> labels;
  while (labels.size() < rows) {
    // The later classes turn up late, so that the table has to grow.
    const uint64_t known = 1 + static_cast<uint64_t>(classes) * labels.size() / rows;
    const uint64_t label = static_cast<uint64_t>(least) + (random() % known + known) % classes;
    labels.insert(labels.end(), 1 + random() % longest, static_cast<T>(label));
  }
  labels.resize(rows);
  return labels;
}

template <class Truth, class Prediction>
void ExpectBytesOfNames(const Multiclass& blank, const std::vector<Truth>& truths,
                        const std::vector<Prediction>& predictions,
                        const std::vector<double>& weights = {}) {
  Multiclass fast = blank;
  Multiclass slow = blank;
  std::vector<ClassRow> rows;
  rows.reserve(truths.size());
  for (size_t row = 0; row < truths.size(); ++row)
    rows.emplace_back(truths[row], predictions[row], weights.empty() ? 1 : weights[row]);
  EXPECT_EQ(fast.AddBatch(truths, predictions, weights.empty() ? Column() : weights),
            slow.AddBatch(rows));
  EXPECT_EQ(fast.Serialize(), slow.Serialize());
  EXPECT_EQ(fast.ComputeSums().totals, slow.ComputeSums().totals);
}

template <class T>
class IntegerLabels : public testing::Test {};
using LabelTypes =
    testing::Types<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>;
TYPED_TEST_SUITE(IntegerLabels, LabelTypes);

TYPED_TEST(IntegerLabels, GiveTheBytesOfTheirNames) {
  using TypeLimits = std::numeric_limits<TypeParam>;
  // Each of these would pass for a small class if its high bits were dropped, or its sign.
  const std::vector<TypeParam> odd = {TypeLimits::max(), TypeLimits::min(),
                                      static_cast<TypeParam>(-100), static_cast<TypeParam>(65537),
                                      static_cast<TypeParam>((int64_t{1} << 32) + 1)};
  for (const size_t longest : {1, 40}) {
    for (const OptionValue& ignore : std::vector<OptionValue>{{}, -100, 255, 65535, 1, "01"}) {
      auto truths = LabelRuns<TypeParam>(2100, TypeLimits::is_signed ? -2 : 0, 21, longest, 1);
      auto predictions = LabelRuns<int64_t>(2100, 0, 23, longest, 2);
      for (size_t place = 0; place < odd.size(); ++place) truths[256 * place + 7] = odd[place];
      predictions[7] = predictions[519] = 100'000;
      const Multiclass blank = *Multiclass::Create({.ignore = ignore});
      ExpectBytesOfNames(blank, truths, predictions);
      ExpectBytesOfNames(blank, predictions, truths);
    }
  }
}

TEST(LabelColumns, MayBeManyOrFarApart) {
  for (const auto& [least, classes] : {std::pair(0, 255), {-150, 300}, {5000, 3}, {0, 50'000}}) {
    ExpectBytesOfNames({}, LabelRuns<int>(16'000, least, classes, 1, 3),
                       LabelRuns<int>(16'000, least, classes, 3, 4));
  }
}

TEST(LabelColumns, MayAllBeIgnored) {
  ExpectBytesOfNames(*Multiclass::Create({.ignore = 255}), std::vector<uint8_t>(1000, 255),
                     LabelRuns<uint8_t>(1000, 0, 200, 1, 5));
}

TEST(LabelColumns, TakeWeightsAndIntervals) {
  const auto truths = LabelRuns<int>(1000, 0, 5, 3, 6);
  const auto predictions = LabelRuns<uint8_t>(1000, 0, 5, 3, 7);
  std::vector<double> weights;
  while (weights.size() < 1000) weights.insert(weights.end(), {0.1, 0, -1, NAN, 1e15, 1e16, 3, 1});
  for (const bool intervals : {false, true}) {
    const Multiclass blank = *Multiclass::Create({.intervals = intervals, .ignore = 2});
    ExpectBytesOfNames(blank, truths, predictions, weights);
    ExpectBytesOfNames(blank, truths, predictions);
  }
}

TEST(LabelColumns, TakeClusters) {
  const auto truths = LabelRuns<int>(3000, 0, 5, 3, 8);
  const auto predictions = LabelRuns<uint8_t>(3000, 0, 5, 3, 9);
  const auto images = LabelRuns<int>(3000, 0, 9, 600, 10);
  Multiclass fast = *Multiclass::Create({.ignore = 2, .cluster = true});
  Multiclass slow = fast;
  fast.AddBatch(truths, predictions, Clusters(images));
  for (size_t row = 0; row < truths.size(); ++row)
    slow.Add(truths[row], predictions[row], Cluster(images[row]));
  EXPECT_EQ(fast.Serialize(), slow.Serialize());
}

TEST(LabelColumns, GoBesideScores) {
  const ScoreOrder order({"10", "9"});
  Multiclass state = *Multiclass::Create({.classes = {"10", "9"}, .ignore = -100});
  const std::vector<double> scores = {0.9, 0.1, 0.8, 0.2, 0.5, 0.5, 0.5, 0.5};
  EXPECT_EQ(state.AddBatch(std::vector{10, 9, -100, 8}, order.Scores(scores)), 3);
  EXPECT_EQ(*state.Compute().Get("accuracy"), 0.5);
  EXPECT_EQ(state.rejected()[Rejection::kUnknownLabel], 1);
}

TEST(LabelColumns, AreNotFloatsOrOfUnequalLengths) {
  Multiclass state;
  EXPECT_EQ(state.AddBatch(std::vector{1.0}, std::vector{1}), 0);
  EXPECT_EQ(state.AddBatch(std::vector{1, 2}, std::vector{1}), 0);
  EXPECT_EQ(state.rejected()[Rejection::kMalformed], 1);
  EXPECT_EQ(state.rejected()[Rejection::kUnequalLengths], 2);
}

TEST(LabelColumns, MergeAndSubtractWithWeighedRows) {
  const auto truths = LabelRuns<int>(2000, 0, 6, 1, 11);
  const auto predictions = LabelRuns<int>(2000, 3, 6, 1, 12);
  Multiclass counted, weighed, named;
  counted.AddBatch(truths, predictions);
  weighed.AddBatch(predictions, truths, std::vector<double>(2000, 0.5));
  weighed.Add(3, 3, 0.25);
  named = *Multiclass::Parse(counted.Serialize());
  Multiclass expected = weighed;
  ASSERT_TRUE(expected.Merge(named).ok());
  for (const Multiclass* added : {&counted, &named}) {
    for (const Multiclass* taken : {&counted, &named}) {
      Multiclass total = weighed;
      ASSERT_TRUE(total.Merge(*added).ok());
      EXPECT_EQ(total.Serialize(), expected.Serialize());
      ASSERT_TRUE(total.Subtract(*taken).ok());
      EXPECT_EQ(total.Serialize(), weighed.Serialize());
      EXPECT_FALSE(total.Subtract(*taken).ok());
    }
  }
}

TEST(LabelColumns, OfADictionaryGiveTheBytesOfTheirNames) {
  const std::vector<std::string> names = {"cat", "", "void", "dog", "cat", "7"};
  const auto true_codes = LabelRuns<int32_t>(1500, 0, 6, 2, 13);
  const auto predicted_codes = LabelRuns<int32_t>(1500, 0, 6, 2, 14);
  const TextColumn truths = *TextColumn::Dictionary(true_codes, names);
  const TextColumn predictions = *TextColumn::Dictionary(predicted_codes, names);
  for (const char* ignore : {"void", "3"}) {
    Multiclass fast = *Multiclass::Create({.ignore = ignore});
    Multiclass slow = fast;
    fast.AddBatch(truths, predictions);
    fast.AddBatch(truths, predicted_codes);
    for (size_t row = 0; row < truths.size(); ++row) {
      slow.Add(truths[row], predictions[row]);
      slow.Add(truths[row], predicted_codes[row]);
    }
    EXPECT_EQ(fast.Serialize(), slow.Serialize());
  }
}

}  // namespace
}  // namespace tallymark::test
