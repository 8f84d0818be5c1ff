#ifndef TALLYMARK_EXTENDING_REGRESSION_METRICS_H_
#define TALLYMARK_EXTENDING_REGRESSION_METRICS_H_

// The regression metrics as types, for MetricSet. The truth is y, the
// prediction p, and SST is sum (y - mean y)^2. The variants of R^2 are numbered
// as by Kvalseth (1985).

#include "tallymark/extending/losses.h"
#include "tallymark/extending/metric.h"
#include "tallymark/extending/regression_statistics.h"

namespace tallymark {

struct Mse : RegressionMetric {
  static constexpr MetricInfo kInfo = {"mse", "mean (y - p)^2", "", Better::kLower, "MSE", 8};
  using Sampling = intervals::Mean<losses::Squared>;
  static MetricValue Compute(const statistics::SquaredError& ee, const statistics::Weight& w);
};

struct Rmse : RegressionMetric {
  static constexpr MetricInfo kInfo = {"rmse", "sqrt(mse)", "", Better::kLower, "RMSE", 1};
  using Sampling = intervals::Mean<losses::Squared, intervals::Shape::kRoot>;
  static MetricValue Compute(const statistics::SquaredError& ee, const statistics::Weight& w);
};

struct Mae : RegressionMetric {
  static constexpr MetricInfo kInfo = {"mae", "mean |y - p|", "", Better::kLower, "MAE", 2};
  using Sampling = intervals::Mean<losses::Absolute>;
  static MetricValue Compute(const statistics::AbsoluteError& e, const statistics::Weight& w);
};

struct Mape : RegressionMetric {
  static constexpr MetricInfo kInfo = {
      "mape", "mean |(y - p)/y|, a fraction, where y != 0", "", Better::kLower, "MAPE", 4};
  using Sampling = intervals::Mean<losses::Relative>;
  static MetricValue Compute(const statistics::RelativeError& r, const statistics::Weight& w,
                             const statistics::ZeroTruths& zeros);
};

struct Rmspe : RegressionMetric {
  static constexpr MetricInfo kInfo = {"rmspe", "sqrt(mean ((y - p)/y)^2), where y != 0", "",
                                       Better::kLower};
  using Sampling = intervals::Mean<losses::SquaredRelative, intervals::Shape::kRoot>;
  static MetricValue Compute(const statistics::SquaredRelativeError& rr,
                             const statistics::Weight& w, const statistics::ZeroTruths& zeros);
};

struct Rmsle : RegressionMetric {
  static constexpr MetricInfo kInfo = {"rmsle", "sqrt(msle)", "", Better::kLower, "RMSLE", 9};
  using Sampling = intervals::Mean<losses::SquaredLog, intervals::Shape::kRoot>;
  static MetricValue Compute(const statistics::SquaredLogError& ll, const statistics::Weight& w,
                             const statistics::OutsideLogDomain& outside);
};

struct R2 : RegressionMetric {
  static constexpr MetricInfo kInfo = {"r2", "1 - sum (y - p)^2 / SST", "", Better::kHigher, "R²",
                                       3};
  static MetricValue Compute(const statistics::SquaredError& ee, const statistics::Weight& w,
                             const statistics::Truth& y, const statistics::SquaredTruth& yy);
};

struct Msle : RegressionMetric {
  static constexpr MetricInfo kInfo = {"msle", "mean (ln(1 + y) - ln(1 + p))^2, where y, p > -1",
                                       "", Better::kLower};
  using Sampling = intervals::Mean<losses::SquaredLog>;
  static MetricValue Compute(const statistics::SquaredLogError& ll, const statistics::Weight& w,
                             const statistics::OutsideLogDomain& outside);
};

struct R2Second : RegressionMetric {
  static constexpr MetricInfo kInfo = {"r2_2", "sum (p - mean y)^2 / SST"};
  static MetricValue Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::SquaredTruth& yy, const statistics::Prediction& p,
                             const statistics::SquaredPrediction& pp);
};

struct R2Third : RegressionMetric {
  static constexpr MetricInfo kInfo = {"r2_3", "sum (p - mean p)^2 / SST"};
  static MetricValue Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::SquaredTruth& yy, const statistics::Prediction& p,
                             const statistics::SquaredPrediction& pp);
};

struct ExplainedVariance : RegressionMetric {
  static constexpr MetricInfo kInfo = {"explained_variance", "1 - var(y - p) / var(y)", "r2_4",
                                       Better::kHigher};
  static MetricValue Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::SquaredTruth& yy, const statistics::Prediction& p,
                             const statistics::SquaredPrediction& pp,
                             const statistics::CrossProduct& yp);
};

struct R2Sixth : RegressionMetric {
  static constexpr MetricInfo kInfo = {"r2_6", "pearson^2", "", Better::kHigher};
  static MetricValue Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::SquaredTruth& yy, const statistics::Prediction& p,
                             const statistics::SquaredPrediction& pp,
                             const statistics::CrossProduct& yp);
};

struct Pearson : RegressionMetric {
  static constexpr MetricInfo kInfo = {"pearson", "the correlation of y and p", "",
                                       Better::kHigher};
  static MetricValue Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::SquaredTruth& yy, const statistics::Prediction& p,
                             const statistics::SquaredPrediction& pp,
                             const statistics::CrossProduct& yp);
};

