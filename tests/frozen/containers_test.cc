// The frozen windows, slices and label join, made again.

#include "frozen/frozen.h"
#include "support/stream_rows.h"
#include "tallymark/binary.h"
#include "tallymark/label_join.h"
#include "tallymark/last_rows.h"
#include "tallymark/sliced.h"
#include "tallymark/windowed.h"

namespace tallymark::test {
namespace {

template <class State, class... Extra>
void ExpectFrozenContainer(const std::string& name, const State& state, Extra... extra) {
  const std::string frozen = FrozenState(name, state.Serialize());
  EXPECT_TRUE(state.Serialize() == frozen) << name;
  EXPECT_TRUE(State::Parse(frozen, extra...).value().Serialize() == frozen) << name;
}

TEST(SameBytes, Containers) {
  const std::vector<StreamRow> rows = StreamRows({.task = Task::kBinary}, Spread::kDirty, 60, 42);
  InEveryMode([&] {
    auto windows = *Windowed<Sliced<Binary>>::Create({absl::Seconds(10), absl::Seconds(5)},
                                                     *Sliced<Binary>::Create({{"region"}, 3}));
    auto last = *LastRows<Binary>::Create(20);
    const LabelJoin::Sink ignore = [](const Prediction&, double) {};
    auto join = *LabelJoin::Create({absl::Seconds(10), 8, 0.0}, ignore);
    Random random(1);
    for (const StreamRow& row : rows) {
      windows.Add(row.time, row.key, row.truth, row.prediction, row.weight);
      last.Add(row.truth, row.prediction, row.weight);
      join.AddPrediction(std::to_string(random.Below(30)), {row.time, 0.5, {row.key}});
      join.AddLabel(std::to_string(random.Below(30)), row.time, 1);
    }
    ExpectFrozenContainer("windowed-sliced", windows);
    ExpectFrozenContainer("unmergeable/last-rows", last);
    ExpectFrozenContainer("unmergeable/label-join", join, ignore);
  });
}

TEST(SameBytes, FittedEdgesInAContainer) {
  const std::vector<StreamRow> rows = StreamRows({.task = Task::kBinary}, Spread::kDirty, 60, 42);
  InEveryMode([&] {
    const Binary like =
        *Binary::Create({.metrics = {"roc_auc"}, .bins_from = std::vector{0.125, 0.5, 0.75}});
    auto windows = *Windowed<Sliced<Binary>>::Create({absl::Seconds(20), absl::Seconds(10)},
                                                     *Sliced<Binary>::Create({{"region"}}, like));
    for (const StreamRow& row : rows)
      windows.Add(row.time, row.key, row.truth, row.prediction, row.weight);
    ExpectFrozenContainer("windowed-fitted", windows);
  });
}

}  // namespace
}  // namespace tallymark::test
