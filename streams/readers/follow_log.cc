#include "readers/follow_log.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "readers/log_reader.h"

namespace tallymark::readers {
namespace {

using text::Cat;

// How long the last line of a renamed file waits for its end, once the next file has begun.
constexpr absl::Duration kLastLineWait = absl::Seconds(5);

// Reads two files at a time: the oldest that has unread rows, and the one before it, to which a
// writer may still be adding.
class LogFollower {
 public:
  LogFollower(const std::string& path, Feeder& feeder, const LogPlace& place,
              const std::optional<std::filesystem::path>& checkpoint)
      : path_(path),
        name_(path == "-" ? "standard input" : text::Printable(path)),
        feeder_(feeder),
        input_(feeder.input()),
        checkpoint_(checkpoint),
        place_(place) {}

  absl::Status Run() {
    feeder_.TakePlacesFrom([this] { return Place(); });
    const absl::Status status = ReadAll();
    if (!absl::IsCancelled(status)) TALLYMARK_RETURN_IF_ERROR(status);
    for (const LogReader* reader : {previous_.get(), current_.get()}) {
      if (checkpoint_ && status.ok() && reader != nullptr && !reader->fragment().empty()) {
        input_.Warn(Cat(reader->file()->name(),
                        " ends within a record, which is left for the next run, since it may be "
                        "half written"));
      }
    }
    if (!checkpoint_ && current_ && !Trimmed(current_->fragment()).empty())
      input_.Warn(Cat(name_, " ends within a record, which is left out"));
    Close();
    return feeder_.End();
  }

 private:
  absl::Status ReadAll() {
    const bool is_new = !place_.done_until;
    TALLYMARK_RETURN_IF_ERROR(Search(/*is_first=*/true));
    // Until it is saved, a restart would take a file that is rotated now for an old one.
    if (is_new && checkpoint_) TALLYMARK_RETURN_IF_ERROR(feeder_.Save());
    while (true) {
      TALLYMARK_RETURN_IF_ERROR(feeder_.Tick());
      absl::Status status = ReadWritten();
      if (status != LogReader::Truncated()) TALLYMARK_RETURN_IF_ERROR(status);
      if (status.ok() && !input_.follow) return status;
      if (status.ok() && !HasChanged()) {
        if (written_) feeder_.Idle(absl::FromUnixNanos(*written_));
        absl::SleepFor(kPollTime);
        if (!HasChanged()) continue;
      }
      TALLYMARK_RETURN_IF_ERROR(Search(/*is_first=*/false));
    }
  }

  const LogPlace& Place() {
    if (current_) place_.current = current_->cursor();
    if (current_) place_.previous = previous_ ? std::optional(previous_->cursor()) : std::nullopt;
    return place_;
  }

  void Close() {
    Place();
    previous_.reset();
    current_.reset();
  }

  // Whether the log is another file by now, or a file that had no rows has been written to.
  bool HasChanged() const {
    const std::optional<FileStatus> status = FileStatus::Of(path_);
    if (status && (!live_ || status->id != live_->opened().id)) return true;
    return std::ranges::any_of(std::array{previous_.get(), current_.get()}, [](LogReader* reader) {
      if (reader == nullptr || reader->has_rows()) return false;
      const FileStatus now = reader->file()->Status();
      const FileStatus& then = reader->file()->opened();
      return now.size != then.size || now.modified != then.modified;
    });
  }

  absl::Status Search(bool is_first) {
    std::vector<std::shared_ptr<LogFile>> open;
    for (const LogReader* reader : {previous_.get(), current_.get()}) {
      if (reader != nullptr) open.push_back(reader->file());
    }
    TALLYMARK_ASSIGN_OR_RETURN(backlog, FindBacklog(path_, Place(), open));
    TALLYMARK_RETURN_IF_ERROR(Check(backlog, is_first));
    live_ = backlog.live;
    place_.done_until = backlog.done_until;
    later_ = std::move(backlog.files);
    middle_.clear();  // its files are found again
    // A reader that has not moved keeps its counts of bad rows, and its half-written line.
    const auto reader_of = [&](Unread unread) {
      for (std::unique_ptr<LogReader>* reader : {&previous_, &current_}) {
        if (*reader && (*reader)->IsAt(unread)) return std::move(*reader);
      }
      return std::make_unique<LogReader>(std::move(unread), feeder_);
    };
    auto previous = backlog.previous ? reader_of(*std::move(backlog.previous)) : nullptr;
    auto current = later_.empty() ? nullptr : reader_of(std::move(later_.front()));
    if (current) later_.pop_front();
    previous_ = std::move(previous);
    current_ = std::move(current);
    return absl::OkStatus();
  }

