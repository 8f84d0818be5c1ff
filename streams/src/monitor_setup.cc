// Making a monitor from its options.

#include "monitor_core.h"
#include "named_options.h"

namespace tallymark {

using text::Cat;

namespace {

// Fails with the name of the first option that is given, and `why` after it.
absl::Status NoneGiven(std::initializer_list<std::pair<std::string_view, bool>> options,
                       std::string_view why) {
  for (const auto& [name, given] : options) {
    if (given) return absl::InvalidArgumentError(Cat("`", name, "` ", why));
  }
  return absl::OkStatus();
}

absl::Status CheckTogether(const MonitorOptions& o) {
  if (!o.window && !o.last)
    return absl::InvalidArgumentError("choose the windows, with `window` or with `last`");
  TALLYMARK_RETURN_IF_ERROR(
      o.last ? NoneGiven({{"window", !!o.window},
                          {"lateness", !!o.lateness},
                          {"max_ahead", !!o.max_ahead},
                          {"wait", !!o.wait}},
                         "is for time windows, and does not go with `last`")
             : NoneGiven({{"every", !!o.every}}, "needs `last`; time windows have `step`"));
  TALLYMARK_RETURN_IF_ERROR(NoneGiven(
      {{"max_pending", o.max_pending && !o.wait}, {"default_label", o.DefaultTruth() && !o.wait}},
      "is for the label join, and needs `wait`"));
  TALLYMARK_RETURN_IF_ERROR(
      NoneGiven({{"min_rows", o.min_rows && o.alerts.empty()}}, "needs `alerts`"));
  return NoneGiven(
      {{"every", o.every == 0}, {"max_ahead", o.max_ahead && *o.max_ahead < absl::ZeroDuration()}},
      "is out of range: it is too small");
}

absl::Status CheckJoinable(const AnyAccumulator& like) {
  if (RowHalves(like).truth_is_class()) {
    return absl::InvalidArgumentError(Cat("`wait` joins labels that are numbers, so the task ",
                                          like.task().name, " needs a `store`"));
  }
  return absl::OkStatus();
}

absl::Status CheckDefaultTruth(const AnyAccumulator& like, const MonitorOptions& options) {
  const std::optional<MonitorOptions::Truth> truth = options.DefaultTruth();
  if (!truth) return absl::OkStatus();
  const RowHalves halves(like);
  const bool is_class = halves.truth_is_class();
  if (is_class ? options.default_label.has_value() : options.default_class.has_value()) {
    return absl::InvalidArgumentError(
        Cat("a truth of the task ", like.task().name,
            is_class ? " is a class, so name it in `default_class`, and not in `default_label`"
                     : " is a number, so give it as `default_label`, and not as `default_class`"));
  }
  if (!like.Check(halves.WithAnyPrediction(ViewOf(*truth)))) return absl::OkStatus();
  return absl::InvalidArgumentError(Cat("`default_label` must be ",
                                        is_class ? "one of the classes" : "a valid truth",
                                        ", but is ", internal::TruthText(*truth)));
}

absl::StatusOr<Tally> BlankTally(const AnyAccumulator& like, const MonitorOptions& options) {
  TallyOptions layout = {options.by, options.max_slices, options.window, options.step,
                         {},         options.last};
  if (options.last) return Tally::Create(like, layout);
  const absl::Duration none = absl::ZeroDuration();
  layout.lateness = options.lateness.value_or(none) + options.wait.value_or(none);
  TALLYMARK_ASSIGN_OR_RETURN(
      grid, internal::WindowGrid::Create({*options.window, options.step, *layout.lateness}));
  if (*options.window + *layout.lateness >
      absl::Microseconds(grid.pane()) * static_cast<int64_t>(kMaxOpenPanes)) {
    return absl::InvalidArgumentError(
        Cat("`window`, `lateness` and `wait` span more than the limit of ", kMaxOpenPanes,
            " panes; choose a longer `step`"));
  }
  return Tally::Create(like, layout);
}

}  // namespace

std::string internal::TruthText(const MonitorOptions::Truth& truth) {
  if (const double* number = std::get_if<double>(&truth)) return Cat(*number);
  return text::Quoted(std::get<std::string>(truth));
}

absl::StatusOr<Monitor::Backend::Setup> Monitor::Backend::Setup::Create(
    const AnyAccumulator& like, const MonitorOptions& options, MonitorHooks hooks) {
  TALLYMARK_RETURN_IF_ERROR(CheckTogether(options));
  if (options.wait && like.task().estimate == Estimate::kAlone) {
    return absl::InvalidArgumentError(
        "`wait` is for labels, which an estimate alone does not take; for both, use the task "
        "binary_with_estimate");
  }
  TALLYMARK_RETURN_IF_ERROR(CheckDefaultTruth(like, options));
  if (!hooks.clock) return absl::InvalidArgumentError("a monitor needs a clock");
  TALLYMARK_ASSIGN_OR_RETURN(blank, BlankTally(like, options));
  TALLYMARK_ASSIGN_OR_RETURN(
      rules, AlertRules::Parse(options.alerts, blank, options.min_rows.value_or(1)));
  return Setup{std::move(blank),
               options,
               std::move(hooks),
               std::move(rules),
               options.max_ahead.value_or(internal::DefaultMaxAhead()),
               RowHalves(like)};
}

std::optional<Rejection> Monitor::Backend::Setup::Check(const AnyRow& row,
                                                        const SliceView& key) const {
  if (!options.by.empty() && key.values().size() != options.by.size()) return Rejection::kMalformed;
  return blank.like().Check(row);
}

Monitor::Core::Core(Setup made)
    : Backend(std::move(made)),
      grid(options.last
               ? std::nullopt
               : std::optional(*internal::WindowGrid::Create(blank.held_->windows()->options()))),
      rows{blank.Empty(), blank.held_->blank},
      alerts_(setup.alerts),
      fork_guard_({.before = [this] { mutex.lock(), hooks_mutex_.lock(); },
                   .in_parent = [this] { hooks_mutex_.unlock(), mutex.unlock(); },
                   .in_child = [this] { ContinueInChild(); }}) {}

absl::StatusOr<Monitor> Monitor::Create(const AnyAccumulator& like, const MonitorOptions& options,
                                        MonitorHooks hooks) {
  TALLYMARK_ASSIGN_OR_RETURN(setup, Backend::Setup::Create(like, options, std::move(hooks)));
  auto core = std::make_unique<Core>(std::move(setup));
  if (options.wait) {
    TALLYMARK_RETURN_IF_ERROR(CheckJoinable(like));
    const JoinOptions joined = {
        *options.wait, options.max_pending.value_or(JoinOptions().max_pending),
        options.default_label, options.lateness.value_or(absl::ZeroDuration())};
    TALLYMARK_ASSIGN_OR_RETURN(join, LabelJoin::Create(joined, core->JoinSink()));
    core->join = std::move(join);
  }
  if (options.checkpoint) TALLYMARK_RETURN_IF_ERROR(core->OpenCheckpoint());
  return Monitor(std::move(core));
}

absl::StatusOr<Monitor> Monitor::Create(NamedOptions options, MonitorHooks hooks) {
  TALLYMARK_ASSIGN_OR_RETURN(
      own, MonitorOptions::From(TakeOptions(options, MonitorOptions::Declared())));
  TALLYMARK_ASSIGN_OR_RETURN(
      like, internal::AccumulatorFrom(std::move(options), MonitorOptions::Declared()));
  return Create(like, own, std::move(hooks));
}

}  // namespace tallymark
