#ifndef TALLYMARK_TASKS_PAIRED_METRICS_H_
#define TALLYMARK_TASKS_PAIRED_METRICS_H_

// The metrics of two models on the same rows. For a loss, they are its mean for
// model a, that for model b, and the mean of b's less a's.

#include <span>
#include <string_view>

#include "tallymark/extending/losses.h"
#include "tallymark/extending/metric.h"
#include "tallymark/internal/joined.h"

namespace tallymark::internal {

enum class Side { kA, kB, kDifference };

using LossFunction = void (*)(const Block&, std::span<double>);

// A row is in the domain only if it is so for both models.
void PairedLosses(LossFunction loss, Side side, const Block& block, std::span<double> losses);

template <Side OfSide>
inline constexpr std::string_view kSideSuffix = OfSide == Side::kA   ? "_a"
                                                : OfSide == Side::kB ? "_b"
                                                                     : "_difference";

template <Side OfSide>
inline constexpr std::string_view kSideTitle = OfSide == Side::kA   ? " of a"
                                               : OfSide == Side::kB ? " of b"
                                                                    : ", b − a";

// The three metrics of a loss stand together among the headlines, with the difference first.
constexpr int HeadlineOf(int rank, Side side) {
  return 10 * rank + (side == Side::kDifference ? 1 : side == Side::kA ? 2 : 3);
}

template <class Loss, Side OfSide>
struct PairedLoss {
  static constexpr std::string_view kId = kJoined<Loss::kId, kSideSuffix<OfSide>>;
  static constexpr ScoreUse kScoreUse = ScoreUseOf<Loss>();

  static void Compute(const Block& block, std::span<double> losses) {
    PairedLosses(Loss::Compute, OfSide, block, losses);
  }
};

constexpr intervals::Shape ShapeOf(Side side, bool is_rate) {
  using intervals::Shape;
  if (side == Side::kDifference) return is_rate ? Shape::kRateDifference : Shape::kSigned;
  return is_rate ? Shape::kRate : Shape::kPositive;
}

// `Single` is the metric for one model, and `Rank` places it among the headlines.
template <class Single, Side OfSide, int Rank>
struct PairedNames {
  static constexpr std::string_view kName = Single::kInfo.name;
  static constexpr std::string_view kTitle = Single::kInfo.title;
  static constexpr MetricInfo kInfo = {kJoined<kName, kSideSuffix<OfSide>>,
                                       OfSide == Side::kA   ? "of the first model"
                                       : OfSide == Side::kB ? "of the second model"
                                                            : "the second model's less the first's",
                                       "",
                                       Single::kInfo.better,
                                       kJoined<kTitle, kSideTitle<OfSide>>,
                                       HeadlineOf(Rank, OfSide),
                                       kName};
};

template <class Single, Side OfSide, int Rank>
inline constexpr MetricInfo kPairedInfo = PairedNames<Single, OfSide, Rank>::kInfo;

// For a metric that is the mean of `Loss`.
template <class Single, class Loss, Side OfSide, int Rank>
struct PairedMean : MeanOf<PairedLoss<Loss, OfSide>, Single::kTask,
                           ShapeOf(OfSide, std::is_same_v<Loss, losses::Hit>)> {
  static constexpr MetricInfo kInfo = kPairedInfo<Single, OfSide, Rank>;
};

// The normal interval of the difference of two figures that are from 0 to 1.
Interval IntervalOfDifference(double difference, double standard_error, double effective_rows,
                              const Settings& settings);

// 1 where only b is right, and -1 where only a is.
using HitDifference = PairedLoss<losses::Hit, Side::kDifference>;

struct OnlyARight : BinaryMetric {
  static constexpr MetricInfo kInfo = {"only_a_right", "rows that only the first model gets right"};
  static MetricValue Compute(const statistics::LossSum<HitDifference>& hits);
};

struct OnlyBRight : BinaryMetric {
  static constexpr MetricInfo kInfo = {"only_b_right",
                                       "rows that only the second model gets right"};
  static MetricValue Compute(const statistics::LossSum<HitDifference>& hits);
};

struct McNemar : BinaryMetric {
  static constexpr MetricInfo kInfo = {
      "mcnemar_p",
      "the chance of so uneven a split of those, if the models are equally accurate",
      "",
      Better::kNeither,
      "McNemar's p",
      20};
  static MetricValue Compute(const statistics::LossSum<HitDifference>& hits,
                             const statistics::LossSpread<HitDifference>& spread);
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_TASKS_PAIRED_METRICS_H_
