#ifndef TALLYMARK_EXTENDING_BINARY_METRICS_H_
#define TALLYMARK_EXTENDING_BINARY_METRICS_H_

// The binary metrics as types, for MetricSet. N is TP + FP + FN + TN.

#include "tallymark/extending/binary_statistics.h"
#include "tallymark/extending/losses.h"
#include "tallymark/extending/metric.h"

namespace tallymark {

struct TruePositives : BinaryMetric {
  static constexpr MetricInfo kInfo = {"tp", "positive rows predicted positive"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FalsePositives : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fp", "negative rows predicted positive", "",
                                       Better::kLower};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FalseNegatives : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fn", "positive rows predicted negative", "",
                                       Better::kLower};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct TrueNegatives : BinaryMetric {
  static constexpr MetricInfo kInfo = {"tn", "negative rows predicted negative"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Precision : BinaryMetric {
  static constexpr MetricInfo kInfo = {"precision",     "TP/(TP+FP)", "ppv",
                                       Better::kHigher, "Precision",  5};
  using Sampling = intervals::Wilson<intervals::kTp, intervals::kFp>;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FalseDiscoveryRate : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fdr", "FP/(TP+FP)", "", Better::kLower};
  using Sampling = intervals::Wilson<intervals::kFp, intervals::kTp>;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct NegativePredictiveValue : BinaryMetric {
  static constexpr MetricInfo kInfo = {"npv", "TN/(TN+FN)", "", Better::kHigher};
  using Sampling = intervals::Wilson<intervals::kTn, intervals::kFn>;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FalseOmissionRate : BinaryMetric {
  static constexpr MetricInfo kInfo = {"false_omission_rate", "FN/(TN+FN)", "", Better::kLower};
  using Sampling = intervals::Wilson<intervals::kFn, intervals::kTn>;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Recall : BinaryMetric {
  static constexpr MetricInfo kInfo = {"recall",        "TP/(TP+FN)", "tpr sensitivity hit_rate",
                                       Better::kHigher, "Recall",     4};
  using Sampling = intervals::Wilson<intervals::kTp, intervals::kFn>;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FalseNegativeRate : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fnr", "FN/(TP+FN)", "miss_rate", Better::kLower};
  using Sampling = intervals::Wilson<intervals::kFn, intervals::kTp>;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Specificity : BinaryMetric {
  static constexpr MetricInfo kInfo = {"specificity",   "TN/(TN+FP)",  "tnr selectivity",
                                       Better::kHigher, "Specificity", 11};
  using Sampling = intervals::Wilson<intervals::kTn, intervals::kFp>;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FalsePositiveRate : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fpr",          "FP/(TN+FP)",          "fall_out",
                                       Better::kLower, "False positive rate", 12};
  using Sampling = intervals::Wilson<intervals::kFp, intervals::kTn>;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Prevalence : BinaryMetric {
  static constexpr MetricInfo kInfo = {"prevalence", "(TP+FN)/N", "pretest_probability"};
  using Sampling =
      intervals::Wilson<intervals::kTp | intervals::kFn, intervals::kFp | intervals::kTn>;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Accuracy : BinaryMetric {
  static constexpr MetricInfo kInfo = {"accuracy", "(TP+TN)/N", "", Better::kHigher, "Accuracy", 3};
  using Sampling =
      intervals::Wilson<intervals::kTp | intervals::kTn, intervals::kFp | intervals::kFn>;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct ErrorRate : BinaryMetric {
  static constexpr MetricInfo kInfo = {"error_rate", "(FP+FN)/N", "", Better::kLower};
  using Sampling =
      intervals::Wilson<intervals::kFp | intervals::kFn, intervals::kTp | intervals::kTn>;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct BalancedAccuracy : BinaryMetric {
  static constexpr MetricInfo kInfo = {"balanced_accuracy", "(TPR+TNR)/2",       "",
                                       Better::kHigher,     "Balanced accuracy", 7};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct ThreatScore : BinaryMetric {
  static constexpr MetricInfo kInfo = {"threat_score", "TP/(TP+FN+FP)", "csi jaccard",
                                       Better::kHigher};
  using Sampling = intervals::Wilson<intervals::kTp, intervals::kFp | intervals::kFn>;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct F1 : BinaryMetric {
  static constexpr MetricInfo kInfo = {"f1", "2TP/(2TP+FN+FP)", "", Better::kHigher, "F1", 6};
  using Sampling = intervals::WilsonOfF1;
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FBeta : BinaryMetric {
  static constexpr MetricInfo kInfo = {
      "fbeta", "(1+b^2)TP / ((1+b^2)TP + b^2 FN + FP), for b = beta", "", Better::kHigher};
  static MetricValue Compute(const statistics::Confusion& confusion, Reading& reading);
};

struct Markedness : BinaryMetric {
  static constexpr MetricInfo kInfo = {"markedness", "PPV+NPV-1", "", Better::kHigher};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Informedness : BinaryMetric {
  static constexpr MetricInfo kInfo = {"informedness", "TPR+TNR-1", "", Better::kHigher};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Mcc : BinaryMetric {
  static constexpr MetricInfo kInfo = {
      "mcc", "(TP TN - FP FN) / sqrt((TP+FP)(TP+FN)(TN+FP)(TN+FN))", "", Better::kHigher, "MCC", 8};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct Kappa : BinaryMetric {
  static constexpr MetricInfo kInfo = {
      "kappa", "2(TP TN - FP FN) / ((TP+FP)(TN+FP) + (TP+FN)(TN+FN))", "", Better::kHigher};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct FowlkesMallows : BinaryMetric {
  static constexpr MetricInfo kInfo = {"fowlkes_mallows", "sqrt(PPV TPR)", "", Better::kHigher};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct PrevalenceThreshold : BinaryMetric {
  static constexpr MetricInfo kInfo = {"prevalence_threshold",
                                       "sqrt(FPR) / (sqrt(TPR) + sqrt(FPR))"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct PositiveLikelihoodRatio : BinaryMetric {
  static constexpr MetricInfo kInfo = {"lr_plus", "TPR/FPR", "", Better::kHigher};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct NegativeLikelihoodRatio : BinaryMetric {
  static constexpr MetricInfo kInfo = {"lr_minus", "FNR/TNR", "", Better::kLower};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct DiagnosticOddsRatio : BinaryMetric {
  static constexpr MetricInfo kInfo = {"dor", "TP TN / (FP FN)", "", Better::kHigher};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct LogLoss : BinaryMetric {
  static constexpr MetricInfo kInfo = {"log_loss",      "mean -ln(probability of the true class)",
                                       "cross_entropy", Better::kLower,
                                       "Log loss",      1};
  using Sampling = intervals::Mean<losses::CrossEntropy>;
  static MetricValue Compute(const statistics::CrossEntropy& losses, const statistics::Weight& w);
};

struct Brier : BinaryMetric {
  static constexpr MetricInfo kInfo = {
      "brier", "mean (probability - label)^2", "", Better::kLower, "Brier score", 10};
  using Sampling = intervals::Mean<losses::Brier>;
  static MetricValue Compute(const statistics::SquaredProbabilityError& losses,
                             const statistics::Weight& w);
};

struct RocAuc : BinaryMetric {
  static constexpr MetricInfo kInfo = {"roc_auc", "the area under the ROC curve; ties count half",
                                       "",        Better::kHigher,
                                       "ROC AUC", 2};
  using Sampling = intervals::DeLong;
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
                                       "sum of recall step x precision, over distinct scores",
                                       "",
                                       Better::kHigher,
                                       "Average precision",
                                       9};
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

struct MajorityAccuracy : BinaryMetric {
  static constexpr MetricInfo kInfo = {"majority_accuracy",
                                       "the accuracy of always naming the commonest class"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

struct NormalizedEntropy : BinaryMetric {
  static constexpr MetricInfo kInfo = {
      "normalized_entropy", "log_loss over that of always predicting the prevalence",
      "normalised_entropy", Better::kLower,
      "Normalised entropy", 13};
  static MetricValue Compute(const statistics::CrossEntropy& losses,
                             const statistics::Confusion& confusion);
};

struct CalibrationError : BinaryMetric {
  static constexpr MetricInfo kInfo = {
      "expected_calibration_error",
      "mean |positive rate - mean probability| over equal ranges of probability",
      "ece calibration",
      Better::kLower,
      "Calibration error",
      14};
  static MetricValue Compute(const statistics::Calibration& table);
};

struct KsStatistic : BinaryMetric {
  static constexpr MetricInfo kInfo = {"ks_statistic", "max |TPR - FPR| over all thresholds", "ks",
                                       Better::kHigher};
  static MetricValue Compute(const statistics::ScoreHistogram& scores, Reading& reading);
};

struct KsStatisticLow : BinaryMetric {
  static constexpr MetricInfo kInfo = {"ks_statistic_low",
                                       "a certain lower bound on it, given its bins"};
  static MetricValue Compute(const statistics::ScoreHistogram& scores, Reading& reading);
};

struct KsStatisticHigh : BinaryMetric {
  static constexpr MetricInfo kInfo = {"ks_statistic_high",
                                       "a certain upper bound on it, given its bins"};
  static MetricValue Compute(const statistics::ScoreHistogram& scores, Reading& reading);
};

struct CalibrationRatio : BinaryMetric {
  static constexpr MetricInfo kInfo = {"calibration_ratio", "sum of probabilities / (TP+FN)", "",
                                       Better::kNeither, "Calibration ratio"};
  static MetricValue Compute(const statistics::ProbabilitySum& probabilities,
                             const statistics::Confusion& confusion);
};

namespace internal {

enum class RankFigure { kGini, kPartialAuc, kGain, kLift };

MetricValue FromRanks(RankFigure figure, Bound bound, const statistics::ScoreHistogram& scores,
                      Reading& reading);

template <class Of, RankFigure Figure, Bound OfBound>
struct RankBound : BinaryMetric {
  static constexpr MetricInfo kInfo = kBoundInfo<Of, OfBound>;
  static MetricValue Compute(const statistics::ScoreHistogram& scores, Reading& reading) {
    return FromRanks(Figure, OfBound, scores, reading);
  }
};

// A figure of the order of the scores. Its members Low and High are metrics too.
template <class Derived, RankFigure Figure>
struct OfRanks : BinaryMetric {
  using Low = RankBound<Derived, Figure, Bound::kLow>;
  using High = RankBound<Derived, Figure, Bound::kHigh>;
  static MetricValue Compute(const statistics::ScoreHistogram& scores, Reading& reading) {
    return FromRanks(Figure, Bound::kNone, scores, reading);
  }
};

}  // namespace internal

struct Gini : internal::OfRanks<Gini, internal::RankFigure::kGini> {
  static constexpr MetricInfo kInfo = {"gini", "2 roc_auc - 1", "", Better::kHigher, "Gini"};
  using Sampling = intervals::DeLongOfGini;
};

struct PartialAuc : internal::OfRanks<PartialAuc, internal::RankFigure::kPartialAuc> {
  static constexpr MetricInfo kInfo = {
      "partial_auc", "the area under the ROC curve up to max_fpr, scaled so that chance gives 0.5",
      "", Better::kHigher, "Partial AUC"};
};

struct Gain : internal::OfRanks<Gain, internal::RankFigure::kGain> {
  static constexpr MetricInfo kInfo = {
      "gain", "the share of all positives that the top_share of rows by score holds", "",
      Better::kHigher, "Gain"};
};

struct Lift : internal::OfRanks<Lift, internal::RankFigure::kLift> {
  static constexpr MetricInfo kInfo = {"lift", "gain / top_share", "", Better::kHigher, "Lift"};
};

}  // namespace tallymark

#endif  // TALLYMARK_EXTENDING_BINARY_METRICS_H_
