#ifndef TALLYMARK_BINARY_H_
#define TALLYMARK_BINARY_H_

#include "tallymark/accumulator.h"

namespace tallymark {

// Metrics of a two-class model, chosen by name: by default the confusion-matrix
// family, log loss, Brier score, ROC AUC and average precision. A truth is 1 (or
// true) for a positive row and 0 for a negative one; a prediction is a score of
// the declared kind. accumulator.h describes the members.
//
//   tallymark::Binary clicks;  // or Binary::Create({.score_kind = ScoreKind::kLogit})
//   clicks.Add(true, 0.8);     // truth, score, optional weight
//   absl::StatusOr<double> auc = clicks.Compute().Get("roc_auc");
class Binary : public Accumulator<Binary, Task::kBinary> {
 public:
  using Accumulator::Accumulator;

  static const TaskInfo& info();
};

}  // namespace tallymark

#endif  // TALLYMARK_BINARY_H_