struct R2Seventh : RegressionMetric {
  static constexpr MetricInfo kInfo = {"r2_7", "1 - sum (y - p)^2 / sum y^2", "", Better::kHigher};
  static MetricValue Compute(const statistics::SquaredError& ee,
                             const statistics::SquaredTruth& yy);
};

struct R2Eighth : RegressionMetric {
  static constexpr MetricInfo kInfo = {"r2_8", "sum p^2 / sum y^2"};
  static MetricValue Compute(const statistics::SquaredPrediction& pp,
                             const statistics::SquaredTruth& yy);
};

struct Bias : RegressionMetric {
  static constexpr MetricInfo kInfo = {"bias", "mean (p - y)", "", Better::kNearZero, "Bias", 7};
  using Sampling = intervals::Mean<losses::Excess, intervals::Shape::kSigned>;
  static MetricValue Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::Prediction& p);
};

struct Wape : RegressionMetric {
  static constexpr MetricInfo kInfo = {"wape", "sum |y - p| / sum |y|", "", Better::kLower, "WAPE",
                                       10};
  static MetricValue Compute(const statistics::AbsoluteError& e, const statistics::Truth& y);
};

struct Smape : RegressionMetric {
  static constexpr MetricInfo kInfo = {
      "smape", "mean 2|y - p| / (|y| + |p|), with 0/0 as 0", "", Better::kLower, "SMAPE", 11};
  using Sampling = intervals::Mean<losses::Symmetric>;
  static MetricValue Compute(const statistics::SymmetricError& s, const statistics::Weight& w);
};

struct MaxError : RegressionMetric {
  static constexpr MetricInfo kInfo = {"max_error",    "max |y - p|",   "",
                                       Better::kLower, "Largest error", 12};
  static MetricValue Compute(const statistics::LargestError& e);
};

namespace internal {

MetricValue ErrorQuantile(const statistics::ErrorHistogram& errors, int percent, Bound bound,
                          Reading& reading);

template <class Quantile, int Percent, Bound OfBound>
struct QuantileBound : RegressionMetric {
  static constexpr MetricInfo kInfo = kBoundInfo<Quantile, OfBound>;
  static MetricValue Compute(const statistics::ErrorHistogram& errors, Reading& reading) {
    return ErrorQuantile(errors, Percent, OfBound, reading);
  }
};

// A quantile of |y - p|. Its members Low and High are metrics too.
template <class Derived, int Percent>
struct QuantileOfErrors : RegressionMetric {
  using Low = QuantileBound<Derived, Percent, Bound::kLow>;
  using High = QuantileBound<Derived, Percent, Bound::kHigh>;
  static MetricValue Compute(const statistics::ErrorHistogram& errors, Reading& reading) {
    return ErrorQuantile(errors, Percent, Bound::kNone, reading);
  }
};

}  // namespace internal

struct MedianError : internal::QuantileOfErrors<MedianError, 50> {
  static constexpr MetricInfo kInfo = {"median_absolute_error", "the median of |y - p|",
                                       "p50_absolute_error",    Better::kLower,
                                       "Median error",          5};
};

struct P90Error : internal::QuantileOfErrors<P90Error, 90> {
  static constexpr MetricInfo kInfo = {"p90_absolute_error", "the 90th percentile of |y - p|", "",
                                       Better::kLower,       "90th percentile error",          6};
};

struct P99Error : internal::QuantileOfErrors<P99Error, 99> {
  static constexpr MetricInfo kInfo = {"p99_absolute_error", "the 99th percentile of |y - p|", "",
                                       Better::kLower};
};

struct PinballLoss : internal::MeanOf<losses::Pinball> {
  static constexpr MetricInfo kInfo = {
      "mean_pinball_loss", "mean max(q (y - p), (1 - q)(p - y)), for q = quantile",
      "pinball",           Better::kLower,
      "Pinball loss",      13};
};

struct HuberLoss : internal::MeanOf<losses::Huber> {
  static constexpr MetricInfo kInfo = {
      "huber_loss", "mean (y - p)^2 / 2, but linear past huber_delta",
      "huber",      Better::kLower,
      "Huber loss", 14};
};

struct PoissonDeviance : internal::MeanOf<losses::Poisson> {
  static constexpr MetricInfo kInfo = {
      "mean_poisson_deviance", "mean 2(y ln(y/p) - y + p), where y >= 0, p > 0",
      "poisson_deviance",      Better::kLower,
      "Poisson deviance",      15};
};

struct GammaDeviance : internal::MeanOf<losses::Gamma> {
  static constexpr MetricInfo kInfo = {
      "mean_gamma_deviance", "mean 2(ln(p/y) + y/p - 1), where y, p > 0",
      "gamma_deviance",      Better::kLower,
      "Gamma deviance",      16};
};

struct TweedieDeviance : internal::MeanOf<losses::Tweedie> {
  static constexpr MetricInfo kInfo = {
      "mean_tweedie_deviance", "the mean deviance for tweedie_power",
      "tweedie_deviance",      Better::kLower,
      "Tweedie deviance",      17};
};

}  // namespace tallymark

#endif  // TALLYMARK_EXTENDING_REGRESSION_METRICS_H_
