// The input is a table, read with each of some sets of flags. The reader of plain lines must agree
// with the general one.

#include <sys/mman.h>
#include <unistd.h>

#include "cli/table_files.h"
#include "dynamic/tally.h"
#include "fuzz/fuzz.h"
#include "tallymark/internal/text.h"

namespace tallymark::fuzz {
namespace {

std::vector<cli::Input> Inputs() {
  std::vector<cli::Input> inputs;
  for (const char* flags : {
           "regression --pred p --weight w",
           "regression --pred p --row-names --decimal comma --encoding shift_jis",
           "binary --score p --metrics f1,log_loss,roc_auc",
           "binary --pred p --positive spam --time t --time-format %d/%m/%Y --window 1d",
           "multiclass --pred p --by k --time t --window 2h --step 1h --metrics f1_macro",
           "multiclass --score p,w --score-kind logit --metrics log_loss",
       }) {
    const cli::Command command = ParseCommand(internal::Cat("eval - --truth y --task ", flags));
    inputs.push_back(cli::Input::From(std::get<cli::EvalFlags>(command).input).value());
  }
  return inputs;
}

absl::StatusOr<Tally> Read(const std::string& path, const cli::Input& input, bool plain) {
  Tally tally(input.empty);
  if (input.windows) {
    const WindowOptions options = {input.windows->window, input.windows->step,
                                   absl::InfiniteDuration()};
    tally = Tally(Windowed<AnyState>::Create(options, input.empty).value());
  }
  const cli::RowSink sink = {
      [&](const readers::Row& row) {
        tally.Add(row);
        return std::nullopt;
      },
      [&](const readers::Row& row, Rejection reason) { tally.Reject(row, reason); },
      {plain ? tally.timeless()->whole() : nullptr, 1}};
  TALLYMARK_RETURN_IF_ERROR(cli::ReadTables({&path, 1}, input, /*skip_bad=*/true, sink));
  return tally;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::vector<cli::Input> inputs = Inputs();
  static const int file = memfd_create("table", 0);
  Require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size));
  const std::string path = internal::Cat("/proc/self/fd/", file);

  for (const cli::Input& input : inputs) {
    const absl::StatusOr<Tally> tally = Read(path, input, /*plain=*/false);
    if (tally.ok()) {
      Require(Tally::Parse(tally->Serialize()).ok());
      FormatEveryWay(tally->Compute().value());
    }
    if (input.windows) continue;
    const absl::StatusOr<Tally> plain = Read(path, input, /*plain=*/true);
    Require(plain.status() == tally.status());
    Require(!tally.ok() || plain->Serialize() == tally->Serialize());
  }
  return 0;
}

}  // namespace tallymark::fuzz
