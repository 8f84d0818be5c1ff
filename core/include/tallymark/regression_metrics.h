#ifndef TALLYMARK_REGRESSION_METRICS_H_
#define TALLYMARK_REGRESSION_METRICS_H_

// The regression metrics as types, for MetricSet. The truth is y, the
// prediction p, and SST is sum (y - mean y)^2. The variants of R^2 are numbered
// as by Kvalseth (1985).

#include "tallymark/metric.h"
#include "tallymark/regression_statistics.h"

namespace tallymark {

struct Mse : RegressionMetric {
  static constexpr MetricInfo kInfo = {"mse", "mean (y - p)^2"};
  static MetricValue Compute(const statistics::SquaredError& ee, const statistics::Weight& w);
};

struct Rmse : RegressionMetric {
  static constexpr MetricInfo kInfo = {"rmse", "sqrt(mse)"};
  static MetricValue Compute(const statistics::SquaredError& ee, const statistics::Weight& w);
};

struct Mae : RegressionMetric {
  static constexpr MetricInfo kInfo = {"mae", "mean |y - p|"};
  static MetricValue Compute(const statistics::AbsoluteError& e, const statistics::Weight& w);
};

struct Mape : RegressionMetric {
  static constexpr MetricInfo kInfo = {"mape", "mean |(y - p)/y|, a fraction, where y != 0"};
  static MetricValue Compute(const statistics::RelativeError& r, const statistics::Weight& w,
                             const statistics::ZeroTruths& zeros);
};

struct Rmspe : RegressionMetric {
  static constexpr MetricInfo kInfo = {"rmspe", "sqrt(mean ((y - p)/y)^2), where y != 0"};
  static MetricValue Compute(const statistics::SquaredRelativeError& rr,
                             const statistics::Weight& w, const statistics::ZeroTruths& zeros);
};

struct Rmsle : RegressionMetric {
  static constexpr MetricInfo kInfo = {"rmsle", "sqrt(msle)"};
  static MetricValue Compute(const statistics::SquaredLogError& ll, const statistics::Weight& w,
                             const statistics::OutsideLogDomain& outside);
};

struct R2 : RegressionMetric {
  static constexpr MetricInfo kInfo = {"r2", "1 - sum (y - p)^2 / SST"};
  static MetricValue Compute(const statistics::SquaredError& ee, const statistics::Weight& w,
                             const statistics::Truth& y, const statistics::SquaredTruth& yy);
};

struct Msle : RegressionMetric {
  static constexpr MetricInfo kInfo = {"msle", "mean (ln(1 + y) - ln(1 + p))^2, where y, p > -1"};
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
  static constexpr MetricInfo kInfo = {"explained_variance", "1 - var(y - p) / var(y)", "r2_4"};
  static MetricValue Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::SquaredTruth& yy, const statistics::Prediction& p,
                             const statistics::SquaredPrediction& pp,
                             const statistics::CrossProduct& yp);
};

struct R2Sixth : RegressionMetric {
  static constexpr MetricInfo kInfo = {"r2_6", "pearson^2"};
  static MetricValue Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::SquaredTruth& yy, const statistics::Prediction& p,
                             const statistics::SquaredPrediction& pp,
                             const statistics::CrossProduct& yp);
};

struct Pearson : RegressionMetric {
  static constexpr MetricInfo kInfo = {"pearson", "the correlation of y and p"};
  static MetricValue Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::SquaredTruth& yy, const statistics::Prediction& p,
                             const statistics::SquaredPrediction& pp,
                             const statistics::CrossProduct& yp);
};

struct R2Seventh : RegressionMetric {
  static constexpr MetricInfo kInfo = {"r2_7", "1 - sum (y - p)^2 / sum y^2"};
  static MetricValue Compute(const statistics::SquaredError& ee,
                             const statistics::SquaredTruth& yy);
};

struct R2Eighth : RegressionMetric {
  static constexpr MetricInfo kInfo = {"r2_8", "sum p^2 / sum y^2"};
  static MetricValue Compute(const statistics::SquaredPrediction& pp,
                             const statistics::SquaredTruth& yy);
};

struct Bias : RegressionMetric {
  static constexpr MetricInfo kInfo = {"bias", "mean (p - y)"};
  static MetricValue Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::Prediction& p);
};

struct Wape : RegressionMetric {
  static constexpr MetricInfo kInfo = {"wape", "sum |y - p| / sum |y|"};
  static MetricValue Compute(const statistics::AbsoluteError& e, const statistics::Truth& y);
};

struct Smape : RegressionMetric {
  static constexpr MetricInfo kInfo = {"smape", "mean 2|y - p| / (|y| + |p|), with 0/0 as 0"};
  static MetricValue Compute(const statistics::SymmetricError& s, const statistics::Weight& w);
};

}  // namespace tallymark

#endif  // TALLYMARK_REGRESSION_METRICS_H_
