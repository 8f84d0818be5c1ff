// Following a file or a pipe into a Monitor.

#include <poll.h>

#include <filesystem>

#include "absl/time/clock.h"
#include "readers/follow_log.h"
#include "readers/log_file.h"

namespace tallymark {
namespace readers {
namespace {

absl::Status AwaitInput(int file, Feeder& feeder, absl::Time& last_input) {
  for (pollfd waited = {file, POLLIN, 0};; feeder.Idle(last_input)) {
    TALLYMARK_RETURN_IF_ERROR(feeder.Tick());
    const absl::Duration wait = feeder.patience().value_or(kPollTime);
    if (poll(&waited, 1, static_cast<int>(absl::ToInt64Milliseconds(wait))) > 0) break;
    if (feeder.patience()) return LineReader::NothingYet();
  }
  last_input = absl::Now();
  return absl::OkStatus();
}

// Reads a pipe, or a file in which no place is kept.
absl::Status ReadOnce(const std::string& path, Feeder& feeder, const LogPlace& place) {
  const Input& input = feeder.input();
  TALLYMARK_ASSIGN_OR_RETURN(lines, OpenLines(path, input, feeder.schema()));
  absl::Time last_input = absl::Now();
  lines->set_max_record_lines(kMaxRecordLines);
  lines->BeforeEachRead([&](int file) { return AwaitInput(file, feeder, last_input); });
  absl::StatusOr<Source> source = Source::Open(*lines, input, feeder.schema());
  // A stream that ends before its header is one without rows.
  if (absl::IsCancelled(source.status()) || absl::IsOutOfRange(source.status()))
    return feeder.End();
  TALLYMARK_RETURN_IF_ERROR(source.status());
  if (place.current.has_rows())
    input.Warn("the checkpoint was taken in a file, but this is a pipe, so all of it is read");
  feeder.TakePlacesFrom([] { return LogPlace(); });
  const absl::Status status = feeder.Drain(*source, *lines, [](const LineReader::Position&) {});
  if (!absl::IsCancelled(status)) TALLYMARK_RETURN_IF_ERROR(status);
  feeder.Close(*source);
  return feeder.End();
}

// Whether it is a file to keep a place in, or may become one.
bool IsLog(const std::string& path, const Input& input, const MonitorOptions& options) {
  const std::optional<FileStatus> status = FileStatus::Of(path);
  return (options.checkpoint || input.follow) &&
         (!status || status->is_regular || (path != "-" && std::filesystem::is_directory(path)));
}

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
  if (input.dialect.encoding && readers::IsLog(path, input, options)) {
    return absl::InvalidArgumentError(
        text::Cat(options.checkpoint ? "`checkpoint`" : "`follow`",
                  " can keep its place only in a UTF-8 file; convert this one with iconv"));
  }
  if (input.default_label) options.SetDefaultTruth(*input.default_label);
  return options;
}

absl::Status FileReader::Follow(Monitor& monitor, const std::string& path,
                                const std::function<absl::Status()>& go_on) const {
  TALLYMARK_RETURN_IF_ERROR(Complete(monitor.options(), path).status());
  TALLYMARK_RETURN_IF_ERROR(like().Empty().Merge(monitor.like()));
  TALLYMARK_ASSIGN_OR_RETURN(progress, readers::Progress::Of(monitor.bookmark()));
  readers::Schema schema = input_->schema;
  schema.keys = monitor.options().by;
  schema.halves = schema.id.has_value();
  readers::Feeder feeder(*input_, schema, monitor, progress, go_on);
  TALLYMARK_RETURN_IF_ERROR(feeder.Resume());
  return readers::IsLog(path, *input_, monitor.options())
             ? readers::FollowLog(path, feeder, progress.log, monitor.options().checkpoint)
             : readers::ReadOnce(path, feeder, progress.log);
}

}  // namespace tallymark