  absl::Status Check(const Backlog& backlog, bool is_first) const {
    using Fate = Backlog::Fate;
    if (backlog.live &&
        (backlog.live->is_packed() || IsParquet(path_) || !backlog.live->opened().is_regular)) {
      if (!backlog.live->is_packed())
        TALLYMARK_RETURN_IF_ERROR(input_.converter.empty() ? ReadError() : absl::OkStatus());
      return absl::InvalidArgumentError(
          checkpoint_
              ? Cat(name_,
                    ": `checkpoint` cannot keep its place in a compressed or Parquet file, "
                    "so another run would count its rows again; write it as plain text, or "
                    "pipe that in if all its rows are new")
              : Cat(name_, ": `follow` is for plain text, not a compressed or Parquet file"));
    }
    if (!backlog.live && is_first && backlog.files.empty()) {
      if (!input_.follow) return LogFile::Open(path_).status();
      input_.Warn(Cat(name_, " does not exist yet; waiting for it"));
    }
    if (backlog.fate == Fate::kEdited && !input_.follow) {
      return absl::FailedPreconditionError(
          Cat(name_, " has been cut or edited since the checkpoint; remove ",
              text::Printable(checkpoint_->native()), " to start afresh"));
    }
    if (!backlog.live || backlog.fate == Fate::kFound) return absl::OkStatus();
    const std::string start =
        Cat(name_, is_first ? " is not the file of the checkpoint" : " has been cut or replaced",
            ", so it is read from its start");
    if (backlog.fate != Fate::kElsewhere) {
      input_.Warn(Cat(start, "; the old file is gone, so any rows after its line ",
                      place_.current.position.lines,
                      " are lost (it was looked for in the same folder, plain, gzip or zstd)"));
    } else if (is_first) {
      input_.Warn(Cat(start, ", after the rest of ", backlog.files.front().file->name()));
    }
    return absl::OkStatus();
  }

  // Why a folder, or Parquet without a converter, cannot be read at all.
  absl::Status ReadError() const {
    TALLYMARK_ASSIGN_OR_RETURN(lines, OpenLines(path_, input_, feeder_.schema()));
    return Source::Open(*lines, input_, feeder_.schema()).status();
  }

  absl::Status ReadWritten() {
    while (current_) {
      // In this order, a writer's last rows in one file come before its first in the next.
      current_->Look();
      if (previous_) {
        previous_->Look();
        TALLYMARK_RETURN_IF_ERROR(previous_->Begin(HeaderForPrevious(), nullptr));
        TALLYMARK_RETURN_IF_ERROR(Read(*previous_));
      }
      // A buffered writer can leave a record unfinished for more than one truncation.
      if (previous_ && previous_->is_cut_off() && !later_.empty() && current_->is_piece()) {
        middle_ += current_->file()->start();
        current_ = TakeLater();
        continue;
      }
      TALLYMARK_RETURN_IF_ERROR(current_->Begin(place_.header, previous_.get(), middle_));
      if (previous_ && !previous_->fragment().empty() && PreviousHasEnded())
        TALLYMARK_RETURN_IF_ERROR(previous_->ReadToEnd(HeaderForPrevious()));
      TALLYMARK_RETURN_IF_ERROR(Read(*current_));
      // A compressed file gets no more rows, and is slow to find a place in.
      const bool is_spent = previous_ && previous_->file()->is_packed() && current_->has_rows();
      if (is_spent || !later_.empty()) TALLYMARK_RETURN_IF_ERROR(ReleasePrevious());
      if (later_.empty()) break;
      previous_ = std::exchange(current_, TakeLater());
      middle_.clear();
    }
    return absl::OkStatus();
  }

  std::unique_ptr<LogReader> TakeLater() {
    auto reader = std::make_unique<LogReader>(std::move(later_.front()), feeder_);
    later_.pop_front();
    return reader;
  }

  // The header of the file before must not replace a later one.
  std::string& HeaderForPrevious() {
    return place_.header.empty() ? place_.header : spare_header_ = place_.header;
  }

  absl::Status Read(LogReader& reader) {
    TALLYMARK_RETURN_IF_ERROR(reader.Read());
    if (reader.has_rows() || !written_)
      written_ = std::max(written_, std::optional(reader.file()->Status().modified));
    return absl::OkStatus();
  }

  bool PreviousHasEnded() const {
    if (!current_->has_begun() || current_->awaits_rest()) return false;
    return !previous_->was_live() ||
           absl::Now() - absl::FromUnixNanos(previous_->file()->Status().modified) > kLastLineWait;
  }

  absl::Status ReleasePrevious() {
    if (!previous_) return absl::OkStatus();
    current_->ForgetFileBefore();
    TALLYMARK_RETURN_IF_ERROR(previous_->ReadToEnd(HeaderForPrevious()));
    const LogFile& file = *previous_->file();
    if (!file.error().ok())
      input_.Warn(Cat(text::Message(file.error()), ", so its last rows are lost"));
    place_.done_until = std::max(*place_.done_until, file.Status().modified);
    previous_.reset();
    return absl::OkStatus();
  }

  const std::string& path_;
  const std::string name_;
  Feeder& feeder_;
  const Input& input_;
  const std::optional<std::filesystem::path>& checkpoint_;
  LogPlace place_;  // whose cursors are behind those of the readers
  std::string spare_header_;
  std::unique_ptr<LogReader> previous_, current_;
  std::string middle_;  // the text of any files between those two
  std::deque<Unread> later_;
  std::shared_ptr<LogFile> live_;
  std::optional<int64_t> written_;  // when the latest rows were
};

}  // namespace

absl::Status FollowLog(const std::string& path, Feeder& feeder, const LogPlace& place,
                       const std::optional<std::filesystem::path>& checkpoint) {
  return LogFollower(path, feeder, place, checkpoint).Run();
}

}  // namespace tallymark::readers
