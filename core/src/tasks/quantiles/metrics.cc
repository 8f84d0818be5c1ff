#include "tasks/quantiles/metrics.h"

#include "metrics/formulas.h"
#include "tallymark/text.h"

namespace tallymark::quantiles {
namespace {

using internal::Dyadic;

MetricValue WithCrossings(MetricValue value, const CrossedRows& crossed) {
  if (crossed.rows > 0) {
    value.Remark(text::Cat("the quantiles of ", text::Counted(crossed.rows, "row"),
                           " cross, and are scored as given"));
  }
  return value;
}

MetricValue OfInterval(const internal::LossTotal& terms, const Weight& w,
                       const CrossedRows& crossed, const Settings& settings) {
  if (settings.outputs.size() < 2) return MetricValue::Undefined("it takes at least two `levels`");
  return WithCrossings(Mean(terms.sum.total, w), crossed);
}

}  // namespace

MetricValue PinballOfLevel::Compute(const LevelLosses& losses, const Weight& w, Reading& reading) {
  return Mean(losses.each[reading.output()].total, w);
}

std::optional<Interval> PinballOfLevel::Sampling::Compute(const LevelSpreads& spreads,
                                                          Reading& reading) {
  return intervals::OfMean(spreads.each[reading.output()], intervals::Shape::kPositive,
                           *reading.settings().confidence);
}

MetricValue MeanPinball::Compute(const LevelLosses& losses, const Weight& w,
                                 const CrossedRows& crossed) {
  statistics::MagnitudeSum all;
  Weight of_all;
  for (const statistics::MagnitudeSum& level : losses.each) {
    all.Merge(level);
    of_all.Merge(w);
  }
  return WithCrossings(Mean(all.total, of_all), crossed);
}

MetricValue Coverage::Compute(const LossSum<Covered>& covered, const Weight& w,
                              const CrossedRows& crossed, Reading& reading) {
  return OfInterval(covered, w, crossed, reading.settings());
}

MetricValue IntervalWidth::Compute(const LossSum<Width>& widths, const Weight& w,
                                   const CrossedRows& crossed, Reading& reading) {
  return OfInterval(widths, w, crossed, reading.settings());
}

MetricValue LevelError::Compute(const internal::PerOutput<LossSum<Under>>& under, const Weight& w,
                                Reading& reading) {
  const std::vector<double>& levels = LevelsIn(reading.settings());
  const Dyadic weight(w.total);
  Dyadic gaps;
  for (size_t level = 0; level < levels.size(); ++level) {
    const Dyadic gap = Dyadic(under.Of(level).sum.total) - Dyadic(levels[level]) * weight;
    gaps = gap.sign() > 0 ? gaps + gap : gaps - gap;
  }
  return internal::Ratio(gaps, weight * Dyadic(levels.size(), 0), internal::kNoRows);
}

MetricValue CrossingRate::Compute(const CrossedRows& crossed, const Weight& w) {
  return Mean(crossed.weight, w);
}

}  // namespace tallymark::quantiles
