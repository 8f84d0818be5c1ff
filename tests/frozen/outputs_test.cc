#include "frozen/frozen.h"
#include "support/output_rows.h"
#include "tallymark/multilabel.h"
#include "tallymark/multioutput.h"
#include "tallymark/quantiles.h"

namespace tallymark::test {
namespace {

template <class Accumulator>
void ExpectFrozenOutputs(const std::string& name, Task like,
                         const typename Accumulator::Options& options) {
  SCOPED_TRACE(name);
  const Accumulator blank = *Accumulator::Create(options);
  const auto rows = RandomOutputRows(blank.settings(), like, Spread::kDirty, 80, 1);
  const std::string bytes = FrozenState(name, WithOutputRows(blank, rows).Serialize());
  EXPECT_EQ(Accumulator::Parse(bytes)->Serialize(), bytes);
  InEveryMode([&] { EXPECT_EQ(WithOutputRows(blank, rows).Serialize(), bytes); });
}

TEST(FrozenOutputs, TheSameRowsStillGiveTheSameBytesInEveryMode) {
  ExpectFrozenOutputs<Multilabel>(
      "multilabel", Task::kBinary,
      {.metrics = {"all"}, .label_names = {"b", "a", "c"}, .bins = 16, .intervals = true});
  ExpectFrozenOutputs<Quantiles>("quantiles", Task::kRegression,
                                 {.levels = {0.9, 0.1, 0.5}, .intervals = true});
  ExpectFrozenOutputs<MultioutputRegression>(
      "multioutput", Task::kRegression,
      {{"w", "h"}, {.metrics = {"all"}, .bins = 16, .intervals = true}});
}

}  // namespace
}  // namespace tallymark::test
