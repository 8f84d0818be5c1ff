#include <poll.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <mutex>

#include "cli/alerts.h"
#include "cli/checkpoint.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/flag_values.h"
#include "cli/format.h"
#include "cli/monitor.h"
#include "cli/server.h"
#include "cli/source.h"
#include "tallymark/prometheus.h"

namespace tallymark::cli {
namespace {

using internal::Cat;

// How long a stray quote can hold up the rows behind it.
constexpr uint64_t kMaxRecordLines = 20;

std::atomic<bool> stop_requested = false;

// The first signal ends the input; a second one kills.
void StopOnSignals() {
  struct sigaction action = {};
  action.sa_handler = [](int) { stop_requested = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
}

class Watch {
 public:
  Watch(const WatchFlags& flags, Input input, Alerts alerts)
      : flags_(flags), input_(std::move(input)), alerts_(std::move(alerts)) {
    input_.schema.halves = flags.input.id.has_value();
  }

  absl::Status Run() {
    const auto make_monitor = flags_.last ? MakeCountMonitor : MakeTimeMonitor;
    TALLYMARK_ASSIGN_OR_RETURN(
        monitor, make_monitor(flags_, input_, [this](Update update) { Show(std::move(update)); }));
    monitor_ = std::move(monitor);
    if (flags_.checkpoint) {
      TALLYMARK_RETURN_IF_ERROR(
          CheckStatePath("--checkpoint", *flags_.checkpoint, {&flags_.file, 1}));
      TALLYMARK_RETURN_IF_ERROR(checkpoint_.emplace(*flags_.checkpoint, *monitor_).Load());
    }
    const absl::StatusOr<std::unique_ptr<Server>> server = Serve();
    TALLYMARK_RETURN_IF_ERROR(server.status());

    TALLYMARK_ASSIGN_OR_RETURN(lines, readers::LineReader::Open(flags_.file, input_.dialect));
    StopOnSignals();
    lines->set_max_record_lines(kMaxRecordLines);
    lines->BeforeEachRead([this](int file) { return AwaitInput(file); });
    absl::StatusOr<Source> source = Source::Open(*lines, input_);
    // A stream that ends before its header is one without rows.
    if (absl::IsCancelled(source.status()) || absl::IsOutOfRange(source.status())) return End();
    TALLYMARK_RETURN_IF_ERROR(source.status());
    if (checkpoint_) TALLYMARK_RETURN_IF_ERROR(checkpoint_->Resume(*lines, source->decoder()));
    TALLYMARK_RETURN_IF_ERROR(Follow(*source, *lines));
    source->Summarize();
    absl::Status ended = End();
    absl::Status columns = source->CheckColumns();
    if (columns.ok()) return ended;
    if (!flags_.input.id) return columns;
    // With a join, labels may simply not have come yet.
    Warn(internal::Message(columns));
    return ended;
  }

 private:
  absl::StatusOr<std::unique_ptr<Server>> Serve() {
    if (!flags_.listen) return nullptr;
    const auto metrics = [this] {
      const Monitor::View view = Locked([&] { return monitor_->Look(); });
      Exposition exposition;
      for (const auto& [name, window] : view.windows) exposition.AddWindow(name, window);
      exposition.SetTotal(view.total);
      exposition.join = view.join;
      return PrometheusText(exposition.Families());
    };
    return Server::Start(*flags_.listen, metrics,
                         [this] { return Locked([&] { return monitor_->State(); }).Serialize(); });
  }

  template <class Function>
  std::invoke_result_t<Function> Locked(Function function) {
    const std::lock_guard lock(mutex_);
    return function();
  }

  absl::Status AwaitInput(int file) {
    constexpr int kPollMilliseconds = 50;
    for (pollfd input = {file, POLLIN, 0}; !stop_requested;) {
      if (checkpoint_) TALLYMARK_RETURN_IF_ERROR(checkpoint_->SaveIfDue());
      if (poll(&input, 1, kPollMilliseconds) > 0) return absl::OkStatus();
    }
    return absl::CancelledError();
  }

  absl::Status Follow(Source& source, const readers::LineReader& lines) {
    const bool will_resume = checkpoint_ && lines.can_seek();
    while (source.Next() && lines.status().ok()) {
      if (will_resume && lines.ran_out()) {
        Warn(Cat(
            lines.name(),
            " ends within a record, which is left for the next run, since it may be half written"));
        break;
      }
      const auto fault = Locked([&] { return monitor_->Take(source.row(), source.fault()); });
      TALLYMARK_RETURN_IF_ERROR(output_);
      if (fault && source.Skip(*fault))
        Warn(Cat(source.Locate(*fault), " (counted as ", Name(fault->reason),
                 ", like any more such rows)"));
      if (checkpoint_) checkpoint_->Advance();
    }
    return absl::IsCancelled(lines.status()) ? absl::OkStatus() : lines.status();
  }

  void Show(Update update) {
    update.alerts = alerts_.Check(update.window);
    update.is_first = !std::exchange(shown_any_, true);
    output_.Update(Print(Format(update, flags_.format)));
    for (const std::string& alert : update.alerts) Say(Cat("alert: ", alert));
    alerted_ |= !update.alerts.empty();
    if (checkpoint_) checkpoint_->Hurry();
  }

  absl::Status End() {
    if (checkpoint_) {
      TALLYMARK_RETURN_IF_ERROR(checkpoint_->Save());
    } else {
      Locked([&] { monitor_->Finish(); });
    }
    if (const std::optional<JoinCounts> join = monitor_->join_counts()) Say(JoinText(*join));
    return output_.ok() && alerted_ ? AlertFired() : output_;
  }

  const WatchFlags& flags_;
  Input input_;
  Alerts alerts_;
  // Held to change the monitor, which only the main thread does, and by the
  // server's threads to read it.
  std::mutex mutex_;
  std::unique_ptr<Monitor> monitor_;
  std::optional<Checkpoint> checkpoint_;
  absl::Status output_;
  bool shown_any_ = false;
  bool alerted_ = false;
};

}  // namespace

absl::Status Run(const WatchFlags& flags) {
  TALLYMARK_ASSIGN_OR_RETURN(input, Input::From(flags.input));
  std::error_code absent;
  if (flags.checkpoint && input.dialect.encoding &&
      std::filesystem::is_regular_file(flags.file == "-" ? "/dev/stdin" : flags.file, absent)) {
    return UsageError(
        "--checkpoint can keep its place only in a UTF-8 file; convert this one with iconv");
  }
  if (flags.alerts.empty())
    TALLYMARK_RETURN_IF_ERROR(NoneOf({{"--min-rows", flags.min_rows}}, "needs --alert"));
  TALLYMARK_ASSIGN_OR_RETURN(min_rows, CountFlag("--min-rows", flags.min_rows, 1));
  TALLYMARK_ASSIGN_OR_RETURN(
      alerts, Alerts::Parse(flags.alerts, min_rows, ReportBySlice(input.empty).total));
  return Watch(flags, std::move(input), std::move(alerts)).Run();
}

}  // namespace tallymark::cli
