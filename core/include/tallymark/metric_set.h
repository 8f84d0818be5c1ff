#ifndef TALLYMARK_METRIC_SET_H_
#define TALLYMARK_METRIC_SET_H_

#include "tallymark/accumulator.h"
#include "tallymark/extending/binary_metrics.h"
#include "tallymark/extending/metric.h"
#include "tallymark/extending/multiclass_metrics.h"
#include "tallymark/extending/regression_metrics.h"
#include "tallymark/internal/boost_features.h"

namespace tallymark {

// An accumulator of metrics chosen at compile time, yours among them:
//
//   tallymark::MetricSet<tallymark::Rmse, tallymark::Mae, MyLoss> errors;
//
// It has the members of Accumulator, and all its metrics are the default. With
// built-in metrics alone, its bytes are those of a Regression, Binary or Multiclass with the
// same ones. This is the only header that brings in Boost.Accumulators, which
// takes seconds to compile.
template <Metric... Metrics>
class MetricSet
    : public Accumulator<MetricSet<Metrics...>, internal::CatalogEntries<Metrics...>::kTask> {
 public:
  using MetricSet::Accumulator::Accumulator;

  static const internal::Catalog& catalog() {
    return internal::kCatalogOf<sizeof...(Metrics), Metrics...>;
  }
};

}  // namespace tallymark

#endif  // TALLYMARK_METRIC_SET_H_
