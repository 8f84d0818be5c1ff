// Making a monitor from its options, and saving and restoring it. docs/reference/format.md
// specifies the checkpoint.

#include "monitor_core.h"
#include "named_options.h"
#include "tallymark/state_file.h"
#include "tallymark/times.h"

namespace tallymark {

using internal::AnyLastRows;
using internal::AnyState;
using internal::AnyWindows;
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
      {{"max_pending", o.max_pending && !o.wait}, {"default_label", o.default_label && !o.wait}},
      "is for the label join, and needs `wait`"));
  TALLYMARK_RETURN_IF_ERROR(
      NoneGiven({{"min_rows", o.min_rows && o.alerts.empty()}}, "needs `alerts`"));
  return NoneGiven(
      {{"every", o.every == 0}, {"max_ahead", o.max_ahead && *o.max_ahead < absl::ZeroDuration()}},
      "is out of range: it is too small");
}

absl::Status CheckJoinable(const AnyAccumulator& like, const MonitorOptions& options) {
  if (like.Check({0, 0})) {
    return absl::InvalidArgumentError(
        Cat("`wait` joins a label to one predicted number, so the task ", like.task().name,
            " needs a `store`"));
  }
  if (options.default_label && like.Check({*options.default_label, 0})) {
    return absl::InvalidArgumentError(
        Cat("`default_label` must be a valid truth, but is ", *options.default_label));
  }
  return absl::OkStatus();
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

std::string JoinOptionsText(const std::optional<LabelJoin>& join) {
  if (!join) return "none";
  const auto& [wait, max_pending, default_label, lateness] = join->options();
  return Cat("`wait` ", DurationText(wait), " `max_pending` ", max_pending, " `lateness` ",
             DurationText(lateness), default_label ? Cat(" `default_label` ", *default_label) : "");
}

}  // namespace

void internal::EncodeBookmark(const Bookmark& place, Encoder& out) {
  for (const uint64_t field : {place.offset, place.lines, uint64_t{place.after_cr}, place.head_size,
                               place.head_checksum, place.tail_checksum})
    out.Unsigned(field);
  out.Bytes(place.other);
}

Bookmark internal::DecodeBookmark(Decoder& in) {
  return {in.Unsigned(), in.Unsigned(), in.Unsigned() != 0,     in.Unsigned(),
          in.Unsigned(), in.Unsigned(), std::string(in.Bytes())};
}

absl::StatusOr<Monitor::Backend::Setup> Monitor::Backend::Setup::Create(
    const AnyAccumulator& like, const MonitorOptions& options, MonitorHooks hooks) {
  TALLYMARK_RETURN_IF_ERROR(CheckTogether(options));
  if (!hooks.clock) return absl::InvalidArgumentError("a monitor needs a clock");
  TALLYMARK_ASSIGN_OR_RETURN(blank, BlankTally(like, options));
  TALLYMARK_ASSIGN_OR_RETURN(
      rules, AlertRules::Parse(options.alerts, blank, options.min_rows.value_or(1)));
  return Setup{std::move(blank), options, std::move(hooks), std::move(rules),
               options.max_ahead.value_or(internal::DefaultMaxAhead())};
}

std::optional<Rejection> Monitor::Backend::Setup::Check(const AnyRow& row,
                                                        const SliceView& key) const {
  if (!options.by.empty() && key.values().size() != options.by.size()) return Rejection::kMalformed;
  return blank.like().Check(row);
}

Monitor::Core::Core(Setup made)
    : Backend(std::move(made)), rows{blank.Empty(), blank.held_->blank} {}

