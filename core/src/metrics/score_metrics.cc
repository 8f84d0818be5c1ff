#include "metrics/areas.h"
#include "tallymark/binary_metrics.h"

namespace tallymark {

MetricValue LogLoss::Compute(const statistics::CrossEntropy& losses, const statistics::Weight& w) {
  return Mean(losses.total, w);
}

MetricValue Brier::Compute(const statistics::SquaredProbabilityError& losses,
                           const statistics::Weight& w) {
  return Mean(losses.total, w);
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

}  // namespace tallymark
