#ifndef TALLYMARK_TASKS_MULTILABEL_METRICS_H_
#define TALLYMARK_TASKS_MULTILABEL_METRICS_H_

// The multilabel metrics. Each label is a binary task, so most are a binary metric and a way to
// average it.

#include <string_view>

#include "metrics/outputs.h"
#include "tallymark/extending/binary_metrics.h"
#include "tasks/multilabel/label_sets.h"

namespace tallymark::multilabel {

using boost::mp11::mp_list;
using internal::IfUndefined;
using internal::OfOutput;
using LabelConfusions = internal::PerOutput<statistics::Confusion>;

// The sum of the labels' confusion matrices.
statistics::Confusion Pooled(const LabelConfusions& labels);

// The mean over rows of a ratio, with a note of the rows for which it is 0/0.
MetricValue MeanOfRowRatios(RowFigure ratio, const LabelSets& sets, const statistics::Weight& w);

struct Support {
  static constexpr MetricInfo kInfo = {"support", "the weight of the rows that have the label"};
  static MetricValue Compute(const statistics::Confusion& confusion);
};

template <class M>
struct Micro {
  using EachOutput = mp_list<OfOutput<Support>, OfOutput<M>>;
  static MetricValue Compute(const LabelConfusions& labels) { return M::Compute(Pooled(labels)); }
};

template <class M>
struct Macro : internal::MeanOverOutputs<M, IfUndefined::kZero> {
  using EachOutput = typename Micro<M>::EachOutput;
};

template <RowFigure Ratio>
struct Samples {
  using Sampling = intervals::Mean<RowLoss<Ratio>, intervals::Shape::kShare>;
  static MetricValue Compute(const LabelSets& sets, const statistics::Weight& w) {
    return MeanOfRowRatios(Ratio, sets, w);
  }
};

template <class M, class... Bounds>
using MacroArea = internal::MeanOverOutputs<M, IfUndefined::kZeroUnlessAll, mp_list<Bounds...>>;

// One of the bounds of the metric `Of`. M is that bound for one label.
template <class Of, internal::Bound OfBound, class M>
struct AreaBound : MacroArea<M> {
  static constexpr MetricInfo kInfo = internal::kBoundInfo<Of, OfBound>;
};

struct HammingLoss {
  static constexpr MetricInfo kInfo = {"hamming_loss",
                                       "the share of all labels that are wrong",
                                       "",
                                       Better::kLower,
                                       "Hamming loss",
                                       3};
  using Sampling = intervals::Mean<RowLoss<RowFigure::kHamming>, intervals::Shape::kShare>;
  static MetricValue Compute(const LabelConfusions& labels);
};

struct SubsetAccuracy {
  static constexpr MetricInfo kInfo = {
      "subset_accuracy", "the share of rows whose labels are all right",
      "exact_match",     Better::kHigher,
      "Subset accuracy", 4};
  using Sampling = intervals::Mean<RowLoss<RowFigure::kExactMatch>, intervals::Shape::kRate>;
  static MetricValue Compute(const LabelSets& sets, const statistics::Weight& w);
};

struct PrecisionMicro : Micro<Precision> {
  static constexpr MetricInfo kInfo = {"precision_micro",
                                       "precision of all labels' TP, FP and FN together",
                                       "",
                                       Better::kHigher,
                                       "Micro precision",
                                       7};
};

struct PrecisionMacro : Macro<Precision> {
  static constexpr MetricInfo kInfo = {"precision_macro", "the mean of each label's precision", "",
                                       Better::kHigher, "Macro precision"};
};

struct PrecisionSamples : Samples<RowFigure::kPrecision> {
  static constexpr MetricInfo kInfo = {"precision_samples", "the mean of each row's precision", "",
                                       Better::kHigher, "Precision by row"};
};

struct RecallMicro : Micro<Recall> {
  static constexpr MetricInfo kInfo = {"recall_micro",
                                       "recall of all labels' TP, FP and FN together",
                                       "",
                                       Better::kHigher,
                                       "Micro recall",
                                       8};
};

struct RecallMacro : Macro<Recall> {
  static constexpr MetricInfo kInfo = {"recall_macro", "the mean of each label's recall", "",
                                       Better::kHigher, "Macro recall"};
};

struct RecallSamples : Samples<RowFigure::kRecall> {
  static constexpr MetricInfo kInfo = {"recall_samples", "the mean of each row's recall", "",
                                       Better::kHigher, "Recall by row"};
};

struct F1Micro : Micro<F1> {
  static constexpr MetricInfo kInfo = {
      "f1_micro", "f1 of all labels' TP, FP and FN together", "", Better::kHigher, "Micro F1", 1};
};

struct F1Macro : Macro<F1> {
  static constexpr MetricInfo kInfo = {
      "f1_macro", "the mean of each label's f1", "", Better::kHigher, "Macro F1", 2};
};

struct F1Samples : Samples<RowFigure::kF1> {
  static constexpr MetricInfo kInfo = {"f1_samples", "the mean of each row's f1", "",
                                       Better::kHigher, "F1 by row"};
};

struct RocAucMacro : MacroArea<RocAuc, RocAucLow, RocAucHigh> {
  static constexpr MetricInfo kInfo = {
      "roc_auc_macro", "the mean of each label's roc_auc", "", Better::kHigher, "Macro ROC AUC", 5};
  using Low = AreaBound<RocAucMacro, internal::Bound::kLow, RocAucLow>;
  using High = AreaBound<RocAucMacro, internal::Bound::kHigh, RocAucHigh>;
};

struct AveragePrecisionMacro
    : MacroArea<AveragePrecision, AveragePrecisionLow, AveragePrecisionHigh> {
  static constexpr MetricInfo kInfo = {"average_precision_macro",
                                       "the mean of each label's average_precision",
                                       "",
                                       Better::kHigher,
                                       "Macro average precision",
                                       6};
  using Low = AreaBound<AveragePrecisionMacro, internal::Bound::kLow, AveragePrecisionLow>;
  using High = AreaBound<AveragePrecisionMacro, internal::Bound::kHigh, AveragePrecisionHigh>;
};

}  // namespace tallymark::multilabel

#endif  // TALLYMARK_TASKS_MULTILABEL_METRICS_H_
