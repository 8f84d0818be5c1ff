#ifndef TALLYMARK_TASKS_QUANTILES_METRICS_H_
#define TALLYMARK_TASKS_QUANTILES_METRICS_H_

// The metrics of a quantile forecast. The truth is y, and p is the prediction at the level q.

#include <optional>
#include <string_view>

#include "metrics/outputs.h"
#include "tasks/quantiles/statistics.h"

namespace tallymark::quantiles {

using statistics::LossSum;
using statistics::Weight;

struct PinballOfLevel {
  static constexpr MetricInfo kInfo = {"mean_pinball_loss", "mean max(q (y - p), (1 - q)(p - y))",
                                       "pinball", Better::kLower, "Pinball loss"};
  struct Sampling {
    static constexpr std::string_view kMethod = "t";
    static std::optional<Interval> Compute(const LevelSpreads& spreads, Reading& reading);
  };
  static MetricValue Compute(const LevelLosses& losses, const Weight& w, Reading& reading);
};

struct MeanPinball {
  static constexpr MetricInfo kInfo = {
      "mean_pinball_loss", "mean max(q (y - p), (1 - q)(p - y)), averaged over the levels q",
      "pinball",           Better::kLower,
      "Pinball loss",      1};
  using Sampling = intervals::Mean<RowPinball>;
  using EachOutput = boost::mp11::mp_list<PinballOfLevel>;
  static MetricValue Compute(const LevelLosses& losses, const Weight& w,
                             const CrossedRows& crossed);
};

struct Coverage {
  static constexpr MetricInfo kInfo = {
      "coverage", "the share of truths between the outermost two quantiles, ends included",
      "",         Better::kNeither,
      "Coverage", 2};
  using Sampling = intervals::Mean<Covered, intervals::Shape::kRate>;
  static MetricValue Compute(const LossSum<Covered>& covered, const Weight& w,
                             const CrossedRows& crossed, Reading& reading);
};

struct IntervalWidth {
  static constexpr MetricInfo kInfo = {"interval_width",
                                       "mean (the highest level's p - the lowest level's p)",
                                       "",
                                       Better::kLower,
                                       "Interval width",
                                       3};
  using Sampling = intervals::Mean<Width, intervals::Shape::kSigned>;
  static MetricValue Compute(const LossSum<Width>& widths, const Weight& w,
                             const CrossedRows& crossed, Reading& reading);
};

struct ShareUnder : internal::MeanOf<Under, Task::kOther, intervals::Shape::kRate> {
  static constexpr MetricInfo kInfo = {"share_under",
                                       "the share of truths at or under the quantile", "",
                                       Better::kNeither, "Share under"};
};

struct LevelError {
  static constexpr MetricInfo kInfo = {"quantile_calibration_error",
                                       "mean over the levels q of |share_under - q|",
                                       "",
                                       Better::kLower,
                                       "Calibration error",
                                       4};
  using EachOutput = boost::mp11::mp_list<internal::OfOutput<ShareUnder>>;
  static MetricValue Compute(const internal::PerOutput<LossSum<Under>>& under, const Weight& w,
                             Reading& reading);
};

struct CrossingRate {
  static constexpr MetricInfo kInfo = {
      "crossing_rate",
      "the share of rows in which a higher level has a lower prediction",
      "",
      Better::kLower,
      "Crossing rate",
      5};
  using Sampling = intervals::Mean<Crossed, intervals::Shape::kRate>;
  static MetricValue Compute(const CrossedRows& crossed, const Weight& w);
};

}  // namespace tallymark::quantiles

#endif  // TALLYMARK_TASKS_QUANTILES_METRICS_H_
