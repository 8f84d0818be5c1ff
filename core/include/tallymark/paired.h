#ifndef TALLYMARK_PAIRED_H_
#define TALLYMARK_PAIRED_H_

// Two models on the same rows. Pairing cancels what the rows themselves add to
// the noise, so it tells models apart far sooner than comparing two states does.
//
//   tallymark::PairedBinary trial;
//   trial.Add(label, champion_score, challenger_score);  // optional weight
//   tallymark::Report report = trial.Compute();
//   report.Get("log_loss_difference_ci_upper");  // below 0: the challenger is better
//
// Each loss gives three metrics, such as mse_a, mse_b and mse_difference, which is
// b's less a's. Intervals are always on. A row that is bad for either model is
// rejected for both. accumulator.h describes the members.

#include "tallymark/accumulator.h"

namespace tallymark {

// For mse and mae, and on request mean_pinball_loss and mean_tweedie_deviance.
class PairedRegression : public Accumulator<PairedRegression, Task::kRegression, PairedInput> {
 public:
  using Accumulator::Accumulator;

  static const TaskInfo& info();
};

// For accuracy, log_loss and brier, and McNemar's test. On request it also has roc_auc, with
// DeLong's test, and precision, recall and f1. Both models have one kind of score and one
// threshold.
class PairedBinary : public Accumulator<PairedBinary, Task::kBinary, PairedInput> {
 public:
  using Accumulator::Accumulator;

  static const TaskInfo& info();
};

}  // namespace tallymark

#endif  // TALLYMARK_PAIRED_H_
