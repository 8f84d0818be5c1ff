#ifndef TALLYMARK_EXTENDING_MULTICLASS_METRICS_H_
#define TALLYMARK_EXTENDING_MULTICLASS_METRICS_H_

// The multiclass metrics as types, for MetricSet.

#include "tallymark/extending/binary_metrics.h"
#include "tallymark/extending/losses.h"
#include "tallymark/extending/metric.h"
#include "tallymark/extending/multiclass_statistics.h"

namespace tallymark::multiclass {

struct Accuracy : MulticlassMetric {
  static constexpr MetricInfo kInfo = {
      "accuracy", "the share of rows predicted right", "", Better::kHigher, "Accuracy", 3};
  using Sampling = intervals::Mean<losses::Hit, intervals::Shape::kRate>;
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct BalancedAccuracy : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"balanced_accuracy",
                                       "the mean recall of the true classes",
                                       "",
                                       Better::kHigher,
                                       "Balanced accuracy",
                                       5};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct Mcc : MulticlassMetric {
  static constexpr MetricInfo kInfo = {
      "mcc", "the correlation of the true and the predicted class", "", Better::kHigher, "MCC", 6};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct Kappa : MulticlassMetric {
  static constexpr MetricInfo kInfo = {
      "kappa", "(accuracy - chance agreement) / (1 - chance agreement)", "", Better::kHigher};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct PrecisionMacro : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"precision_macro", "the mean precision of the classes", "",
                                       Better::kHigher};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct PrecisionMicro : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"precision_micro",
                                       "precision over all classes' counts, which is accuracy", "",
                                       Better::kHigher};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct PrecisionWeighted : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"precision_weighted",
                                       "the mean precision of the classes, by their support", "",
                                       Better::kHigher};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct RecallMacro : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"recall_macro", "the mean recall of the classes", "",
                                       Better::kHigher};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct RecallMicro : MulticlassMetric {
  static constexpr MetricInfo kInfo = {
      "recall_micro", "recall over all classes' counts, which is accuracy", "", Better::kHigher};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct RecallWeighted : MulticlassMetric {
  static constexpr MetricInfo kInfo = {
      "recall_weighted", "the mean recall of the classes, by their support", "", Better::kHigher};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct F1Macro : MulticlassMetric {
  static constexpr MetricInfo kInfo = {
      "f1_macro", "the mean f1 of the classes", "", Better::kHigher, "Mean F1", 4};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct F1Micro : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"f1_micro", "f1 over all classes' counts, which is accuracy",
                                       "", Better::kHigher};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct F1Weighted : MulticlassMetric {
  static constexpr MetricInfo kInfo = {
      "f1_weighted", "the mean f1 of the classes, by their support", "", Better::kHigher};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct JaccardMacro : MulticlassMetric {
  static constexpr MetricInfo kInfo = {
      "jaccard_macro", "the mean intersection over union of the classes",
      "miou mean_iou", Better::kHigher,
      "Mean IoU",      2};
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct LogLoss : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"log_loss",      "mean -ln(probability of the true class)",
                                       "cross_entropy", Better::kLower,
                                       "Log loss",      1};
  using Sampling = intervals::Mean<losses::CrossEntropy>;
  static MetricValue Compute(const statistics::CrossEntropy& losses, const statistics::Weight& w,
                             const statistics::Unnormalized& off);
};

struct Brier : MulticlassMetric {
  static constexpr MetricInfo kInfo = {
      "brier",
      "mean sum of (probability - 1 if true)^2; half that for 2 classes",
      "",
      Better::kLower,
      "Brier score",
      7};
  using Sampling = intervals::Mean<losses::Brier>;
  static MetricValue Compute(const statistics::SquaredClassError& losses,
                             const statistics::Weight& w, const statistics::Unnormalized& off,
                             Reading& reading);
};

struct TopKAccuracy : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"top_k_accuracy",
                                       "the share of rows whose class is among the top k scores",
                                       "accuracy@k", Better::kHigher};
  using Sampling = intervals::Mean<losses::TopKHit, intervals::Shape::kRate>;
  static MetricValue Compute(const statistics::TopKHits& hits, const statistics::Weight& w);

  // With several k, it is top_1_accuracy, top_5_accuracy and so on.
  static constexpr std::string_view kCutoffOption = "top_k";
  struct Member {
    using Sampling = intervals::MeanOfMoments<statistics::HitSpreadAtK, intervals::Shape::kRate>;
    static MetricValue Compute(const statistics::HitsAtK& hits, const statistics::Weight& w) {
      return Mean(hits.total, w);
    }
  };
};

struct RocAucMacro : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"roc_auc_macro",
                                       "the mean roc_auc of each class against the rest",
                                       "",
                                       Better::kHigher,
                                       "Mean ROC AUC",
                                       2};
  static MetricValue Compute(const statistics::ClassHistograms& scores,
                             const statistics::ClassConfusion& confusion, Reading& reading);
};

struct RocAucMacroLow : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"roc_auc_macro_low",
                                       "a certain lower bound on it, given its bins"};
  static MetricValue Compute(const statistics::ClassHistograms& scores,
                             const statistics::ClassConfusion& confusion, Reading& reading);
};

struct RocAucMacroHigh : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"roc_auc_macro_high",
                                       "a certain upper bound on it, given its bins"};
  static MetricValue Compute(const statistics::ClassHistograms& scores,
                             const statistics::ClassConfusion& confusion, Reading& reading);
};

struct AveragePrecisionMacro : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"average_precision_macro",
                                       "the mean average_precision of each class against the rest",
                                       "", Better::kHigher};
  static MetricValue Compute(const statistics::ClassHistograms& scores,
                             const statistics::ClassConfusion& confusion, Reading& reading);
};

struct AveragePrecisionMacroLow : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"average_precision_macro_low",
                                       "a certain lower bound on it, given its bins"};
  static MetricValue Compute(const statistics::ClassHistograms& scores,
                             const statistics::ClassConfusion& confusion, Reading& reading);
};

struct AveragePrecisionMacroHigh : MulticlassMetric {
  static constexpr MetricInfo kInfo = {"average_precision_macro_high",
                                       "a certain upper bound on it, given its bins"};
  static MetricValue Compute(const statistics::ClassHistograms& scores,
                             const statistics::ClassConfusion& confusion, Reading& reading);
};

struct MajorityAccuracy : MulticlassMetric {
  static constexpr MetricInfo kInfo = tallymark::MajorityAccuracy::kInfo;
  static MetricValue Compute(const statistics::ClassConfusion& confusion, Reading& reading);
};

struct CalibrationError : tallymark::CalibrationError {
  static constexpr Task kTask = Task::kMulticlass;
  static constexpr MetricInfo kInfo = {
      "expected_calibration_error",
      "mean |accuracy - mean top probability| over equal ranges of that",
      "ece calibration",
      Better::kLower,
      "Calibration error",
      8};
};

}  // namespace tallymark::multiclass

#endif  // TALLYMARK_EXTENDING_MULTICLASS_METRICS_H_
