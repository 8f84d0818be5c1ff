#include "readers/preview.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <memory>

#include "readers/converter.h"
#include "readers/record_reader.h"
#include "tallymark/text.h"

namespace tallymark::readers {
namespace {

constexpr size_t kPreviewedRecords = 100;
constexpr size_t kPreviewedPipeBytes = size_t{1} << 20;

std::unique_ptr<LineReader> LinesOrNull(absl::StatusOr<std::unique_ptr<LineReader>> lines) {
  return lines.ok() ? *std::move(lines) : nullptr;
}

// What standard input holds now, which stays in it.
std::unique_ptr<LineReader> CopyOfStandardInput(const Dialect& dialect) {
  struct stat about = {};
  if (fstat(STDIN_FILENO, &about) != 0) return nullptr;
  std::unique_ptr<LineReader> lines;
#ifdef __linux__
  // Here, opening the name gives a place of its own in the file.
  if (S_ISREG(about.st_mode)) return LinesOrNull(LineReader::Open("/dev/stdin", dialect));
  std::array<int, 2> ends = {};
  if (!S_ISFIFO(about.st_mode) || pipe2(ends.data(), O_CLOEXEC) != 0) return nullptr;
  if (tee(STDIN_FILENO, ends[1], kPreviewedPipeBytes, 0) > 0)
    lines = LinesOrNull(LineReader::Open(text::Cat("/dev/fd/", ends[0]), dialect));
  for (const int end : ends) close(end);
#endif
  return lines;
}

}  // namespace

std::optional<Preview::Column> Preview::Of(const std::string& name) const {
  if (!path) return std::nullopt;
  const std::array wanted = {Wanted{name, Holds::kScores}};
  std::error_code absent;
  std::unique_ptr<LineReader> lines;
  if (*path == "-") {
    lines = CopyOfStandardInput(dialect);
  } else if (std::filesystem::is_directory(*path, absent) || IsParquet(*path)) {
    if (!converter.empty())
      lines = LinesOrNull(LineReader::OpenConverted(converter, *path, wanted));
  } else if (std::filesystem::is_regular_file(*path, absent)) {
    lines = LinesOrNull(LineReader::Open(*path, dialect));
  }
  if (lines == nullptr) return std::nullopt;

  const auto reader = RecordReader::Open(*lines, wanted, dialect);
  if (absl::IsOutOfRange(reader.status())) return std::nullopt;  // it is empty so far
  if (!reader.ok()) return Column{false};
  Column column = {true};
  Record record;
  for (size_t count = 0; count < kPreviewedRecords && (*reader)->Next(record); ++count) {
    if (record.fault.empty()) column.first_cells.emplace_back(record.cells[0]);
  }
  column.exists =
      (*reader)->CheckColumns().ok() && (lines->status().ok() || !column.first_cells.empty());
  return column;
}

}  // namespace tallymark::readers
