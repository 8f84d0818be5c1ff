// watch --time --window, with or without a label join.

#include "absl/time/clock.h"
#include "cli/flag_values.h"
#include "cli/format.h"
#include "cli/monitor.h"

namespace tallymark::cli {
namespace {

using internal::Cat;
using readers::Fault;
using Windows = Windowed<AnyState>;

std::string JoinFlags(const std::optional<LabelJoin>& join) {
  if (!join) return "none";
  const auto& [wait, max_pending, default_label, lateness] = join->options();
  return Cat("--wait ", internal::DurationText(wait), " --max-pending ", max_pending,
             " --lateness ", internal::DurationText(lateness),
             default_label ? Cat(" --default-label ", *default_label) : "");
}

Fault Late(absl::Time time) {
  return {Rejection::kLate, Cat("the windows of ", TimeText(time), " have closed; see --lateness")};
}

class TimeMonitor final : public Monitor {
 public:
  TimeMonitor(Windows windows, absl::Duration max_ahead, Emit emit)
      : windows_(std::move(windows)), max_ahead_(max_ahead), emit_(std::move(emit)) {}

  absl::Status StartJoin(const JoinOptions& options) {
    TALLYMARK_ASSIGN_OR_RETURN(join, BlamingUsage(LabelJoin::Create(options, Sink())));
    join_ = std::move(join);
    return absl::OkStatus();
  }

  std::optional<Fault> Take(const readers::Row& row, const std::optional<Fault>& fault) override {
    if (row.time && *row.time > windows_.clock()) {
      // A garbled row's time is not to be trusted with the clock.
      if (fault && fault->reason != Rejection::kMissing) {
        windows_.Reject(fault->reason);
        return fault;
      }
      // One such row would close every window, and make all later rows late.
      if (*row.time > absl::Now() + max_ahead_) {
        windows_.Reject(Rejection::kFuture);
        return Fault{
            Rejection::kFuture,
            Cat(TimeText(*row.time), " is ahead of the clock; see --max-ahead and --time-unit")};
      }
      if (join_) join_->AdvanceTo(*row.time);
      windows_.AdvanceTo(*row.time, [this](Window<AnyState> window) {
        Show(window);
        last_shown_ = std::move(window);
      });
    }
    std::optional<Fault> left_out = fault;
    if (!left_out && !row.time && windows_.clock() == absl::InfinitePast()) {
      left_out = Fault{Rejection::kMissing, "the label has no time, and no row before it had one"};
    }
    if (left_out) {
      RejectIn(windows_, row, left_out->reason);
    } else if (join_) {
      if (row.prediction)
        join_->AddPrediction(
            row.id, {*row.time, *row.prediction, SliceKey(SliceView(*row.key)), row.weight});
      if (row.truth) join_->AddLabel(row.id, row.time.value_or(windows_.clock()), *row.truth);
      if (late_pair_) left_out = Late(*std::exchange(late_pair_, std::nullopt));
    } else if (!windows_.Add(*row.time, SliceView(*row.key), AnyRow::Of(row))) {
      left_out = Late(*row.time);
    }
    return left_out;
  }

  void Finish() override {
    // Else the last windows would hold only the predictions that got a label.
    if (join_ && join_->options().default_label) join_->AdvanceTo(absl::InfiniteFuture());
    windows_.ForEachOpenWindow([this](const Window<AnyState>& window) { Show(window); });
  }

  View Look() const override {
    const WindowOptions options = windows_.options();
    const std::string name = internal::DurationText(options.window);
    AnyState current = windows_.Current().state;
    // A window without rows may have closed since.
    const bool is_latest =
        last_shown_ && windows_.clock() < last_shown_->end + *options.step + options.lateness;
    AnyState closed = is_latest ? last_shown_->state : current.Empty();
    return {{{name, std::move(current)}, {name + "_closed", std::move(closed)}},
            windows_.Total(),
            join_counts()};
  }

  std::optional<JoinCounts> join_counts() const override {
    return join_ ? std::optional(join_->counts()) : std::nullopt;
  }

  Tally State() const override { return Tally(windows_); }

