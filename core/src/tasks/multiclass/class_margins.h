#ifndef TALLYMARK_TASKS_MULTICLASS_CLASS_MARGINS_H_
#define TALLYMARK_TASKS_MULTICLASS_CLASS_MARGINS_H_

#include <string_view>
#include <vector>

#include "exact/dyadic.h"
#include "tallymark/extending/multiclass_statistics.h"
#include "tallymark/report.h"

namespace tallymark::internal {

// The row, column and diagonal sums of a confusion matrix: all that the metrics
// of predicted classes need.
struct ClassMargins {
  explicit ClassMargins(const statistics::ClassConfusion& confusion);

  struct Class {
    std::string_view name;
    Dyadic right, actual, predicted;

    std::optional<double> precision() const;
    std::optional<double> recall() const;
    std::optional<double> f1() const;
    std::optional<double> jaccard() const;
  };

  std::vector<Class> classes;  // those seen as truth or prediction, by name
  Dyadic right, total;
};

// A weighted mean of a figure of each class, in which an undefined one is 0.
class ClassAverage {
 public:
  void Add(std::string_view name, const std::optional<double>& figure,
           const Dyadic& weight = Dyadic(1.0));
  MetricValue Finish() const;

 private:
  Dyadic sum_, weight_;
  std::vector<std::string_view> undefined_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_TASKS_MULTICLASS_CLASS_MARGINS_H_
