#include "tasks/multilabel/metrics.h"

#include <algorithm>

#include "exact/dyadic.h"
#include "tallymark/text.h"

namespace tallymark::multilabel {

statistics::Confusion Pooled(const LabelConfusions& labels) {
  statistics::Confusion pooled;
  for (const statistics::Confusion& label : labels.each) pooled.Merge(label);
  return pooled;
}

MetricValue MeanOfRowRatios(RowFigure ratio, const LabelSets& sets, const statistics::Weight& w) {
  MetricValue mean = Mean(sets.total(ratio), w);
  const double rows = sets.undefined_rows(ratio).Value();
  if (rows == 0) return mean;
  const std::string_view lacking = ratio == RowFigure::kPrecision ? "predicted"
                                   : ratio == RowFigure::kRecall  ? "true"
                                                                  : "true or predicted";
  const auto count = static_cast<uint64_t>(std::min(rows, 1e18));
  mean.Remark(text::Cat("counts as 0 the undefined figure of ", text::Counted(count, "row"),
                        " with no ", lacking, " label"));
  return mean;
}

MetricValue Support::Compute(const statistics::Confusion& confusion) {
  return {(internal::Dyadic(confusion.tp) + internal::Dyadic(confusion.fn)).Rounded()};
}

MetricValue HammingLoss::Compute(const LabelConfusions& labels) {
  return ErrorRate::Compute(Pooled(labels));
}

MetricValue SubsetAccuracy::Compute(const LabelSets& sets, const statistics::Weight& w) {
  return Mean(sets.total(RowFigure::kExactMatch), w);
}

}  // namespace tallymark::multilabel