absl::StatusOr<Monitor> Monitor::Create(const AnyAccumulator& like, const MonitorOptions& options,
                                        MonitorHooks hooks) {
  TALLYMARK_ASSIGN_OR_RETURN(setup, Backend::Setup::Create(like, options, std::move(hooks)));
  auto core = std::make_unique<Core>(std::move(setup));
  if (options.wait) {
    TALLYMARK_RETURN_IF_ERROR(CheckJoinable(like, options));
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

absl::Status Monitor::Core::OpenCheckpoint() {
  if (!AnyAccumulator::Parse(blank.like().Serialize()).ok()) {
    return absl::InvalidArgumentError(
        "`checkpoint` works only with the library's own metrics, since no others can be read back");
  }
  TALLYMARK_ASSIGN_OR_RETURN(taken, internal::FileClaim::Take(*options.checkpoint));
  claim = std::move(taken);
  const std::filesystem::path& path = checkpoint.emplace(*options.checkpoint).path();
  const absl::StatusOr<std::string> bytes = ReadStateFile(path);
  // Saving now shows at once whether the file can be written.
  absl::Status status;
  if (absl::IsNotFound(bytes.status()) || (bytes.ok() && bytes->empty())) {
    status = SaveCheckpoint({}, /*in_background=*/false);
  } else if (bytes.ok()) {
    status = text::InContext(Cat("cannot resume from ", text::Printable(path.native())),
                             Restore(*bytes));
  } else {
    status = bytes.status();
  }
  // kInvalidArgument is kept for the options, and it is the file that is at fault here.
  return absl::IsInvalidArgument(status) ? absl::FailedPreconditionError(status.message()) : status;
}

absl::Status Monitor::Core::Restore(std::string_view bytes) {
  TALLYMARK_ASSIGN_OR_RETURN(body, UnsealAs(internal::kCheckpointKind, bytes));
  Decoder in(body);
  TALLYMARK_ASSIGN_OR_RETURN(state, Tally::Parse(in.Bytes()));
  TALLYMARK_RETURN_IF_ERROR(options.last ? RestoreLast(state, in) : RestoreWindows(state, in));
  bookmark = internal::DecodeBookmark(in);
  return in.Finish();
}

absl::Status Monitor::Core::RestoreWindows(const Tally& state, Decoder& in) {
  if (!state.options().window) return rows.tally.Merge(state);  // which says how they differ
  const std::string wanted = JoinOptionsText(join);
  join.reset();
  if (const std::string_view bytes = in.Bytes(); !bytes.empty()) {
    TALLYMARK_ASSIGN_OR_RETURN(restored, LabelJoin::Parse(bytes, JoinSink()));
    join = std::move(restored);
  }
  if (JoinOptionsText(join) != wanted)
    return internal::StatesDiffer("their label join", wanted, JoinOptionsText(join));
  return rows.tally.Merge(state);
}

absl::Status Monitor::Core::RestoreLast(const Tally& state, Decoder& in) {
  TALLYMARK_RETURN_IF_ERROR(blank.WithoutWindows().Merge(state));
  TALLYMARK_ASSIGN_OR_RETURN(last, AnyLastRows::Parse(in.Bytes()));
  if (last.size() != *options.last)
    return internal::StatesDiffer("`last`", *options.last, last.size());
  TALLYMARK_RETURN_IF_ERROR(rows.all.Empty().Merge(last.Current()));
  rows.held().layout = std::move(last);
  TALLYMARK_ASSIGN_OR_RETURN(all, AnyState::Parse(in.Bytes()));
  rows.unreported = in.Unsigned();
  return rows.all.Merge(all);
}

absl::Status Monitor::Core::SaveCheckpoint(const Bookmark& place, bool in_background) {
  if (!checkpoint)
    return absl::FailedPreconditionError("the monitor was made without `checkpoint`");
  const auto copy = [&]() -> internal::CheckpointFile::Serializer {
    const Lock lock(mutex);
    if (HooksRunElsewhere()) return nullptr;
    return [now = rows, joined = join ? join->Serialize() : "", place] {
      Encoder out;
      if (const AnyLastRows* last = now.held().last()) {
        for (const std::string& part :
             {last->Current().Serialize(), last->Serialize(), now.all.Serialize()})
          out.Bytes(part);
        out.Unsigned(now.unreported);
      } else {
        out.Bytes(now.tally.Serialize());
        out.Bytes(joined);
      }
      internal::EncodeBookmark(place, out);
      return Seal({internal::kCheckpointKind, std::move(out).Finish()});
    };
  };
  // A checkpoint must not get ahead of the hooks, or a restart would lose their alerts. The wait is
  // outside the file's lock, since a hook may save too.
  while (true) {
    Lock lock(mutex);
    AwaitHooks(lock);
    lock.unlock();
    if (std::optional<absl::Status> status = checkpoint->Save(copy, in_background)) return *status;
  }
}

void Monitor::Core::AwaitCheckpoint(absl::Duration patience) {
  if (checkpoint) checkpoint->Await(patience);
}

}  // namespace tallymark
