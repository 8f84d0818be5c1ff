// The frozen states, made again on every instruction set and in every
// floating-point mode.

#include <bit>
#include <cfenv>
#include <optional>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "frozen/frozen.h"
#include "support/matchers.h"
#include "support/random_rows.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/binary.h"
#include "tallymark/estimate.h"
#include "tallymark/multiclass.h"
#include "tallymark/paired.h"
#include "tallymark/regression.h"

namespace tallymark::test {
namespace {

std::vector<std::optional<uint64_t>> MetricBits(const Report& report) {
  std::vector<std::optional<uint64_t>> bits;
  for (const Report::Entry& entry : report.metrics) {
    bits.push_back(entry.value ? std::optional(std::bit_cast<uint64_t>(*entry.value))
                               : std::nullopt);
  }
  return bits;
}

template <class Accumulator>
void ExpectFrozen(const std::string& name, const Accumulator& empty, Spread spread) {
  SCOPED_TRACE(name);
  const auto rows = [&] {
    if constexpr (std::is_same_v<Accumulator, Multiclass>) {
      return RandomClassRows(empty.settings(), spread, 603, 42);
    } else if constexpr (std::is_same_v<typename Accumulator::Row, PairedRow>) {
      return RandomPairedRows(empty.settings(), spread, 603, 42);
    } else {
      return RandomRows(empty.settings(), spread, 1203, 42);
    }
  }();
  const std::string frozen = FrozenState(name, WithBatch(empty, rows).Serialize());
  const absl::StatusOr<Accumulator> parsed = Accumulator::Parse(frozen);
  ASSERT_TRUE(Succeeds(parsed));
  const auto metrics = MetricBits(parsed->Compute());

  InEveryMode([&] {
    Accumulator single = empty;
    for (const auto& row : rows) AddOne(single, row);
    EXPECT_TRUE(WithBatch(empty, rows).Serialize() == frozen);
    EXPECT_TRUE(single.Serialize() == frozen);
    EXPECT_EQ(MetricBits(single.Compute()), metrics);
  });
}

TEST(SameBytes, AllHasTheMetricsOfTheFirstRelease) {
  const auto bytes = [](const char* task, const char* metrics) {
    return AnyAccumulator::Create(task, {{"metrics", metrics}})->Serialize();
  };
  EXPECT_TRUE(bytes("binary", "all") == bytes("binary",
                                              "default,majority_accuracy,normalized_entropy,ece,ks,"
                                              "ks_statistic_low,ks_statistic_high"));
  EXPECT_TRUE(bytes("paired_binary", "all") == bytes("paired_binary", "default"));
  const Binary everything = *Binary::Create({.metrics = {"everything"}});
  EXPECT_FALSE(everything.Serialize() == bytes("binary", "all"));
  EXPECT_TRUE(everything.Narrow({"all"})->Serialize() == bytes("binary", "all"));
}

Regression EveryRegressionStatistic() {
  return *Regression::Create({.metrics = {"default", "msle", "r2_2", "r2_3", "r2_4", "r2_6",
                                          "pearson", "r2_7", "r2_8", "bias", "wape", "smape"}});
}

TEST(SameBytes, Regression) {
  ExpectFrozen("regression-default", Regression(), Spread::kOrdinary);
  ExpectFrozen("regression-weighted", EveryRegressionStatistic(), Spread::kWeighted);
  ExpectFrozen("regression-wide", EveryRegressionStatistic(), Spread::kWide);
  ExpectFrozen("regression-extreme", EveryRegressionStatistic(), Spread::kExtreme);
  ExpectFrozen("regression-dirty", EveryRegressionStatistic(), Spread::kDirty);
}

TEST(SameBytes, LossesQuantilesAndIntervals) {
  const auto regression = [](double power) {
    return *Regression::Create(
        {.metrics = {"default", "bias", "smape", "max_error", "p90_absolute_error", "pinball",
                     "huber", "poisson_deviance", "gamma_deviance", "tweedie_deviance"},
         .quantile = 0.9,
         .huber_delta = 0.5,
         .tweedie_power = power,
         .bins = 64,
         .intervals = true});
  };
  ExpectFrozen("regression-losses", regression(1.5), Spread::kDirty);
  ExpectFrozen("regression-losses-extreme", regression(-0.5), Spread::kExtreme);
  const std::vector<std::string> metrics = {"default", "ece", "ks", "normalized_entropy"};
  ExpectFrozen("binary-intervals",
               *Binary::Create({metrics, ScoreKind::kLogit, {}, 1, 64, 7, true}),
               Spread::kWeighted);
  ExpectFrozen("multiclass-intervals",
               *Multiclass::Create(
                   {.metrics = {"default", "ece"}, .classes = {"0", "1", "2"}, .confidence = 0.9}),
               Spread::kDirty);
}

TEST(SameBytes, Binary) {
  ExpectFrozen("binary-default", Binary(), Spread::kOrdinary);
  ExpectFrozen("binary-extreme", *Binary::Create({.threshold = 0x1p-1050, .bins = 64}),
               Spread::kExtreme);
  ExpectFrozen("binary-dirty", *Binary::Create({.beta = 2, .bins = 64}), Spread::kDirty);
  ExpectFrozen("binary-logit", *Binary::Create({.score_kind = ScoreKind::kLogit, .bins = 64}),
               Spread::kWeighted);
  ExpectFrozen("binary-logit-wide", *Binary::Create({.score_kind = ScoreKind::kLogit, .bins = 64}),
               Spread::kWide);
  ExpectFrozen("binary-raw", *Binary::Create({.score_kind = ScoreKind::kRaw, .bins = 64}),
               Spread::kExtreme);
  ExpectFrozen("binary-label", *Binary::Create({.score_kind = ScoreKind::kLabel}), Spread::kDirty);
}

TEST(SameBytes, ExactAndFittedBins) {
  const NamedOptions exact = {{"max_fpr", 0.25}, {"top_share", 0.05}};
  ExpectFrozen("binary-exact",
               *Binary::Create({.metrics = {"roc_auc", "average_precision", "calibration_ratio",
                                            "gini", "partial_auc", "gain", "lift"},
                                .bins = kExactBins,
                                .by_name = exact}),
               Spread::kDirty);
  // Enough rows for the sort to use vectors, where there are any.
  for (const Spread spread : {Spread::kOrdinary, Spread::kWeighted}) {
    const auto rows = RandomRows({.task = Task::kBinary}, spread, 3000, 1);
    const Binary state =
        WithBatch(*Binary::Create({.metrics = {"gini"}, .bins = kExactBins}), rows);
    const std::string bytes = state.Serialize();
    InEveryMode([&] { EXPECT_TRUE(state.Serialize() == bytes); });
  }
  std::vector<double> reference;
  for (const Row& row : RandomRows({.task = Task::kBinary}, Spread::kExtreme, 500, 7))
    reference.push_back(row.prediction);
  const auto fitted = [&] { return *Binary::Create({.bins = 96, .bins_from = reference}); };
  ExpectFrozen("binary-fitted", fitted(), Spread::kWide);
  const std::string empty = fitted().Serialize();
  InEveryMode([&] { EXPECT_TRUE(fitted().Serialize() == empty); });
}

TEST(SameBytes, Multiclass) {
  const auto scored = [](ScoreKind kind) {
    return *Multiclass::Create({.metrics = {"default", "roc_auc_macro"},
                                .classes = {"0", "1", "2"},
                                .score_kind = kind,
                                .bins = 16});
  };
  ExpectFrozen("multiclass-label", Multiclass(), Spread::kDirty);
  ExpectFrozen("multiclass-probability", scored(ScoreKind::kProbability), Spread::kExtreme);
  ExpectFrozen("multiclass-logit", scored(ScoreKind::kLogit), Spread::kDirty);
}

TEST(SameBytes, Paired) {
  ExpectFrozen("paired-regression", PairedRegression(), Spread::kDirty);
  ExpectFrozen("paired-binary", PairedBinary(), Spread::kDirty);
  const auto areas = [](uint32_t bins) {
    return *PairedBinary::Create({.metrics = {"roc_auc", "f1"}, .bins = bins});
  };
  ExpectFrozen("paired-areas", areas(kDefaultBins), Spread::kDirty);
  ExpectFrozen("paired-areas-coarse", areas(100), Spread::kOrdinary);
}

TEST(SameBytes, Estimates) {
  ExpectFrozen("binary-with-estimate",
               *BinaryWithEstimate::Create({.score_kind = ScoreKind::kLogit, .bins = 50}),
               Spread::kDirty);
  const auto alone = [] {
    EstimatedBinary estimate;
    estimate.AddBatch(std::array{0.0, 1e-30, 0.1, 0.3, 0.3, 0.9, 1.0, 2.0});
    return estimate.Serialize();
  };
  const std::string frozen = FrozenState("estimated-binary", alone());
  InEveryMode([&] { EXPECT_TRUE(alone() == frozen); });
}

TEST(SameBytes, IgnoredAndClippedRows) {
  ExpectFrozen("multiclass-ignore", *Multiclass::Create({.ignore = 3}), Spread::kDirty);
  const std::vector<Row> rows = {{1, 0.75},       {-100, 0.5}, {1, 1.00001},
                                 {0, -0x1p-1050}, {0, 7},      {0, 0.875}};
  const Binary empty = *Binary::Create({.ignore = -100, .clip = true});
  const std::string frozen = FrozenState("binary-ignore-clip", WithBatch(empty, rows).Serialize());
  InEveryMode([&] { EXPECT_TRUE(WithBatch(empty, rows).Serialize() == frozen); });
}

TEST(SameBytes, SubnormalFloatsSurviveFlushToZero) {
  const std::vector<float> truths = {0x1p-140F, -0x1.8p-130F, 1};
  const std::vector<float> predictions = {0, 0x1p-149F, 2};
  const Regression expected =
      WithBatch(Regression(), {{{0x1p-140, 0}, {-0x1.8p-130, 0x1p-149}, {1, 2}}});
  const absl::Cleanup restore = [] { std::fesetenv(FE_DFL_ENV); };
  FlushToZero();
  Regression batch;
  Regression single;
  batch.AddBatch(truths, predictions);
  for (size_t row = 0; row < truths.size(); ++row) single.Add(truths[row], predictions[row]);
  EXPECT_TRUE(SameBytes(batch, expected));
  EXPECT_TRUE(SameBytes(single, expected));
}

}  // namespace
}  // namespace tallymark::test
