#include <string>

#include "support/matchers.h"
#include "support/scratch.h"
#include "support/stream_rows.h"
#include "tallymark/label_join.h"
#include "tallymark/last_rows.h"
#include "tallymark/multiclass.h"
#include "tallymark/paired.h"
#include "tallymark/regression.h"
#include "tallymark/sliced.h"
#include "tallymark/state_file.h"
#include "tallymark/windowed.h"

namespace tallymark::test {
namespace {

class Damage : public ScratchTest {
 protected:
  template <class State, class... Extra>
  static void ExpectAllRefused(const State& state, Extra... extra) {
    std::string bytes = state.Serialize();
    ASSERT_TRUE(Succeeds(State::Parse(bytes, extra...)));
    for (size_t at = 0; at < bytes.size(); ++at) {
      ASSERT_FALSE(State::Parse(bytes.substr(0, at), extra...).ok()) << at;
      for (int bit = 0; bit < 8; ++bit) {
        const char whole = bytes[at];
        bytes[at] = static_cast<char>(whole ^ 1 << bit);
        ASSERT_FALSE(State::Parse(bytes, extra...).ok()) << at << " " << bit;
        bytes[at] = whole;
      }
    }
  }
};

TEST_F(Damage, EveryTruncationAndBitFlipOfEveryKindIsRefused) {
  const Regression mae = *Regression::Create({.metrics = {"mae"}});
  auto slices = *Sliced<Regression>::Create({{"region"}}, mae);
  auto windows = *Windowed<Sliced<Regression>>::Create({absl::Seconds(30)}, slices);
  auto last = *LastRows<Regression>::Create(3);
  const LabelJoin::Sink ignore = [](const Prediction&, double) {};
  auto join = *LabelJoin::Create({absl::Hours(1)}, ignore);
  Multiclass classes;
  PairedRegression paired;
  for (const StreamRow& row : StreamRows({}, Spread::kOrdinary, 5, 1)) {
    slices.Add(row.key, row.truth, row.prediction);
    windows.Add(row.time, row.key, row.truth, row.prediction);
    last.Add(row.truth, row.prediction);
    join.AddPrediction(row.key, {row.time, row.prediction});
    classes.Add(row.key, "eu");
    paired.Add(row.truth, row.prediction, 0);
  }
  ExpectAllRefused(slices);
  ExpectAllRefused(windows);
  ExpectAllRefused(last);
  ExpectAllRefused(join, ignore);
  ExpectAllRefused(classes);
  ExpectAllRefused(paired);
}

TEST_F(Damage, AFileIsNotReadPastTheSizeInItsHeader) {
  EXPECT_TRUE(FailsWith(ReadStateFile(FileWith(Regression().Serialize() + "\n")),
                        absl::StatusCode::kDataLoss, "trailing"));
}

}  // namespace
}  // namespace tallymark::test
