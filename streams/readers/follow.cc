// Following a file or a pipe into a Monitor, and keeping the place in it across restarts.

#include <poll.h>

#include <algorithm>
#include <filesystem>

#include "readers/source.h"

namespace tallymark {
namespace readers {
namespace {

using text::Cat;

// How long a stray quote can hold up the rows behind it.
constexpr uint64_t kMaxRecordLines = 20;
constexpr uint64_t kFingerprintBytes = 4096;
constexpr int kPollMilliseconds = 50;

class Follower {
 public:
  Follower(const Input& input, Monitor& monitor, LineReader& lines,
           const std::function<absl::Status()>& go_on)
      : input_(input),
        monitor_(monitor),
        lines_(lines),
        go_on_(go_on),
        place_(monitor.bookmark()) {}

  absl::Status Run(const Schema& schema) {
    lines_.set_max_record_lines(kMaxRecordLines);
    lines_.BeforeEachRead([this](int file) { return AwaitInput(file); });
    absl::StatusOr<Source> source = Source::Open(lines_, input_, schema);
    // A stream that ends before its header is one without rows.
    if (absl::IsCancelled(source.status()) || absl::IsOutOfRange(source.status())) return End();
    TALLYMARK_RETURN_IF_ERROR(source.status());
    if (monitor_.options().checkpoint) TALLYMARK_RETURN_IF_ERROR(Resume(source->decoder()));

    TALLYMARK_RETURN_IF_ERROR(ReadRows(*source));
    source->Summarize();
    TALLYMARK_RETURN_IF_ERROR(End());
    absl::Status columns = source->CheckColumns();
    if (!schema.halves) TALLYMARK_RETURN_IF_ERROR(columns);
    // With a join, labels may simply not have come yet.
    if (!columns.ok()) input_.Warn(Cat(text::Message(columns)));
    if (took_any_ || first_fault_.empty()) return absl::OkStatus();
    return absl::InvalidArgumentError(Cat("every row was rejected, starting with ", first_fault_));
  }

 private:
  absl::Status AwaitInput(int file) {
    for (pollfd waited = {file, POLLIN, 0};;) {
      TALLYMARK_RETURN_IF_ERROR(go_on_());
      if (monitor_.CheckpointIsDue()) TALLYMARK_RETURN_IF_ERROR(monitor_.StartCheckpoint(Marked()));
      if (poll(&waited, 1, kPollMilliseconds) > 0) return absl::OkStatus();
    }
  }

  absl::Status ReadRows(Source& source) {
    const bool will_resume = monitor_.options().checkpoint && lines_.can_seek();
    while (source.Next() && lines_.status().ok()) {
      if (will_resume && lines_.ran_out()) {
        input_.Warn(Cat(
            lines_.name(),
            " ends within a record, which is left for the next run, since it may be half written"));
        break;
      }
      const std::optional<Fault> fault = Give(source.row(), source.fault());
      if (absl::Status status = go_on_(); !status.ok() && !absl::IsCancelled(status)) return status;
      took_any_ |= !fault;
      if (fault && first_fault_.empty()) first_fault_ = source.Locate(*fault);
      if (fault && source.Skip(*fault))
        input_.Warn(Cat(source.Locate(*fault), " (counted as ", Name(fault->reason),
                        ", like any more such rows)"));
      position_ = lines_.position();
      if (place_.head_size == 0) place_.head_size = position_.offset;
    }
    return absl::IsCancelled(lines_.status()) ? absl::OkStatus() : lines_.status();
  }

  // Adds a row, or counts its fault. Returns the fault if the row is left out.
  std::optional<Fault> Give(const Row& row, std::optional<Fault> fault) {
    Place place = row.place();
    // A label without a time of its own comes at the watermark.
    if (!fault && input_.schema.time && !place.time && !(place.time = monitor_.watermark()))
      fault = {Rejection::kMissing, "the label has no time, and no row before it had one"};
    AddResult result;
    if (fault) {
      result = monitor_.Reject(fault->reason, place);
      if (result.rejection == fault->reason) return fault;
    } else if (!input_.schema.id) {
      result = monitor_.Add(row.values, place);
    } else {
      const auto& numbers = row.values.numbers;
      if (row.has_prediction)
        result = monitor_.AddPrediction(row.id, numbers[1], place, row.values.weight);
      if (row.has_truth && result.rejection != Rejection::kFuture) {
        if (const AddResult label = monitor_.AddLabel(row.id, numbers[0], place.time); !label)
          result = label;
      }
    }
    if (result) return std::nullopt;
    return Fault{
        *result.rejection,
        Cat(result.Why(), result.rejection == Rejection::kFuture ? " and `time_unit`" : "")};
  }

  absl::Status End() {
    if (!monitor_.options().checkpoint) {
      monitor_.Finish();
      return absl::OkStatus();
    }
    monitor_.CheckForWarnings();
    return monitor_.SaveCheckpoint(Marked());
  }

