#include "tallymark/extending/regression_metrics.h"

#include "metrics/formulas.h"

namespace tallymark {
namespace {

using internal::Dyadic;
using internal::MeanOver;
using internal::Root;

constexpr std::string_view kZeroTruths = "whose truth is 0";
constexpr std::string_view kOutsideLogDomain = "whose truth or prediction is -1 or less";
constexpr std::string_view kNoNonzeroTruth = "no truth differs from 0";

// W sum (a - mean a)(b - mean b) = W sum ab - sum a sum b, for total weight W.
// In doubles this difference would cancel to noise.
Dyadic Scatter(const statistics::Weight& w, const statistics::SignedSum& a,
               const statistics::SignedSum& b, const ExactSum& ab) {
  return Dyadic(w.total) * Dyadic(ab) - Dyadic(a.total) * Dyadic(b.total);
}

std::string_view WhyConstant(const statistics::Weight& w) {
  return w.total.IsZero() ? internal::kNoRows : "the truth is constant";
}

std::string_view WhyUncorrelated(const statistics::Weight& w, const Dyadic& truth_scatter) {
  return truth_scatter.sign() > 0 ? "the prediction is constant" : WhyConstant(w);
}

// A ratio that is undefined, and never infinite, when its denominator is 0.
MetricValue Share(const Dyadic& part, const Dyadic& whole, std::string_view why_zero) {
  return whole.sign() > 0 ? MetricValue{Quotient(part, whole)} : MetricValue::Undefined(why_zero);
}

// 1 - scale * ee / whole.
MetricValue OneMinusShare(const statistics::SquaredError& ee, const Dyadic& scale,
                          const Dyadic& whole, std::string_view why_zero) {
  if (whole.sign() > 0 && !ee.total.IsFinite()) return internal::InfiniteTerm(-1);
  return Share(whole - scale * Dyadic(ee.total), whole, why_zero);
}

}  // namespace

MetricValue Mse::Compute(const statistics::SquaredError& ee, const statistics::Weight& w) {
  return MeanOver(ee.total, w, Root::kNo);
}

MetricValue Rmse::Compute(const statistics::SquaredError& ee, const statistics::Weight& w) {
  return MeanOver(ee.total, w, Root::kYes);
}

MetricValue Mae::Compute(const statistics::AbsoluteError& e, const statistics::Weight& w) {
  return MeanOver(e.total, w, Root::kNo);
}

MetricValue Mape::Compute(const statistics::RelativeError& r, const statistics::Weight& w,
                          const statistics::ZeroTruths& zeros) {
  return MeanOver(r.total, w, Root::kNo, zeros, kZeroTruths);
}

MetricValue Rmspe::Compute(const statistics::SquaredRelativeError& rr, const statistics::Weight& w,
                           const statistics::ZeroTruths& zeros) {
  return MeanOver(rr.total, w, Root::kYes, zeros, kZeroTruths);
}

MetricValue Rmsle::Compute(const statistics::SquaredLogError& ll, const statistics::Weight& w,
                           const statistics::OutsideLogDomain& outside) {
  return MeanOver(ll.total, w, Root::kYes, outside, kOutsideLogDomain);
}

MetricValue R2::Compute(const statistics::SquaredError& ee, const statistics::Weight& w,
                        const statistics::Truth& y, const statistics::SquaredTruth& yy) {
  const Dyadic total = Scatter(w, y, y, yy.total);
  return OneMinusShare(ee, Dyadic(w.total), total, WhyConstant(w));
}

MetricValue Msle::Compute(const statistics::SquaredLogError& ll, const statistics::Weight& w,
                          const statistics::OutsideLogDomain& outside) {
  return MeanOver(ll.total, w, Root::kNo, outside, kOutsideLogDomain);
}

MetricValue R2Second::Compute(const statistics::Weight& w, const statistics::Truth& y,
                              const statistics::SquaredTruth& yy, const statistics::Prediction& p,
                              const statistics::SquaredPrediction& pp) {
  const Dyadic gap = Dyadic(p.total) - Dyadic(y.total);
  return Share(Scatter(w, p, p, pp.total) + gap * gap, Scatter(w, y, y, yy.total), WhyConstant(w));
}

MetricValue R2Third::Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::SquaredTruth& yy, const statistics::Prediction& p,
                             const statistics::SquaredPrediction& pp) {
  return Share(Scatter(w, p, p, pp.total), Scatter(w, y, y, yy.total), WhyConstant(w));
}

MetricValue ExplainedVariance::Compute(const statistics::Weight& w, const statistics::Truth& y,
                                       const statistics::SquaredTruth& yy,
                                       const statistics::Prediction& p,
                                       const statistics::SquaredPrediction& pp,
                                       const statistics::CrossProduct& yp) {
  // var(y - p) = var(y) - 2 cov(y, p) + var(p)
  const Dyadic joint = Scatter(w, y, p, yp.total);
  return Share(joint + joint - Scatter(w, p, p, pp.total), Scatter(w, y, y, yy.total),
               WhyConstant(w));
}

MetricValue R2Sixth::Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::SquaredTruth& yy, const statistics::Prediction& p,
                             const statistics::SquaredPrediction& pp,
                             const statistics::CrossProduct& yp) {
  const Dyadic joint = Scatter(w, y, p, yp.total);
  const Dyadic total = Scatter(w, y, y, yy.total);
  return Share(joint * joint, total * Scatter(w, p, p, pp.total), WhyUncorrelated(w, total));
}

MetricValue Pearson::Compute(const statistics::Weight& w, const statistics::Truth& y,
                             const statistics::SquaredTruth& yy, const statistics::Prediction& p,
                             const statistics::SquaredPrediction& pp,
                             const statistics::CrossProduct& yp) {
  const Dyadic total = Scatter(w, y, y, yy.total);
  return internal::RatioToRoot(Scatter(w, y, p, yp.total), total * Scatter(w, p, p, pp.total),
                               WhyUncorrelated(w, total));
}

MetricValue R2Seventh::Compute(const statistics::SquaredError& ee,
                               const statistics::SquaredTruth& yy) {
  return OneMinusShare(ee, Dyadic(1.0), Dyadic(yy.total), kNoNonzeroTruth);
}

MetricValue R2Eighth::Compute(const statistics::SquaredPrediction& pp,
                              const statistics::SquaredTruth& yy) {
  return Share(Dyadic(pp.total), Dyadic(yy.total), kNoNonzeroTruth);
}

MetricValue Bias::Compute(const statistics::Weight& w, const statistics::Truth& y,
                          const statistics::Prediction& p) {
  return Share(Dyadic(p.total) - Dyadic(y.total), Dyadic(w.total), internal::kNoRows);
}

MetricValue Wape::Compute(const statistics::AbsoluteError& e, const statistics::Truth& y) {
  if (!e.total.IsFinite()) return internal::InfiniteTerm(1);
  return internal::Ratio(Dyadic(e.total), Dyadic(y.magnitude), kNoNonzeroTruth);
}

MetricValue MaxError::Compute(const statistics::LargestError& e) {
  return e.largest ? MetricValue{e.largest} : MetricValue::Undefined(internal::kNoRows);
}

MetricValue Smape::Compute(const statistics::SymmetricError& s, const statistics::Weight& w) {
  return MeanOver(s.total, w, Root::kNo);
}

}  // namespace tallymark
