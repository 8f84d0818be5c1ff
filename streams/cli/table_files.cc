#include "cli/table_files.h"

#include "cli/console.h"
#include "cli/progress.h"
#include "cli/source.h"
#include "tallymark/internal/status.h"

namespace tallymark::cli {
namespace {

using internal::Cat;

absl::Status ReadTable(const std::string& path, readers::LineReader& lines, const Input& input,
                       bool skip_bad, const RowSink& sink) {
  TALLYMARK_ASSIGN_OR_RETURN(source, Source::Open(lines, input));
  absl::Status status;
  const auto step = [&] {
    if (!source.Next()) return false;
    const std::optional<readers::Fault> fault =
        source.fault() ? source.fault() : sink.take(source.row());
    if (fault) status = source.SkipOrStop(*fault, skip_bad);
    if (fault && status.ok()) sink.reject(source.row(), fault->reason);
    return status.ok();
  };
  const auto scanner = sink.plain.accumulator != nullptr ? source.Scanner() : std::nullopt;
  if (sink.plain.threads > 1 && (!scanner || path == "-" || !lines.can_seek())) {
    Warn(Cat(lines.name(), " is read on one thread: --threads is for a named CSV file in UTF-8, ",
             "with one column of predicted numbers and no slices or windows"));
  }
  if (scanner) ReadPlainRows(sink.plain, *scanner, path, lines, step);
  while (!scanner && step()) {
  }
  TALLYMARK_RETURN_IF_ERROR(status);
  TALLYMARK_RETURN_IF_ERROR(lines.status());
  TALLYMARK_RETURN_IF_ERROR(source.CheckColumns());
  source.Summarize();
  return absl::OkStatus();
}

std::string HowFar(const readers::LineReader& lines, size_t file, size_t files) {
  const std::optional<double> share = lines.share_read();
  return Cat(files > 1 ? Cat("file ", file + 1, " of ", files, ": ") : "",
             share ? Cat(static_cast<int>(100 * *share), "%, ") : "",
             internal::Counted(lines.position().lines, "line"), " read");
}

}  // namespace

absl::Status ReadTables(std::span<const std::string> paths, const Input& input, bool skip_bad,
                        const RowSink& sink) {
  Progress progress;
  for (size_t file = 0; file < paths.size(); ++file) {
    TALLYMARK_ASSIGN_OR_RETURN(lines, readers::LineReader::Open(paths[file], input.dialect));
    lines->set_skips_long_lines(skip_bad);
    lines->BeforeEachRead([&](int /*descriptor*/) {
      progress.Update([&] { return HowFar(*lines, file, paths.size()); });
      return absl::OkStatus();
    });
    TALLYMARK_RETURN_IF_ERROR(ReadTable(paths[file], *lines, input, skip_bad, sink));
  }
  return absl::OkStatus();
}

}  // namespace tallymark::cli
