#ifndef TALLYMARK_BINARY_METRICS_H_
#define TALLYMARK_BINARY_METRICS_H_

// The binary metrics as types, for MetricSet. N is TP + FP + FN + TN.

#include "tallymark/binary_statistics.h"
#include "tallymark/metric.h"

namespace tallymark {

struct TruePositives : BinaryMetric {
  static constexpr MetricInfo kInfo = {"tp", "positive rows predicted positive"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FalsePositives : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fp", "negative rows predicted positive"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FalseNegatives : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fn", "positive rows predicted negative"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct TrueNegatives : BinaryMetric {
  static constexpr MetricInfo kInfo = {"tn", "negative rows predicted negative"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Precision : BinaryMetric {
  static constexpr MetricInfo kInfo = {"precision", "TP/(TP+FP)", "ppv"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FalseDiscoveryRate : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fdr", "FP/(TP+FP)"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct NegativePredictiveValue : BinaryMetric {
  static constexpr MetricInfo kInfo = {"npv", "TN/(TN+FN)"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FalseOmissionRate : BinaryMetric {
  static constexpr MetricInfo kInfo = {"false_omission_rate", "FN/(TN+FN)"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Recall : BinaryMetric {
  static constexpr MetricInfo kInfo = {"recall", "TP/(TP+FN)", "tpr sensitivity hit_rate"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FalseNegativeRate : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fnr", "FN/(TP+FN)", "miss_rate"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Specificity : BinaryMetric {
  static constexpr MetricInfo kInfo = {"specificity", "TN/(TN+FP)", "tnr selectivity"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FalsePositiveRate : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fpr", "FP/(TN+FP)", "fall_out"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Prevalence : BinaryMetric {
  static constexpr MetricInfo kInfo = {"prevalence", "(TP+FN)/N", "pretest_probability"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Accuracy : BinaryMetric {
  static constexpr MetricInfo kInfo = {"accuracy", "(TP+TN)/N"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct ErrorRate : BinaryMetric {
  static constexpr MetricInfo kInfo = {"error_rate", "(FP+FN)/N"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct BalancedAccuracy : BinaryMetric {
  static constexpr MetricInfo kInfo = {"balanced_accuracy", "(TPR+TNR)/2"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct ThreatScore : BinaryMetric {
  static constexpr MetricInfo kInfo = {"threat_score", "TP/(TP+FN+FP)", "csi jaccard"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct F1 : BinaryMetric {
  static constexpr MetricInfo kInfo = {"f1", "2TP/(2TP+FN+FP)"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FBeta : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fbeta",
                                       "(1+b^2)TP / ((1+b^2)TP + b^2 FN + FP), for b = beta"};
  static MetricValue Compute(const statistics::Confusion& confusion, Reading& reading);
};

struct Markedness : BinaryMetric {
  static constexpr MetricInfo kInfo = {"markedness", "PPV+NPV-1"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Informedness : BinaryMetric {
  static constexpr MetricInfo kInfo = {"informedness", "TPR+TNR-1"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Mcc : BinaryMetric {
  static constexpr MetricInfo kInfo = {"mcc",
                                       "(TP TN - FP FN) / sqrt((TP+FP)(TP+FN)(TN+FP)(TN+FN))"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Kappa : BinaryMetric {
  static constexpr MetricInfo kInfo = {"kappa",
                                       "2(TP TN - FP FN) / ((TP+FP)(TN+FP) + (TP+FN)(TN+FN))"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FowlkesMallows : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fowlkes_mallows", "sqrt(PPV TPR)"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct PrevalenceThreshold : BinaryMetric {
  static constexpr MetricInfo kInfo = {"prevalence_threshold",
                                       "sqrt(FPR) / (sqrt(TPR) + sqrt(FPR))"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct PositiveLikelihoodRatio : BinaryMetric {
  static constexpr MetricInfo kInfo = {"lr_plus", "TPR/FPR"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct NegativeLikelihoodRatio : BinaryMetric {
  static constexpr MetricInfo kInfo = {"lr_minus", "FNR/TNR"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct DiagnosticOddsRatio : BinaryMetric {
  static constexpr MetricInfo kInfo = {"dor", "TP TN / (FP FN)"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct LogLoss : BinaryMetric {
  static constexpr MetricInfo kInfo = {"log_loss", "mean -ln(probability of the true class)",
                                       "cross_entropy"};
  static MetricValue Compute(const statistics::CrossEntropy& losses, const statistics::Weight& w);
};

struct Brier : BinaryMetric {
  static constexpr MetricInfo kInfo = {"brier", "mean (probability - label)^2"};
  static MetricValue Compute(const statistics::SquaredProbabilityError& losses,
                             const statistics::Weight& w);
};

struct RocAuc : BinaryMetric {
  static constexpr MetricInfo kInfo = {"roc_auc", "the area under the ROC curve; ties count half"};
  static MetricValue Compute(const statistics::ScoreHistogram& scores, Reading& reading);
};

struct RocAucLow : BinaryMetric {
  static constexpr MetricInfo kInfo = {"roc_auc_low",
                                       "a certain lower bound on roc_auc, given its bins"};
  static MetricValue Compute(const statistics::ScoreHistogram& scores, Reading& reading);
};

struct RocAucHigh : BinaryMetric {
  static constexpr MetricInfo kInfo = {"roc_auc_high",
                                       "a certain upper bound on roc_auc, given its bins"};
  static MetricValue Compute(const statistics::ScoreHistogram& scores, Reading& reading);
};

struct AveragePrecision : BinaryMetric {
  static constexpr MetricInfo kInfo = {"average_precision",
                                       "sum of recall step x precision, over distinct scores"};
  static MetricValue Compute(const statistics::ScoreHistogram& scores, Reading& reading);
};

struct AveragePrecisionLow : BinaryMetric {
  static constexpr MetricInfo kInfo = {"average_precision_low",
                                       "a certain lower bound on it, given its bins"};
  static MetricValue Compute(const statistics::ScoreHistogram& scores, Reading& reading);
};

struct AveragePrecisionHigh : BinaryMetric {
  static constexpr MetricInfo kInfo = {"average_precision_high",
                                       "a certain upper bound on it, given its bins"};
  static MetricValue Compute(const statistics::ScoreHistogram& scores, Reading& reading);
};

}  // namespace tallymark

#endif  // TALLYMARK_BINARY_METRICS_H_
