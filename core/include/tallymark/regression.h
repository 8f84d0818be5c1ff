#ifndef TALLYMARK_REGRESSION_H_
#define TALLYMARK_REGRESSION_H_

#include "tallymark/accumulator.h"

namespace tallymark {

// Regression metrics, chosen by name. The default ones are mse, rmse, mae, mape,
// rmspe, rmsle and r2. accumulator.h describes the members.
//
//   tallymark::Regression errors;  // or Regression::Create({.metrics = {"mae"}})
//   errors.Add(3.0, 2.5);          // truth, prediction, optional weight
//   absl::StatusOr<double> rmse = errors.Compute().Get("rmse");
class Regression : public Accumulator<Regression, Task::kRegression> {
 public:
  using Accumulator::Accumulator;

  static const TaskInfo& info();
};

}  // namespace tallymark

#endif  // TALLYMARK_REGRESSION_H_
