// How a monitor in memory goes on in another process: from a checkpoint, which
// docs/reference/format.md specifies, or after a fork.

#include <algorithm>

#include "monitor_core.h"
#include "tallymark/state_file.h"
#include "tallymark/times.h"

namespace tallymark {

using internal::AnyLastRows;
using internal::AnyState;
using text::Cat;

namespace {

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

absl::Status Monitor::Core::OpenCheckpoint() {
  if (!AnyAccumulator::Parse(blank.like().Serialize()).ok()) {
    return absl::InvalidArgumentError(
        "`checkpoint` works only with the library's own metrics, since no others can be read back");
  }
  TALLYMARK_ASSIGN_OR_RETURN(taken, internal::FileClaim::Take(*options.checkpoint));
  claim = std::move(taken);
  checkpoint = std::make_unique<internal::CheckpointFile>(*options.checkpoint);
  const std::filesystem::path& path = checkpoint->path();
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
  TALLYMARK_RETURN_IF_ERROR(RestoreNotes(in));
  return in.Finish();
}

absl::Status Monitor::Core::RestoreNotes(Decoder& in) {
  const std::optional<absl::Time> watermark = rows.tally.watermark();
  rows.first_time = watermark;
  // The first release's checkpoints end here.
  if (Decoder(in).Finish().ok()) {
    if (watermark) rows.labels.StartAfter(*watermark);
    return absl::OkStatus();
  }
  rows.newest = internal::DecodeTime(in);
  const std::optional<absl::Time> first_time = internal::DecodeTime(in);
  if (first_time && watermark)
    rows.first_time =
        std::clamp(*first_time, absl::FromUnixMicros(internal::kFirstTime), *watermark);
  rows.empty_windows = in.Unsigned();
  rows.labels.Decode(in);
  const std::string_view alerts = in.Bytes();
  return in.ok() ? alerts_.Restore(alerts) : in.Finish();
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
  if (!options.checkpoint)
    return absl::FailedPreconditionError("the monitor was made without `checkpoint`");
  const auto copy = [&]() -> internal::CheckpointFile::Serializer {
    const Lock lock(mutex);
    if (HooksRunElsewhere()) return nullptr;
    return [now = rows, joined = join ? join->Serialize() : "", alerts = alerts_, place] {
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
      // The last rows have no times of their own, and the same rows should give the same bytes.
      internal::EncodeTime(now.held().last() != nullptr ? std::nullopt : now.newest, out);
      internal::EncodeTime(now.first_time, out);
      out.Unsigned(now.empty_windows);
      now.labels.Encode(out);
      out.Bytes(alerts.Serialize());
      return Seal({internal::kCheckpointKind, std::move(out).Finish()});
    };
  };
  // A checkpoint must not get ahead of the hooks, or a restart would lose their alerts. The wait is
  // outside the file's lock, since a hook may save too.
  while (true) {
    Lock lock(mutex);
    AwaitHooks(lock);
    lock.unlock();
    if (!checkpoint) {
      return absl::FailedPreconditionError(
          "the `checkpoint` belongs to the process that made the monitor, and this one was forked "
          "from it; make the monitor after the fork, or share a `store`");
    }
    if (std::optional<absl::Status> status = checkpoint->Save(copy, in_background)) return *status;
  }
}

void Monitor::Core::AwaitCheckpoint(absl::Duration patience) {
  if (checkpoint) checkpoint->Await(patience);
}

// Only the thread that forked lives on, and it holds both of the monitor's locks.
void Monitor::Core::ContinueInChild() {
  // Its destructor would wait for a thread that is gone. The list keeps it from counting as a leak.
  static auto& abandoned = *new std::vector<std::unique_ptr<internal::CheckpointFile>>;
  if (checkpoint) abandoned.push_back(std::move(checkpoint));
  std::construct_at(&delivered_);
  if (HooksRunElsewhere()) deliverer_.reset();
  // The parent announces these.
  closed_.clear();
  notices_.clear();
  // Copies share a cache of their reads, whose lock a reader may have held.
  if (!options.last) {
    internal::AnyWindows own = windows()->Empty();
    internal::MergeChecked(own, *windows());
    *windows() = std::move(own);
  }
  hooks_mutex_.unlock();
  mutex.unlock();
}

}  // namespace tallymark
