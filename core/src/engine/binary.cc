#include "tallymark/binary.h"

#include "tallymark/extending/binary_metrics.h"
#include "tallymark/internal/boost_features.h"

namespace tallymark {

// The table of binary metrics, in the order of reports. The first 36 are the
// default, which never changes, so that old and new releases keep merging.
const internal::Catalog& Binary::catalog() {
  return internal::kCatalogOf<
      36, TruePositives, FalsePositives, FalseNegatives, TrueNegatives, Precision,
      FalseDiscoveryRate, NegativePredictiveValue, FalseOmissionRate, Recall, FalseNegativeRate,
      Specificity, FalsePositiveRate, Prevalence, Accuracy, ErrorRate, BalancedAccuracy,
      ThreatScore, F1, FBeta, Markedness, Informedness, Mcc, Kappa, FowlkesMallows,
      PrevalenceThreshold, PositiveLikelihoodRatio, NegativeLikelihoodRatio, DiagnosticOddsRatio,
      LogLoss, Brier, RocAuc, RocAucLow, RocAucHigh, AveragePrecision, AveragePrecisionLow,
      AveragePrecisionHigh, MajorityAccuracy, NormalizedEntropy, CalibrationError, KsStatistic,
      KsStatisticLow, KsStatisticHigh>;
}

}  // namespace tallymark
