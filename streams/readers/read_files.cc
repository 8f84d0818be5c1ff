// Reading whole files into a Tally.

#include "readers/label_file.h"
#include "readers/plain_rows.h"
#include "readers/source.h"

namespace tallymark {
namespace readers {
namespace {

using text::Cat;

// Gets each row without a fault, and may find one of its own.
using TakeRow = absl::FunctionRef<std::optional<Fault>(Row&)>;

// Threads open the file anew, and merge what they have read in any order.
bool CanShare(const std::string& path, const LineReader& lines, const Tally& tally) {
  return path != "-" && lines.can_seek() && !tally.options().lateness && !tally.options().last;
}

// Without a batcher, a row that is skipped is counted nowhere, as a bad label is not a row.
absl::Status ReadFile(const std::string& path, LineReader& lines, const Input& input,
                      const Schema& schema, TakeRow take, Batcher* batcher) {
  TALLYMARK_ASSIGN_OR_RETURN(source, Source::Open(lines, input, schema));
  absl::Status status;
  const auto check_panes = [&] {
    if (batcher == nullptr || !batcher->is_full()) return;
    status.Update(
        text::InContext(Cat(lines.name(), lines.is_converted() ? ": by row " : ": by line ",
                            lines.position().lines),
                        batcher->status()));
  };
  const auto step = [&] {
    check_panes();
    if (!status.ok() || !source.Next()) return false;
    const std::optional<Fault> fault = source.fault() ? source.fault() : take(source.row());
    if (fault) status = source.SkipOrStop(*fault);
    if (fault && status.ok() && batcher != nullptr) batcher->Reject(source.row(), fault->reason);
    return status.ok();
  };

  const std::optional<PlainScanner> scanner = batcher != nullptr ? source.Scanner() : std::nullopt;
  const bool shared = scanner && CanShare(path, lines, batcher->Flush());
  if (input.threads > 1 && batcher != nullptr && !shared) {
    input.Warn(
        Cat(lines.name(),
            " is read on one thread: `threads` is for a named, uncompressed CSV file in UTF-8, ",
            "without `labels`, arrays or a column that serves twice"));
  }
  if (scanner) ReadPlainRows(*scanner, path, lines, shared ? input.threads : 1, *batcher, step);
  while (!scanner && step()) {
  }
  if (batcher != nullptr) batcher->Flush();
  check_panes();
  TALLYMARK_RETURN_IF_ERROR(status);
  TALLYMARK_RETURN_IF_ERROR(lines.status());
  TALLYMARK_RETURN_IF_ERROR(source.CheckColumns());
  source.Summarize();
  return absl::OkStatus();
}

absl::Status ReadFiles(std::span<const std::string> paths, const Input& input, const Schema& schema,
                       TakeRow take, Batcher* batcher) {
  for (size_t file = 0; file < paths.size(); ++file) {
    TALLYMARK_ASSIGN_OR_RETURN(lines, OpenLines(paths[file], input, schema));
    lines->set_skips_long_lines(input.skip_bad);
    if (input.hooks.on_progress) {
      lines->BeforeEachRead([&](int /*descriptor*/) {
        input.hooks.on_progress({file, paths.size(), lines->position().lines, lines->share_read()});
        return absl::OkStatus();
      });
    }
    TALLYMARK_RETURN_IF_ERROR(ReadFile(paths[file], *lines, input, schema, take, batcher));
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace readers

absl::Status FileReader::CheckFor(const Tally& tally) const {
  TALLYMARK_RETURN_IF_ERROR(input_->CheckTimes(tally.options().window.has_value()));
  if (input_->labels.has_value() != input_->schema.id.has_value())
    return absl::InvalidArgumentError("`labels` and `id` go together");
  absl::Status alike = like().Empty().Merge(tally.like());
  if (alike.ok()) return alike;
  return absl::InvalidArgumentError(
      text::Cat("the tally is not for this reader: ", text::Message(alike)));
}

absl::StatusOr<std::optional<JoinCounts>> FileReader::ReadInto(
    Tally& tally, std::span<const std::string> paths) const {
  using readers::Row;
  TALLYMARK_RETURN_IF_ERROR(CheckFor(tally));
  const readers::Input& input = *input_;
  readers::Schema schema = input.schema;
  schema.keys = tally.options().by;
  std::optional<readers::LabelFile> labels;
  if (input.labels) {
    labels.emplace(input);
    TALLYMARK_RETURN_IF_ERROR(readers::ReadFiles(
        {&*input.labels, 1}, input, schema.OfLabels(),
        [&](Row& row) { return labels->Insert(row); }, nullptr));
    schema = schema.WithoutTruths();
  }
  std::optional<readers::FileQueries> queries;
  if (schema.query) queries.emplace(tally, input);
  readers::Batcher batcher(tally, queries ? &*queries : nullptr);
  const auto take = [&](Row& row) {
    std::optional<readers::Fault> fault = labels ? labels->Label(row) : std::nullopt;
    if (!fault) batcher.Add(row);
    return fault;
  };
  TALLYMARK_RETURN_IF_ERROR(readers::ReadFiles(paths, input, schema, take, &batcher));
  if (queries) TALLYMARK_RETURN_IF_ERROR(queries->Finish());
  return labels ? std::optional(labels->counts()) : std::nullopt;
}

}  // namespace tallymark
