#include <array>

#include "kernels/terms.h"
#include "metrics/areas.h"
#include "metrics/formulas.h"
#include "tallymark/extending/binary_metrics.h"
#include "tasks/binary/options.h"

namespace tallymark {
namespace {

const internal::Separation& SeparationOf(const statistics::ScoreHistogram& scores,
                                         Reading& reading) {
  return reading.Shared<internal::Separation>(scores, reading.Shared<internal::Cuts>(scores));
}

}  // namespace

MetricValue LogLoss::Compute(const statistics::CrossEntropy& losses, const statistics::Weight& w) {
  return Mean(losses.total, w);
}

MetricValue Brier::Compute(const statistics::SquaredProbabilityError& losses,
                           const statistics::Weight& w) {
  return Mean(losses.total, w);
}

MetricValue NormalizedEntropy::Compute(const statistics::CrossEntropy& losses,
                                       const statistics::Confusion& confusion) {
  using internal::Dyadic;
  const Dyadic positives = Dyadic(confusion.tp) + Dyadic(confusion.fn);
  const Dyadic negatives = Dyadic(confusion.fp) + Dyadic(confusion.tn);
  const Dyadic all = positives + negatives;
  if (all.sign() == 0) return MetricValue::Undefined(internal::kNoRows);
  if (positives.sign() == 0 || negatives.sign() == 0)
    return MetricValue::Undefined("all rows are of one class");
  if (!losses.total.IsFinite()) return internal::InfiniteTerm(1);

  // The two losses of always predicting the rarer class's share.
  const Dyadic& rare = (positives - negatives).sign() < 0 ? positives : negatives;
  const double share = Quotient(rare, all);
  using Few = std::array<double, internal::kMaxLanes>;
  Few of_class;
  ComputeTerms(internal::Term::kProbabilityLogLoss, Few{1, 0}.data(), Few{share, share}.data(), 2,
               of_class.data());
  return internal::Ratio(Dyadic(losses.total),
                         rare * Dyadic(of_class[0]) + (all - rare) * Dyadic(of_class[1]), {});
}

MetricValue CalibrationError::Compute(const statistics::Calibration& table) {
  using internal::Dyadic;
  Dyadic gaps;
  Dyadic weight;
  for (size_t bin = 0; bin < table.bins(); ++bin) {
    const Dyadic positives(table.at(bin, table.kPositives));
    const Dyadic gap = positives - Dyadic(table.at(bin, table.kProbabilities));
    gaps = gap.sign() > 0 ? gaps + gap : gaps - gap;
    weight = weight + positives + Dyadic(table.at(bin, table.kNegatives));
  }
  return internal::Ratio(gaps, weight, internal::kNoRows);
}

MetricValue KsStatistic::Compute(const statistics::ScoreHistogram& scores, Reading& reading) {
  return SeparationOf(scores, reading).estimate;
}

MetricValue KsStatisticLow::Compute(const statistics::ScoreHistogram& scores, Reading& reading) {
  return SeparationOf(scores, reading).low;
}

MetricValue KsStatisticHigh::Compute(const statistics::ScoreHistogram& scores, Reading& reading) {
  return SeparationOf(scores, reading).high;
}

MetricValue RocAuc::Compute(const statistics::ScoreHistogram& scores, Reading& reading) {
  return reading.Shared<internal::Areas>(scores).roc.estimate;
}

MetricValue RocAucLow::Compute(const statistics::ScoreHistogram& scores, Reading& reading) {
  return reading.Shared<internal::Areas>(scores).roc.low;
}

MetricValue RocAucHigh::Compute(const statistics::ScoreHistogram& scores, Reading& reading) {
  return reading.Shared<internal::Areas>(scores).roc.high;
}

MetricValue AveragePrecision::Compute(const statistics::ScoreHistogram& scores, Reading& reading) {
  return reading.Shared<internal::Areas>(scores).precision_recall.estimate;
}

MetricValue AveragePrecisionLow::Compute(const statistics::ScoreHistogram& scores,
                                         Reading& reading) {
  return reading.Shared<internal::Areas>(scores).precision_recall.low;
}

MetricValue AveragePrecisionHigh::Compute(const statistics::ScoreHistogram& scores,
                                          Reading& reading) {
  return reading.Shared<internal::Areas>(scores).precision_recall.high;
}

MetricValue CalibrationRatio::Compute(const statistics::ProbabilitySum& probabilities,
                                      const statistics::Confusion& confusion) {
  using internal::Dyadic;
  return internal::Ratio(Dyadic(probabilities.total), Dyadic(confusion.tp) + Dyadic(confusion.fn),
                         "no row is positive");
}

MetricValue internal::FromRanks(RankFigure figure, Bound bound,
                                const statistics::ScoreHistogram& scores, Reading& reading) {
  const auto part = [bound](const Bounded& all) {
    return bound == Bound::kNone ? all.estimate : bound == Bound::kLow ? all.low : all.high;
  };
  if (figure == RankFigure::kGini) return part(reading.Shared<Areas>(scores).gini);
  const auto& cuts = reading.Shared<Cuts>(scores);
  const Settings& settings = reading.settings();
  if (figure == RankFigure::kPartialAuc)
    return part(reading.Shared<PartialArea>(scores, cuts, settings.Get(tasks::kMaxFpr).number()));
  const auto& top = reading.Shared<TopShare>(scores, cuts, settings.Get(tasks::kTopShare).number());
  return part(figure == RankFigure::kGain ? top.gain : top.lift);
}

std::optional<Interval> intervals::DeLongOfGini::Compute(
    const statistics::ScoreHistogram& scores, const statistics::SquaredConfusion& squares,
    Reading& reading) {
  const std::optional<Interval> area = DeLong::Compute(scores, squares, reading);
  if (!area) return std::nullopt;
  return Interval{2 * area->lower - 1, 2 * area->upper - 1, 2 * area->standard_error,
                  area->effective_rows};
}

}  // namespace tallymark
