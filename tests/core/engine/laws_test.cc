#include "support/laws.h"

#include "tallymark/binary.h"
#include "tallymark/regression.h"

namespace tallymark::test {

struct DefaultRegression : AccumulatorSubject<DefaultRegression> {
  static Regression Make() { return {}; }
  static Regression Mismatched() { return *Regression::Create({.metrics = {"mae"}}); }
};

struct FullRegression : AccumulatorSubject<FullRegression> {
  static Regression Make() {
    return *Regression::Create(
        {.metrics = {"all"}, .tweedie_power = 1.5, .bins = 50, .intervals = true});
  }
  static Regression Mismatched() { return {}; }
};

// All but max_error, which cannot subtract.
struct SubtractableRegression : AccumulatorSubject<SubtractableRegression> {
  static Regression Make() {
    std::vector<std::string> metrics;
    for (const MetricInfo& info : Regression::AvailableMetrics()) metrics.emplace_back(info.name);
    std::erase(metrics, "max_error");
    return *Regression::Create({.metrics = metrics, .intervals = true});
  }
  static Regression Mismatched() { return {}; }
};

template <ScoreKind Kind>
struct FullBinary : AccumulatorSubject<FullBinary<Kind>> {
  static Binary Make() {
    return *Binary::Create({.metrics = {"everything"}, .score_kind = Kind, .intervals = true});
  }
  static Binary Mismatched() {
    return *Binary::Create({.metrics = {"everything"}, .score_kind = Kind});
  }
};

template <ScoreKind Kind, uint32_t Bins = kDefaultBins>
struct BinaryOf : AccumulatorSubject<BinaryOf<Kind, Bins>> {
  static constexpr bool kCoarsens = Bins < 100;
  static Binary Make() { return *Binary::Create({.score_kind = Kind, .bins = Bins}); }
  static Binary Mismatched() {
    return *Binary::Create({.score_kind = Kind, .beta = 2, .bins = Bins});
  }
};

template <ScoreKind Kind>
struct FittedBinary : AccumulatorSubject<FittedBinary<Kind>> {
  static Binary FittedTo(std::vector<double> scores) {
    return *Binary::Create({.score_kind = Kind, .bins_from = std::move(scores)});
  }
  static Binary Make() { return FittedTo({0, 1e-300, 0.1, 0.5, 0.5, 0.75, 1}); }
  static Binary Mismatched() { return FittedTo({0, 1e-300, 0.2, 0.5, 0.75, 1}); }
};

using Accumulators =
    testing::Types<DefaultRegression, SubtractableRegression, FullBinary<ScoreKind::kLogit>,
                   BinaryOf<ScoreKind::kProbability>, BinaryOf<ScoreKind::kProbability, 50>,
                   BinaryOf<ScoreKind::kLogit>, BinaryOf<ScoreKind::kRaw, 9>,
                   BinaryOf<ScoreKind::kLabel>, BinaryOf<ScoreKind::kProbability, kExactBins>,
                   FittedBinary<ScoreKind::kProbability>, FittedBinary<ScoreKind::kRaw>>;
INSTANTIATE_TYPED_TEST_SUITE_P(Accumulators, Laws, Accumulators);
INSTANTIATE_TYPED_TEST_SUITE_P(WithMaximum, Laws, FullRegression);
INSTANTIATE_TYPED_TEST_SUITE_P(Accumulators, SubtractionLaws, Accumulators);

}  // namespace tallymark::test
