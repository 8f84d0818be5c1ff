#include "tallymark/extending/multiclass_metrics.h"

#include <algorithm>

#include "metrics/areas.h"
#include "metrics/formulas.h"
#include "tallymark/text.h"
#include "tasks/multiclass/class_margins.h"

namespace tallymark::multiclass {
namespace {

using internal::Areas;
using internal::Bounded;
using internal::Cat;
using internal::ClassAverage;
using internal::ClassMargins;
using internal::Dyadic;
using Class = ClassMargins::Class;

MetricValue ShareRight(const ClassMargins& margins) {
  return internal::Ratio(margins.right, margins.total, internal::kNoRows);
}

Dyadic Dot(const ClassMargins& margins, Dyadic Class::*a, Dyadic Class::*b) {
  Dyadic sum;
  for (const Class& each : margins.classes) sum = sum + each.*a * each.*b;
  return sum;
}

MetricValue Average(const ClassMargins& margins, std::optional<double> (Class::*figure)() const,
                    bool by_support) {
  ClassAverage average;
  for (const Class& each : margins.classes)
    average.Add(each.name, (each.*figure)(), by_support ? each.actual : Dyadic(1.0));
  return average.Finish();
}

MetricValue Warned(MetricValue value, const statistics::Unnormalized& off) {
  if (off.rows > 0)
    value.Remark(
        Cat("the probabilities of ", internal::Counted(off.rows, "row"), " do not add up to 1"));
  return value;
}

// Of the classes that were seen as truth or prediction.
struct ClassAreas {
  ClassAreas(const statistics::ClassHistograms& scores, const ClassMargins& margins,
             const Settings& settings) {
    for (const Class& each : margins.classes) {
      const auto name =
          std::lower_bound(settings.classes.begin(), settings.classes.end(), each.name);
      if (name == settings.classes.end()) continue;
      areas.emplace_back(
          each.name,
          Areas(scores.histograms[static_cast<size_t>(name - settings.classes.begin())]));
    }
  }

