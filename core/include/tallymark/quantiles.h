#ifndef TALLYMARK_QUANTILES_H_
#define TALLYMARK_QUANTILES_H_

#include <optional>
#include <string>
#include <vector>

#include "tallymark/outputs_input.h"

namespace tallymark {

struct QuantilesOptions {
  // As for regression.
  std::vector<std::string> metrics = {};
  // The level of each of a row's predictions, from 0 to 1. They need not be sorted.
  std::vector<double> levels = {0.5};
  // The rest are as for regression.
  OptionValue ignore = {};
  bool intervals = false;
  std::optional<double> confidence = std::nullopt;
  bool cluster = false;
  NamedOptions by_name = {};
};

NamedOptions ByName(const QuantilesOptions& options);

// Metrics of a forecast that gives several quantiles of one number. Its report also has each
// level's figures. accumulator.h describes the members.
//
//   auto demand = *tallymark::Quantiles::Create({.levels = {0.1, 0.5, 0.9}});
//   demand.Add(7, std::array{4, 6, 9});  // truth, quantiles, optional weight
//   demand.Compute().Get("mean_pinball_loss[0.9]");
class Quantiles
    : public Accumulator<Quantiles, Task::kOther, OutputsInput<Number, QuantilesOptions>> {
 public:
  using Accumulator::Accumulator;

  static const TaskInfo& info();
};

}  // namespace tallymark

#endif  // TALLYMARK_QUANTILES_H_
