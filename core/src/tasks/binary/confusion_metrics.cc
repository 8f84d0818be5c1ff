// Each metric is brought over one denominator, so that it is rounded once.

#include <string>
#include <vector>

#include "metrics/formulas.h"
#include "tallymark/extending/binary_metrics.h"
#include "tallymark/text.h"

namespace tallymark {
namespace {

using internal::Dyadic;

// Cells and margins are worked out when asked for, since most metrics need only two or three.
class Matrix {
 public:
  explicit Matrix(const statistics::Confusion& cells) : cells_(cells) {}

  Dyadic tp() const { return Dyadic(cells_.tp); }
  Dyadic fp() const { return Dyadic(cells_.fp); }
  Dyadic fn() const { return Dyadic(cells_.fn); }
  Dyadic tn() const { return Dyadic(cells_.tn); }
  Dyadic positive() const { return tp() + fn(); }
  Dyadic negative() const { return tn() + fp(); }
  Dyadic called_positive() const { return tp() + fp(); }
  Dyadic called_negative() const { return tn() + fn(); }
  Dyadic all() const { return positive() + negative(); }

  Dyadic Determinant() const { return tp() * tn() - fp() * fn(); }

  // Each 0/0 here comes from an empty row or column of the matrix.
  std::string WhyZero(const Dyadic& denominator) const {
    if (denominator.sign() > 0) return {};
    if (all().sign() == 0) return std::string(internal::kNoRows);
    std::vector<std::string_view> empty;
    if (positive().sign() == 0) empty.emplace_back("no row is positive");
    if (negative().sign() == 0) empty.emplace_back("no row is negative");
    if (called_positive().sign() == 0) empty.emplace_back("no row is predicted positive");
    if (called_negative().sign() == 0) empty.emplace_back("no row is predicted negative");
    return internal::Join(empty, " and ");
  }

  MetricValue Ratio(const Dyadic& a, const Dyadic& b, std::string_view why_infinite = {}) const {
    return a.sign() == 0 ? internal::Ratio(a, b, WhyZero(b)) : internal::Ratio(a, b, why_infinite);
  }

  MetricValue RatioToRoot(const Dyadic& a, const Dyadic& b) const {
    return internal::RatioToRoot(a, b, WhyZero(b));
  }

  MetricValue FScore(double beta) const {
    const Dyadic square = Dyadic(beta) * Dyadic(beta);
    return Ratio(tp() + square * tp(), square * positive() + called_positive());
  }

 private:
  const statistics::Confusion& cells_;
};

}  // namespace

MetricValue TruePositives::Compute(const statistics::Confusion& confusion) {
  return {confusion.tp.Value()};
}

MetricValue FalsePositives::Compute(const statistics::Confusion& confusion) {
  return {confusion.fp.Value()};
}

MetricValue FalseNegatives::Compute(const statistics::Confusion& confusion) {
  return {confusion.fn.Value()};
}

MetricValue TrueNegatives::Compute(const statistics::Confusion& confusion) {
  return {confusion.tn.Value()};
}

MetricValue Precision::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.tp(), m.called_positive());
}

MetricValue FalseDiscoveryRate::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.fp(), m.called_positive());
}

MetricValue NegativePredictiveValue::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.tn(), m.called_negative());
}

MetricValue FalseOmissionRate::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.fn(), m.called_negative());
}

MetricValue Recall::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.tp(), m.positive());
}

MetricValue FalseNegativeRate::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.fn(), m.positive());
}

MetricValue Specificity::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.tn(), m.negative());
}

MetricValue FalsePositiveRate::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.fp(), m.negative());
}

MetricValue Prevalence::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.positive(), m.all());
}

MetricValue Accuracy::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  MetricValue accuracy = m.Ratio(m.tp() + m.tn(), m.all());
  accuracy.baseline = MajorityAccuracy::Compute(confusion).value;
  return accuracy;
}

MetricValue MajorityAccuracy::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(CompareMagnitudes(m.positive(), m.negative()) > 0 ? m.positive() : m.negative(),
                 m.all());
}

MetricValue ErrorRate::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.fp() + m.fn(), m.all());
}

MetricValue BalancedAccuracy::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.tp() * m.negative() + m.tn() * m.positive(),
                 Dyadic(2.0) * m.positive() * m.negative());
}

MetricValue ThreatScore::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.tp(), m.positive() + m.fp());
}

MetricValue F1::Compute(const statistics::Confusion& confusion) {
  return Matrix(confusion).FScore(1);
}

MetricValue FBeta::Compute(const statistics::Confusion& confusion, Reading& reading) {
  return Matrix(confusion).FScore(reading.settings().beta);
}

MetricValue Markedness::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.Determinant(), m.called_positive() * m.called_negative());
}

MetricValue Informedness::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.Determinant(), m.positive() * m.negative());
}

MetricValue Mcc::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.RatioToRoot(m.Determinant(),
                       m.called_positive() * m.called_negative() * m.positive() * m.negative());
}

MetricValue Kappa::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(Dyadic(2.0) * m.Determinant(),
                 m.called_positive() * m.negative() + m.positive() * m.called_negative());
}

MetricValue FowlkesMallows::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.RatioToRoot(m.tp(), m.called_positive() * m.positive());
}

MetricValue PrevalenceThreshold::Compute(const statistics::Confusion& confusion) {
  // 1 / (1 + sqrt(TPR / FPR))
  const Matrix m(confusion);
  const Dyadic below = m.fp() * m.positive();
  const MetricValue root =
      internal::Ratio(m.tp() * m.negative(), below, m.WhyZero(below), internal::Root::kYes);
  return root.value ? MetricValue{1 / (1 + *root.value)} : root;
}

MetricValue PositiveLikelihoodRatio::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.tp() * m.negative(), m.fp() * m.positive(), "no false positives");
}

MetricValue NegativeLikelihoodRatio::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.fn() * m.negative(), m.tn() * m.positive(), "no true negatives");
}

MetricValue DiagnosticOddsRatio::Compute(const statistics::Confusion& confusion) {
  const Matrix m(confusion);
  return m.Ratio(m.tp() * m.tn(), m.fp() * m.fn(),
                 m.fp().sign() == 0 ? "no false positives" : "no false negatives");
}

}  // namespace tallymark
