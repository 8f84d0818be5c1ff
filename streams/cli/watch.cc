#include <atomic>

#include "cli/commands.h"
#include "cli/server.h"
#include "tallymark/files.h"
#include "tallymark/prometheus.h"

namespace tallymark::cli {
namespace {

absl::StatusOr<std::unique_ptr<Server>> Serve(const std::optional<std::string>& address,
                                              Monitor& monitor) {
  if (!address) return nullptr;
  // The rows may be old ones, so a scrape must not move the watermark to the present.
  TALLYMARK_ASSIGN_OR_RETURN(
      collector, PrometheusCollector::Create(
                     monitor, {.clock = nullptr, .await_checkpoint = absl::Seconds(5)}));
  const auto metrics = [collector](const Server::Fields& /*query*/) {
    return Server::Reply{PrometheusText(collector->Collect()), kPrometheusContentType};
  };
  const auto state = [&monitor](const Server::Fields& /*query*/) {
    return Server::Reply{monitor.Snapshot().Serialize(), "application/octet-stream"};
  };
  return Server::Start(*address, {{"/metrics", metrics}, {"/state", state}}, Server::Hosts::kAny);
}

// Prints what a monitor reports. With a store, its hooks run on a thread of their own.
class Announcer {
 public:
  explicit Announcer(const RenderOptions& options) : options_(options) {}

  MonitorHooks Hooks(const InputHints& hints) {
    return {.on_alert =
                [this](const Alert& alert) {
                  Say("alert: " + alert.message);
                  alerted_ = true;
                },
            .on_window = [this](const WindowReport& window) { Show(window); },
            .on_warning = Warn,
            .hints = hints};
  }

  absl::Status output() const { return failed_ ? failure_ : absl::OkStatus(); }
  bool alerted() const { return alerted_; }

 private:
  void Show(const WindowReport& window) {
    if (failed_) return;
    failure_ = Print(Render(window, !std::exchange(shown_any_, true), options_));
    failed_ = !failure_.ok();
  }

  const RenderOptions& options_;
  bool shown_any_ = false;
  absl::Status failure_;  // it no longer changes once failed_ is set
  std::atomic<bool> failed_ = false;
  std::atomic<bool> alerted_ = false;
};

}  // namespace

absl::Status RunWatch(Arguments arguments) {
  const std::string path = arguments.files.empty() ? "-" : arguments.files.front();
  TALLYMARK_RETURN_IF_ERROR(LoadBinsFrom(arguments.options));
  TALLYMARK_ASSIGN_OR_RETURN(store, TakeStore(arguments.options));
  // The reader goes first, since it reads the default label as the file writes its labels.
  NamedOptions of_reader = TakeOptions(arguments.options, FileReader::Declared());
  const NamedOptions of_monitor = TakeOptions(arguments.options, MonitorOptions::Declared());
  of_reader.merge(arguments.options);
  TALLYMARK_ASSIGN_OR_RETURN(
      reader, BlamingUsage(FileReader::CreateFor(path, of_reader, {.on_warning = Warn})));
  TALLYMARK_ASSIGN_OR_RETURN(given, BlamingUsage(MonitorOptions::From(of_monitor)));
  TALLYMARK_ASSIGN_OR_RETURN(options, BlamingUsage(reader.Complete(given, path)));
  if (options.checkpoint)
    TALLYMARK_RETURN_IF_ERROR(CheckStatePath("--checkpoint", *options.checkpoint, {&path, 1}));

  Announcer announcer(arguments.render);
  const MonitorHooks hooks = announcer.Hooks(reader.hints());
  TALLYMARK_ASSIGN_OR_RETURN(monitor,
                             BlamingUsage(store ? OpenMonitor(reader.like(), options, *store, hooks)
                                                : Monitor::Create(reader.like(), options, hooks)));
  const absl::StatusOr<std::unique_ptr<Server>> server = Serve(arguments.listen, monitor);
  TALLYMARK_RETURN_IF_ERROR(server.status());

  StopOnSignals();
  TALLYMARK_RETURN_IF_ERROR(reader.Follow(monitor, path, [&] {
    return StopIsRequested() && announcer.output().ok() ? absl::CancelledError()
                                                        : announcer.output();
  }));
  if (const std::optional<JoinCounts> join = monitor.join_counts()) Say(text::JoinText(*join));
  TALLYMARK_RETURN_IF_ERROR(announcer.output());
  return announcer.alerted() ? AlertFired() : absl::OkStatus();
}

}  // namespace tallymark::cli