  std::vector<std::pair<std::string_view, Areas>> areas;
};

MetricValue MeanArea(const statistics::ClassHistograms& scores,
                     const statistics::ClassConfusion& confusion, Reading& reading,
                     Bounded Areas::*curve, MetricValue Bounded::*part) {
  const auto& margins = reading.Shared<ClassMargins>(confusion);
  ClassAverage average;
  std::string first_note;
  bool any_defined = false;
  bool any_wide = false;
  for (const auto& [name, areas] :
       reading.Shared<ClassAreas>(scores, margins, reading.settings()).areas) {
    const MetricValue& area = areas.*curve.*part;
    average.Add(name, area.value);
    any_defined |= area.value.has_value();
    any_wide |= area.wide_bounds.has_value();
    if (area.value && !area.note.empty() && first_note.empty())
      first_note = Cat("for class ", internal::Quoted(name), ": ", area.note);
  }
  if (!any_defined && !margins.classes.empty())
    return MetricValue::Undefined("all rows are of one class");
  MetricValue mean = average.Finish();
  if (!first_note.empty()) mean.Remark(first_note);
  if (any_wide) {
    mean.wide_bounds = {*MeanArea(scores, confusion, reading, curve, &Bounded::low).value,
                        *MeanArea(scores, confusion, reading, curve, &Bounded::high).value};
  }
  return mean;
}

}  // namespace

MetricValue Accuracy::Compute(const statistics::ClassConfusion& confusion, Reading& reading) {
  MetricValue accuracy = ShareRight(reading.Shared<ClassMargins>(confusion));
  accuracy.baseline = MajorityAccuracy::Compute(confusion, reading).value;
  return accuracy;
}

MetricValue MajorityAccuracy::Compute(const statistics::ClassConfusion& confusion,
                                      Reading& reading) {
  const auto& margins = reading.Shared<ClassMargins>(confusion);
  Dyadic most;
  for (const Class& each : margins.classes) {
    if ((each.actual - most).sign() > 0) most = each.actual;
  }
  return internal::Ratio(most, margins.total, internal::kNoRows);
}

MetricValue BalancedAccuracy::Compute(const statistics::ClassConfusion& confusion,
                                      Reading& reading) {
  ClassAverage average;
  for (const Class& each : reading.Shared<ClassMargins>(confusion).classes) {
    if (each.actual.sign() > 0) average.Add(each.name, each.recall());
  }
  return average.Finish();
}

MetricValue Mcc::Compute(const statistics::ClassConfusion& confusion, Reading& reading) {
  const auto& m = reading.Shared<ClassMargins>(confusion);
  const Dyadic square = m.total * m.total;
  return internal::RatioToRoot(m.right * m.total - Dot(m, &Class::actual, &Class::predicted),
                               (square - Dot(m, &Class::actual, &Class::actual)) *
                                   (square - Dot(m, &Class::predicted, &Class::predicted)),
                               m.classes.empty()
                                   ? internal::kNoRows
                                   : "the truth or the prediction is one class throughout");
}

MetricValue Kappa::Compute(const statistics::ClassConfusion& confusion, Reading& reading) {
  const auto& m = reading.Shared<ClassMargins>(confusion);
  const Dyadic chance = Dot(m, &Class::actual, &Class::predicted);
  return internal::Ratio(m.right * m.total - chance, m.total * m.total - chance,
                         m.classes.empty() ? internal::kNoRows : "there is only one class");
}

MetricValue PrecisionMacro::Compute(const statistics::ClassConfusion& confusion, Reading& reading) {
  return Average(reading.Shared<ClassMargins>(confusion), &Class::precision, /*by_support=*/false);
}

MetricValue PrecisionMicro::Compute(const statistics::ClassConfusion& confusion, Reading& reading) {
  return ShareRight(reading.Shared<ClassMargins>(confusion));
}

MetricValue PrecisionWeighted::Compute(const statistics::ClassConfusion& confusion,
                                       Reading& reading) {
  return Average(reading.Shared<ClassMargins>(confusion), &Class::precision, /*by_support=*/true);
}

MetricValue RecallMacro::Compute(const statistics::ClassConfusion& confusion, Reading& reading) {
  return Average(reading.Shared<ClassMargins>(confusion), &Class::recall, /*by_support=*/false);
}

MetricValue RecallMicro::Compute(const statistics::ClassConfusion& confusion, Reading& reading) {
  return ShareRight(reading.Shared<ClassMargins>(confusion));
}

MetricValue RecallWeighted::Compute(const statistics::ClassConfusion& confusion, Reading& reading) {
  return Average(reading.Shared<ClassMargins>(confusion), &Class::recall, /*by_support=*/true);
}

MetricValue F1Macro::Compute(const statistics::ClassConfusion& confusion, Reading& reading) {
  return Average(reading.Shared<ClassMargins>(confusion), &Class::f1, /*by_support=*/false);
}

MetricValue F1Micro::Compute(const statistics::ClassConfusion& confusion, Reading& reading) {
  return ShareRight(reading.Shared<ClassMargins>(confusion));
}

MetricValue F1Weighted::Compute(const statistics::ClassConfusion& confusion, Reading& reading) {
  return Average(reading.Shared<ClassMargins>(confusion), &Class::f1, /*by_support=*/true);
}

MetricValue JaccardMacro::Compute(const statistics::ClassConfusion& confusion, Reading& reading) {
  return Average(reading.Shared<ClassMargins>(confusion), &Class::jaccard, /*by_support=*/false);
}

MetricValue LogLoss::Compute(const statistics::CrossEntropy& losses, const statistics::Weight& w,
                             const statistics::Unnormalized& off) {
  return Warned(Mean(losses.total, w), off);
}

MetricValue Brier::Compute(const statistics::SquaredClassError& losses, const statistics::Weight& w,
                           const statistics::Unnormalized& off, Reading& reading) {
  MetricValue brier = Warned(Mean(losses.total, w), off);
  // So that it is the binary task's score.
  if (brier.value && reading.settings().classes.size() == 2) *brier.value /= 2;
  return brier;
}

MetricValue TopKAccuracy::Compute(const statistics::TopKHits& hits, const statistics::Weight& w) {
  return Mean(hits.total, w);
}

MetricValue RocAucMacro::Compute(const statistics::ClassHistograms& scores,
                                 const statistics::ClassConfusion& confusion, Reading& reading) {
  return MeanArea(scores, confusion, reading, &Areas::roc, &Bounded::estimate);
}

MetricValue RocAucMacroLow::Compute(const statistics::ClassHistograms& scores,
                                    const statistics::ClassConfusion& confusion, Reading& reading) {
  return MeanArea(scores, confusion, reading, &Areas::roc, &Bounded::low);
}

MetricValue RocAucMacroHigh::Compute(const statistics::ClassHistograms& scores,
                                     const statistics::ClassConfusion& confusion,
                                     Reading& reading) {
  return MeanArea(scores, confusion, reading, &Areas::roc, &Bounded::high);
}

MetricValue AveragePrecisionMacro::Compute(const statistics::ClassHistograms& scores,
                                           const statistics::ClassConfusion& confusion,
                                           Reading& reading) {
  return MeanArea(scores, confusion, reading, &Areas::precision_recall, &Bounded::estimate);
}

MetricValue AveragePrecisionMacroLow::Compute(const statistics::ClassHistograms& scores,
                                              const statistics::ClassConfusion& confusion,
                                              Reading& reading) {
  return MeanArea(scores, confusion, reading, &Areas::precision_recall, &Bounded::low);
}

MetricValue AveragePrecisionMacroHigh::Compute(const statistics::ClassHistograms& scores,
                                               const statistics::ClassConfusion& confusion,
                                               Reading& reading) {
  return MeanArea(scores, confusion, reading, &Areas::precision_recall, &Bounded::high);
}

}  // namespace tallymark::multiclass
