#ifndef TALLYMARK_MULTIOUTPUT_H_
#define TALLYMARK_MULTIOUTPUT_H_

#include <string>
#include <vector>

#include "tallymark/outputs_input.h"

namespace tallymark {

struct MultioutputOptions {
  // The outputs, in the order in which a row has its truths and predictions. At most kMaxOutputs.
  std::vector<std::string> outputs = {};
  // The metrics and their options, which apply to each output.
  RegressionOptions each = {};
};

NamedOptions ByName(const MultioutputOptions& options);

// The metrics of Regression for a model that predicts several numbers. Each is the plain mean over
// the outputs, and the report also has each output's figures. accumulator.h describes the members.
//
//   auto errors = *tallymark::MultioutputRegression::Create({.outputs = {"width", "height"}});
//   errors.Add(std::array{3.0, 5.0}, std::array{2.5, 5.5});  // truths, predictions
//   errors.Compute().Get("rmse[height]");
class MultioutputRegression : public Accumulator<MultioutputRegression, Task::kRegression,
                                                 OutputsInput<Column, MultioutputOptions>> {
 public:
  using Accumulator::Accumulator;

  static const TaskInfo& info();
};

}  // namespace tallymark

#endif  // TALLYMARK_MULTIOUTPUT_H_
