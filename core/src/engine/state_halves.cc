// How a state that has estimates beside its realized figures takes a row in two halves.

#include <array>

#include "engine/config.h"
#include "exact/default_float_mode.h"
#include "tallymark/internal/state.h"

namespace tallymark::internal {

bool State::AddHalf(const AnyRow& row) {
  const TaskInfo& task = config_->task();
  if (task.estimate != Estimate::kBeside || row.numbers.size() != 2 || !row.texts.empty()) {
    Reject(Rejection::kMalformed);
    return false;
  }
  const NumberRows rules(settings(), task.columns);
  std::array<double, 2> values = {row.numbers[0], row.numbers[1]};
  Intake intake;
  if ((!rules.IsGood(values, row.weight) || rules.Ignores(values[0])) &&
      !rules.Mend(values, row.weight, intake)) {
    rejected_ += intake.rejected;
    return intake.rejected.total() == 0;
  }
  const bool estimates = row.part == RowPart::kEstimated;
  ++(estimates ? rejected_.estimated : rows_);
  if (!estimates) clipped_ += intake.clipped;
  if (IsZero(row.weight)) return true;

  const DefaultFloatMode mode;
  using Padding = std::array<double, kMaxLanes>;
  const std::array<Padding, 3> columns = {{{values[0]}, {values[1]}, {row.weight}}};
  Workspace work(settings());
  work.Reset({columns[0].data(), columns[1].data(),
              Bits(row.weight) == Bits(1) ? nullptr : columns[2].data(), 1});
  for (const auto& statistic : mutable_statistics()) {
    if (IsEstimate(statistic->id()) == estimates) statistic->Add(Block(work));
  }
  return true;
}

}  // namespace tallymark::internal
