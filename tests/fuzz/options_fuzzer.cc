// The input is a command line. Flags that are accepted must make states that work. No command is
// run, so no file or port is touched.

#include "fuzz/fuzz.h"
#include "tallymark/files.h"

namespace tallymark::fuzz {
namespace {

void Use(const Tally& tally) {
  Require(Tally::Parse(tally.Serialize()).ok());
  FormatEveryWay(tally.Compute().value());
}

void Use(Monitor monitor) {
  monitor.Add({1, 1}, {"key", absl::UnixEpoch()});
  monitor.AddPrediction("id", 1, {"key", absl::UnixEpoch()});
  Require(monitor.Look().ok());
  Use(monitor.Total());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::optional<cli::Command> command = ParseCommand(Text(data, size));
  if (!command) return 0;
  NamedOptions& options = command->arguments.options;
  NamedOptions of_reader = TakeOptions(options, FileReader::Declared());
  options.erase("checkpoint");
  const NamedOptions layout = TakeOptions(options, MonitorOptions::Declared());
  of_reader.merge(options);
  const absl::StatusOr<FileReader> reader = FileReader::Create(of_reader);
  if (!reader.ok()) return 0;

  if (const auto of_tally = TallyOptions::From(layout); of_tally.ok()) {
    if (const auto tally = Tally::Create(reader->like(), *of_tally); tally.ok()) Use(*tally);
  }
  auto of_monitor = MonitorOptions::From(layout);
  if (of_monitor.ok()) of_monitor = reader->Complete(*of_monitor, "");
  if (!of_monitor.ok()) return 0;
  if (auto monitor = Monitor::Create(reader->like(), *of_monitor); monitor.ok())
    Use(*std::move(monitor));
  return 0;
}

}  // namespace tallymark::fuzz
