#include "tallymark/extending/metric.h"

#include "metrics/formulas.h"

namespace tallymark {

MetricValue Mean(const ExactSum& sum, const statistics::Weight& weight) {
  return internal::MeanOver(sum, weight, internal::Root::kNo);
}

MetricValue internal::MeanOfLosses(const LossTotal& losses, const statistics::Weight& weight,
                                   std::string_view left_out) {
  return MeanOver(losses.sum.total, weight, Root::kNo, losses.left_out, left_out);
}

}  // namespace tallymark
