#ifndef TALLYMARK_METRIC_SET_H_
#define TALLYMARK_METRIC_SET_H_

#include "tallymark/accumulator.h"
#include "tallymark/extending/binary_metrics.h"
#include "tallymark/extending/metric.h"
#include "tallymark/extending/multiclass_metrics.h"
#include "tallymark/extending/regression_metrics.h"
#include "tallymark/internal/metric_table.h"

namespace tallymark {

// An accumulator of metrics chosen at compile time, yours among them:
//
//   tallymark::MetricSet<tallymark::Rmse, tallymark::Mae, MyLoss> errors;
//
// It has the members of Accumulator, and all its metrics are the default. With built-in metrics
// alone, its bytes are those of a Regression, Binary or Multiclass with the same ones.
template <Metric... Metrics>
class MetricSet : public Accumulator<MetricSet<Metrics...>, internal::TaskOf<Metrics...>()> {
 public:
  using MetricSet::Accumulator::Accumulator;

  static const TaskInfo& info() {
    static const TaskInfo task = [] {
      TaskInfo own = **FindTask(Name(internal::TaskOf<Metrics...>()));
      own.metrics = internal::kMetricTable<sizeof...(Metrics), Metrics...>;
      return own;
    }();
    return task;
  }
};

}  // namespace tallymark

#endif  // TALLYMARK_METRIC_SET_H_
