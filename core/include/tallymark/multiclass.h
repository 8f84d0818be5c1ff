#ifndef TALLYMARK_MULTICLASS_H_
#define TALLYMARK_MULTICLASS_H_

#include "tallymark/accumulator.h"

namespace tallymark {

// Metrics of a model with any number of classes, chosen by name. Its report also
// has each class's figures and the confusion matrix. accumulator.h describes the
// members.
//
//   tallymark::Multiclass labels;
//   labels.Add("cat", "dog");  // truth, prediction, optional weight
//
//   auto scores = *tallymark::Multiclass::Create({.classes = names});
//   const tallymark::ScoreOrder order(names);
//   scores.Add(order.Row("cat", probabilities));
//
// From labels, memory follows the cells of the matrix that were seen, and states
// that saw different classes merge.
class Multiclass : public Accumulator<Multiclass, Task::kMulticlass> {
 public:
  using Accumulator::Accumulator;

  static const TaskInfo& info();
};

}  // namespace tallymark

#endif  // TALLYMARK_MULTICLASS_H_
