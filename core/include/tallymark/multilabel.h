#ifndef TALLYMARK_MULTILABEL_H_
#define TALLYMARK_MULTILABEL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tallymark/outputs_input.h"

namespace tallymark {

struct MultilabelOptions {
  // As for a binary task.
  std::vector<std::string> metrics = {};
  // The labels, in the order in which a row has its truths and scores. At most kMaxOutputs.
  std::vector<std::string> label_names = {};
  // The rest are as for a binary task, and apply to each label.
  ScoreKind score_kind = ScoreKind::kProbability;
  std::optional<double> threshold = std::nullopt;
  uint32_t bins = kDefaultBins;
  std::optional<std::vector<double>> bins_from = std::nullopt;
  bool clip = false;
  bool intervals = false;
  std::optional<double> confidence = std::nullopt;
  bool cluster = false;
  NamedOptions by_name = {};
};

NamedOptions ByName(const MultilabelOptions& options);

// Metrics of a classifier that gives each row any number of labels. Its report also has each
// label's figures. accumulator.h describes the members.
//
//   auto tags = *tallymark::Multilabel::Create({.label_names = {"cat", "dog"}});
//   tags.Add(std::array{1, 0}, std::array{0.9, 0.2});  // truths, scores, optional weight
//   tags.Compute().Get("f1[cat]");
class Multilabel
    : public Accumulator<Multilabel, Task::kOther, OutputsInput<Column, MultilabelOptions>> {
 public:
  using Accumulator::Accumulator;

  static const TaskInfo& info();
};

}  // namespace tallymark

#endif  // TALLYMARK_MULTILABEL_H_
