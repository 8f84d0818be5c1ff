#include <atomic>
#include <csignal>

#include "cli/commands.h"
#include "cli/server.h"
#include "tallymark/files.h"
#include "tallymark/prometheus.h"

namespace tallymark::cli {
namespace {

std::atomic<bool> stop_requested = false;

// The first signal ends the input, and a second one kills.
void StopOnSignals() {
  struct sigaction action = {};
  action.sa_handler = [](int) { stop_requested = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
}

absl::StatusOr<std::unique_ptr<Server>> Serve(const std::optional<std::string>& address,
                                              Monitor& monitor) {
  if (!address) return nullptr;
  // The rows may be old ones, so a scrape must not move the watermark to the present.
  TALLYMARK_ASSIGN_OR_RETURN(
      collector, PrometheusCollector::Create(
                     monitor, {.clock = nullptr, .await_checkpoint = absl::Seconds(5)}));
  return Server::Start(
      *address, [collector] { return PrometheusText(collector->Collect()); },
      [&monitor] { return monitor.Snapshot().Serialize(); });
}

}  // namespace

absl::Status RunWatch(Arguments arguments) {
  const std::string path = arguments.files.empty() ? "-" : arguments.files.front();
  // The reader goes first, since it reads the default label as the file writes its labels.
  NamedOptions of_reader = TakeOptions(arguments.options, FileReader::Declared());
  const NamedOptions of_monitor = TakeOptions(arguments.options, MonitorOptions::Declared());
  of_reader.merge(arguments.options);
  TALLYMARK_ASSIGN_OR_RETURN(reader,
                             BlamingUsage(FileReader::Create(of_reader, {.on_warning = Warn})));
  TALLYMARK_ASSIGN_OR_RETURN(given, BlamingUsage(MonitorOptions::From(of_monitor)));
  TALLYMARK_ASSIGN_OR_RETURN(options, BlamingUsage(reader.Complete(given, path)));
  if (options.checkpoint)
    TALLYMARK_RETURN_IF_ERROR(CheckStatePath("--checkpoint", *options.checkpoint, {&path, 1}));

  absl::Status output;
  bool shown_any = false;
  bool alerted = false;
  const MonitorHooks hooks = {
      .on_alert =
          [&](const Alert& alert) {
            Say("alert: " + alert.message);
            alerted = true;
          },
      .on_window =
          [&](const WindowReport& window) {
            output.Update(Print(Render(window, !std::exchange(shown_any, true), arguments.render)));
          },
      .on_warning = Warn,
      .hints = reader.hints()};
  TALLYMARK_ASSIGN_OR_RETURN(monitor, BlamingUsage(Monitor::Create(reader.like(), options, hooks)));
  const absl::StatusOr<std::unique_ptr<Server>> server = Serve(arguments.listen, monitor);
  TALLYMARK_RETURN_IF_ERROR(server.status());

  StopOnSignals();
  TALLYMARK_RETURN_IF_ERROR(reader.Follow(monitor, path, [&] {
    return output.ok() && stop_requested ? absl::CancelledError() : output;
  }));
  if (const std::optional<JoinCounts> join = monitor.join_counts()) Say(text::JoinText(*join));
  return output.ok() && alerted ? AlertFired() : output;
}

}  // namespace tallymark::cli
