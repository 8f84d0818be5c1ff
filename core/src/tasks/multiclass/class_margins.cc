#include "tasks/multiclass/class_margins.h"

#include "metrics/formulas.h"
#include "tallymark/text.h"

namespace tallymark::internal {

ClassMargins::ClassMargins(const statistics::ClassConfusion& confusion) {
  const statistics::ClassConfusion::Matrix matrix = confusion.Sorted();
  struct Totals {
    ExactSum right, actual, predicted;
  };
  std::vector<Totals> totals(matrix.classes.size());
  for (const auto& [truth, prediction, weight] : matrix.cells) {
    totals[truth].actual.Merge(*weight);
    totals[prediction].predicted.Merge(*weight);
    if (truth == prediction) totals[truth].right.Merge(*weight);
  }
  for (size_t k = 0; k < totals.size(); ++k) {
    classes.push_back({matrix.classes[k], Dyadic(totals[k].right), Dyadic(totals[k].actual),
                       Dyadic(totals[k].predicted)});
    right = right + classes.back().right;
    total = total + classes.back().actual;
  }
}

std::optional<double> ClassMargins::Class::precision() const {
  return Ratio(right, predicted, {}).value;
}

std::optional<double> ClassMargins::Class::recall() const { return Ratio(right, actual, {}).value; }

std::optional<double> ClassMargins::Class::f1() const {
  return Ratio(right + right, actual + predicted, {}).value;
}

std::optional<double> ClassMargins::Class::jaccard() const {
  return Ratio(right, actual + predicted - right, {}).value;
}

void ClassAverage::Add(std::string_view name, const std::optional<double>& figure,
                       const Dyadic& weight) {
  if (!figure && weight.sign() > 0) undefined_.push_back(name);
  sum_ = sum_ + weight * Dyadic(figure.value_or(0));
  weight_ = weight_ + weight;
}

MetricValue ClassAverage::Finish() const {
  MetricValue mean = Ratio(sum_, weight_, kNoRows);
  if (undefined_.empty()) return mean;
  mean.Remark(Cat("counts as 0 the undefined figure of class ", Quoted(undefined_.front()),
                  undefined_.size() > 1 ? Cat(" and ", undefined_.size() - 1, " more") : ""));
  return mean;
}

}  // namespace tallymark::internal

void tallymark::statistics::ClassConfusion::Describe(Report& report) const {
  ClassTable& table = report.classes.emplace();
  const internal::ClassMargins margins(*this);
  for (const auto& each : margins.classes) {
    table.classes.push_back({std::string(each.name), each.actual.Rounded(), each.precision(),
                             each.recall(), each.f1(), each.jaccard()});
  }
  const Matrix matrix = Sorted();
  for (const Cell& cell : matrix.cells)
    table.cells.push_back({cell.truth, cell.prediction, cell.weight->Value()});
}