  uint64_t ChecksumBefore(uint64_t end) const {
    const uint64_t size = std::min(end, kFingerprintBytes);
    return internal::Checksum(lines_.Peek(end - size, size));
  }

  // Moves on to where the last run stopped, if the input is the file that it read. The bytes up to
  // the end of the first row tell that, and those just before the place tell whether it has only
  // grown since.
  absl::Status Resume(RowDecoder& decoder) {
    if (lines_.is_compressed_file() || lines_.is_converted()) {
      return absl::InvalidArgumentError(
          Cat(lines_.name(),
              ": `checkpoint` cannot keep its place in a compressed or Parquet file, so "
              "another run would count its rows again; write it as plain text, or pipe that in if "
              "all its rows are new"));
    }
    decoder_ = &decoder;
    if (place_.offset > 0 && !lines_.can_seek()) {
      input_.Warn("the checkpoint was taken in a file, but this is a pipe, so all of it is read");
    } else if (place_.offset > 0 && ChecksumBefore(place_.head_size) != place_.head_checksum) {
      input_.Warn(
          Cat(lines_.name(), " is not the file of the checkpoint, so it is read from its start"));
    } else if (place_.offset > 0) {
      if (ChecksumBefore(place_.offset) != place_.tail_checksum) {
        return absl::FailedPreconditionError(
            Cat(lines_.name(), " has been cut or edited since the checkpoint; remove ",
                text::Printable(monitor_.options().checkpoint->native()), " to start afresh"));
      }
      lines_.Seek(position_ = {place_.offset, place_.lines, place_.after_cr});
      Decoder in(place_.other);
      decoder.Decode(in);
      return in.Finish();
    }
    place_ = {};
    return absl::OkStatus();
  }

  // The place up to which the monitor has the rows. Until the header has been read, it is that of
  // the last run. A pipe has none.
  Bookmark Marked() const {
    if (decoder_ == nullptr) return place_;
    Bookmark place;
    if (lines_.can_seek())
      place = {position_.offset, position_.lines, position_.after_cr, place_.head_size};
    place.head_checksum = ChecksumBefore(place.head_size);
    place.tail_checksum = ChecksumBefore(place.offset);
    Encoder learnt;
    decoder_->Encode(learnt);
    place.other = std::move(learnt).Finish();
    return place;
  }

  const Input& input_;
  Monitor& monitor_;
  LineReader& lines_;
  const std::function<absl::Status()>& go_on_;
  Bookmark place_;  // that of the last run, whose head_size is set once a row has been read
  LineReader::Position position_;
  const RowDecoder* decoder_ = nullptr;
  bool took_any_ = false;
  std::string first_fault_;
};

}  // namespace
}  // namespace readers

absl::StatusOr<MonitorOptions> FileReader::Complete(MonitorOptions options,
                                                    const std::string& path) const {
  const readers::Input& input = *input_;
  const auto refused = [](const char* why) { return absl::InvalidArgumentError(why); };
  if (options.last && input.schema.time)
    return refused("`time` is for time windows, and does not go with `last`");
  if (options.last && input.schema.id)
    return refused("`id` is for time windows, and does not go with `last`");
  TALLYMARK_RETURN_IF_ERROR(input.CheckTimes(options.window.has_value()));
  if (input.labels)
    return refused("`labels` is for whole files; a monitor finds labels in its stream, by `id`");
  if (input.schema.id && !options.wait)
    return refused("`id` needs `wait`, which is how long a prediction waits for its label");
  if (options.wait && !input.schema.id) return refused("`wait` needs `id`");
  std::error_code absent;
  if (options.checkpoint && input.dialect.encoding &&
      std::filesystem::is_regular_file(path == "-" ? "/dev/stdin" : path, absent))
    return refused(
        "`checkpoint` can keep its place only in a UTF-8 file; convert this one with iconv");
  // The monitor refuses to join a task whose truth is not a number.
  if (input.default_label && std::holds_alternative<double>(*input.default_label))
    options.default_label = std::get<double>(*input.default_label);
  return options;
}

absl::Status FileReader::Follow(Monitor& monitor, const std::string& path,
                                const std::function<absl::Status()>& go_on) const {
  TALLYMARK_RETURN_IF_ERROR(Complete(monitor.options(), path).status());
  TALLYMARK_RETURN_IF_ERROR(like().Empty().Merge(monitor.like()));
  readers::Schema schema = input_->schema;
  schema.keys = monitor.options().by;
  schema.halves = schema.id.has_value();
  TALLYMARK_ASSIGN_OR_RETURN(lines, readers::OpenLines(path, *input_, schema));
  return readers::Follower(*input_, monitor, *lines, go_on).Run(schema);
}

}  // namespace tallymark
