// The input is a state. One that parses must read, merge and write again, and a checkpoint must
// resume or be refused.

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "fuzz/fuzz.h"
#include "tallymark/binary.h"
#include "tallymark/comparison.h"
#include "tallymark/files.h"
#include "tallymark/label_join.h"
#include "tallymark/last_rows.h"

namespace tallymark::fuzz {
namespace {

void Use(Tally tally, std::string_view bytes) {
  Require(tally.Serialize() == bytes || Unseal(bytes)->kind == "checkpoint" ||
          tally.options().last);
  if (const absl::StatusOr<Result> result = tally.Compute(); result.ok()) {
    FormatEveryWay(*result);
    Require(RenderPage(tally, {.min_rows = 1}).ok());
  }
  Require(Compare(tally, tally).ok());
  if (tally.options().last) return;

  const uint64_t rows = tally.rows();
  const absl::Status merged = tally.Merge(Tally(tally));
  Require(merged.ok() ? tally.rows() == 2 * rows : absl::IsOutOfRange(merged));
  Require(Tally::Parse(tally.Serialize()).ok());
}

void Use(LabelJoin join) {
  join.AddPrediction("1", {absl::UnixEpoch(), 0.5});
  join.AddLabel("2", absl::UnixEpoch(), 1);
  join.AdvanceTo(absl::FromUnixSeconds(20));
  Require(LabelJoin::Parse(join.Serialize(), [](const Prediction&, double) {}).ok());
}

void Use(LastRows<Binary> last) {
  last.Add(1, 0.5);
  Require(last.Current().Compute().rows == last.rows());
  Require(LastRows<Binary>::Parse(last.Serialize()).ok());
}

// It has the options and the log of the frozen checkpoints, so that their mutations get far.
void Resume(const std::string& checkpoint) {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / text::Cat("tallymark-fuzz-", getpid());
  create_directory(folder);
  std::ofstream(folder / "state", std::ios::binary) << checkpoint;
  std::ofstream(folder / "log.1") << "t,id,y,p\n1,a,,10\n2,b,,20\n";
  std::ofstream(folder / "log") << "3,b,21,\n9,a,13,\n50,c,,1\n";
  const FileReader reader =
      FileReader::Create(
          {{"task", "regression"}, {"truth", "y"}, {"pred", "p"}, {"time", "t"}, {"id", "id"}})
          .value();
  const MonitorOptions options = {.window = absl::Seconds(10),
                                  .wait = absl::Seconds(30),
                                  .alerts = {"mae > ago(10s) for 2", "rows < 1"},
                                  .checkpoint = folder / "state"};
  if (auto monitor = Monitor::Create(reader.like(), options); monitor.ok())
    reader.Follow(*monitor, folder / "log", [] { return absl::OkStatus(); }).IgnoreError();
  remove_all(folder);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Unseal(Text(data, size)).status().IgnoreError();
  const std::string bytes = Resealed(std::string(Text(data, size)));
  if (auto tally = Tally::Parse(bytes); tally.ok()) Use(*std::move(tally), bytes);
  if (auto join = LabelJoin::Parse(bytes, [](const Prediction&, double) {}); join.ok())
    Use(*std::move(join));
  if (auto last = LastRows<Binary>::Parse(bytes); last.ok()) Use(*std::move(last));
  if (UnsealAs("checkpoint", bytes).ok()) Resume(bytes);
  return 0;
}

}  // namespace tallymark::fuzz