  void EncodeRest(Encoder& out) const override { out.Bytes(join_ ? join_->Serialize() : ""); }

  absl::Status Restore(std::string_view state, Decoder& rest) override {
    TALLYMARK_ASSIGN_OR_RETURN(windows, Windows::Parse(state));
    const std::string wanted = JoinFlags(join_);
    join_.reset();
    if (const std::string_view bytes = rest.Bytes(); !bytes.empty()) {
      TALLYMARK_ASSIGN_OR_RETURN(join, LabelJoin::Parse(bytes, Sink()));
      join_ = std::move(join);
    }
    if (JoinFlags(join_) != wanted)
      return internal::StatesDiffer("their label join", wanted, JoinFlags(join_));
    return windows_.Merge(windows);
  }

 private:
  LabelJoin::Sink Sink() {
    return [this](const Prediction& prediction, double truth) {
      const AnyRow row(NumericRow(truth, prediction.value, prediction.weight));
      if (!windows_.Add(prediction.time, prediction.key, row)) late_pair_ = prediction.time;
    };
  }

  void Show(const Window<AnyState>& window) const {
    emit_({{ReportBySlice(window.state), Period{window.start, window.end}},
           windows_.rejected(),
           join_counts()});
  }

  Windows windows_;
  std::optional<Window<AnyState>> last_shown_;
  std::optional<LabelJoin> join_;
  std::optional<absl::Time> late_pair_;  // until it is reported
  absl::Duration max_ahead_;
  Emit emit_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Monitor>> MakeTimeMonitor(const WatchFlags& flags,
                                                         const Input& input, Monitor::Emit emit) {
  if (!input.windows) return UsageError("choose the windows: --last N, or --time COL --window D");
  TALLYMARK_RETURN_IF_ERROR(
      NoneOf({{"--every", flags.every}}, "needs --last; time windows have --step"));
  if (!flags.input.id)
    TALLYMARK_RETURN_IF_ERROR(
        NoneOf({{"--wait", flags.wait}, {"--max-pending", flags.max_pending}}, "needs --id"));
  if (flags.input.id && input.schema.settings.task == Task::kMulticlass) {
    return UsageError("watch cannot join multiclass labels; use eval --labels");
  }
  if (flags.input.id && flags.input.versus)
    return UsageError("watch cannot join labels to two models; use eval --labels");
  if (flags.input.id && !flags.wait)
    return UsageError("--id needs --wait: how long a prediction waits for its label");
  TALLYMARK_ASSIGN_OR_RETURN(lateness,
                             DurationFlag("--lateness", flags.lateness, absl::ZeroDuration()));
  TALLYMARK_ASSIGN_OR_RETURN(wait, DurationFlag("--wait", flags.wait, absl::ZeroDuration()));
  TALLYMARK_ASSIGN_OR_RETURN(max_ahead,
                             DurationFlag("--max-ahead", flags.max_ahead, absl::Minutes(10)));
  TALLYMARK_ASSIGN_OR_RETURN(
      max_pending, CountFlag("--max-pending", flags.max_pending, JoinOptions().max_pending));

  WindowOptions options = *input.windows;
  options.lateness = lateness + wait;
  TALLYMARK_ASSIGN_OR_RETURN(windows, BlamingUsage(Windows::Create(options, input.empty)));
  const absl::Duration pane = absl::Microseconds(internal::WindowGrid::Create(options)->pane());
  if (options.window + options.lateness > pane * static_cast<int64_t>(kMostPanes)) {
    return UsageError(Cat("the window, --lateness and --wait span more than the limit of ",
                          kMostPanes, " panes; choose a longer --step"));
  }
  auto monitor = std::make_unique<TimeMonitor>(std::move(windows), max_ahead, std::move(emit));
  JoinOptions join = {.wait = wait, .max_pending = max_pending, .lateness = lateness};
  if (input.default_label) join.default_label = std::get<double>(*input.default_label);
  if (flags.input.id) TALLYMARK_RETURN_IF_ERROR(monitor->StartJoin(join));
  return monitor;
}

}  // namespace tallymark::cli
