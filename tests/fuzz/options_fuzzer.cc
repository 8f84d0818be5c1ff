// The input is a command line. Flags that are accepted must make states that work. No command is
// run, so no file or port is touched.

#include "cli/alerts.h"
#include "cli/monitor.h"
#include "fuzz/fuzz.h"

namespace tallymark::fuzz {
namespace {

void Use(const cli::Input& input) {
  Require(AnyState::Parse(input.empty.Serialize()).ok());
  FormatEveryWay(Tally(input.empty).Compute().value());
  if (input.schema.time_format) input.schema.time_format->Read("03/04/2024 5:06").IgnoreError();
}

void Use(const cli::WatchFlags& flags, const cli::Input& input) {
  const auto alerts = cli::Alerts::Parse(flags.alerts, 1, ReportBySlice(input.empty).total);
  const auto make = flags.last ? cli::MakeCountMonitor : cli::MakeTimeMonitor;
  const auto monitor = make(flags, input, [](const cli::Update&) {});
  if (!alerts.ok() || !monitor.ok()) return;
  alerts->Check({ReportBySlice((*monitor)->Look().total)});
  Require(Tally::Parse((*monitor)->State().Serialize()).ok());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const cli::Command command = ParseCommand(Text(data, size));
  const auto* eval = std::get_if<cli::EvalFlags>(&command);
  const auto* watch = std::get_if<cli::WatchFlags>(&command);
  if (eval == nullptr && watch == nullptr) return 0;
  const auto input = cli::Input::From(eval != nullptr ? eval->input : watch->input);
  if (input.ok()) Use(*input);
  if (input.ok() && watch != nullptr) Use(*watch, *input);
  return 0;
}

}  // namespace tallymark::fuzz
