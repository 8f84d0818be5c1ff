#ifndef TALLYMARK_TASKS_BINARY_METRIC_LIST_H_
#define TALLYMARK_TASKS_BINARY_METRIC_LIST_H_

// The metrics of binary classification, in the order of its reports.

#include <cstddef>

#include "tallymark/extending/binary_metrics.h"
#include "tallymark/internal/metric_table.h"

namespace tallymark::tasks {

using BinaryMetrics = boost::mp11::mp_list<
    TruePositives, FalsePositives, FalseNegatives, TrueNegatives, Precision, FalseDiscoveryRate,
    NegativePredictiveValue, FalseOmissionRate, Recall, FalseNegativeRate, Specificity,
    FalsePositiveRate, Prevalence, Accuracy, ErrorRate, BalancedAccuracy, ThreatScore, F1, FBeta,
    Markedness, Informedness, Mcc, Kappa, FowlkesMallows, PrevalenceThreshold,
    PositiveLikelihoodRatio, NegativeLikelihoodRatio, DiagnosticOddsRatio, LogLoss, Brier, RocAuc,
    RocAucLow, RocAucHigh, AveragePrecision, AveragePrecisionLow, AveragePrecisionHigh,
    MajorityAccuracy, NormalizedEntropy, CalibrationError, KsStatistic, KsStatisticLow,
    KsStatisticHigh, CalibrationRatio, Gini, Gini::Low, Gini::High, PartialAuc, PartialAuc::Low,
    PartialAuc::High, Gain, Gain::Low, Gain::High, Lift, Lift::Low, Lift::High>;
inline constexpr size_t kBinaryDefaults = 36;

template <class... Metrics>
consteval MetricTable TableOf(boost::mp11::mp_list<Metrics...> /*unused*/, size_t defaults) {
  MetricTable table = internal::kMetricTable<0, Metrics...>;
  table.defaults = defaults;
  return table;
}

}  // namespace tallymark::tasks

#endif  // TALLYMARK_TASKS_BINARY_METRIC_LIST_H_
