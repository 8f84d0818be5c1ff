// What the commands do alike with the files that they are given.

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <set>

#include "absl/strings/ascii.h"
#include "cli/commands.h"
#include "tallymark/fitted_bins.h"
#include "tallymark/state_file.h"

namespace tallymark::cli {

namespace fs = std::filesystem;
using text::Cat;
using text::Printable;

namespace {

bool IsSqliteFile(const std::string& path) {
  constexpr std::string_view kMagic = "SQLite format 3";
  std::string head(kMagic.size(), '\0');
  std::error_code absent;
  // Reading a pipe would use it up.
  return fs::is_regular_file(path, absent) &&
         std::ifstream(path).read(head.data(), kMagic.size()) && head == kMagic;
}

}  // namespace

absl::StatusOr<Tally> LoadTally(const std::string& path) {
  if (IsSqliteFile(path)) {
    return absl::InvalidArgumentError(
        Cat(Printable(path),
            " is a database, not a state; history, report and serve take it as sqlite:///",
            Printable(path)));
  }
  return Tally::Load(path == "-" ? "/dev/stdin" : path);
}

absl::Status LoadBinsFrom(NamedOptions& options) {
  const auto given = options.find("bins_from");
  if (given == options.end()) return absl::OkStatus();
  const std::string path = given->second.text();
  TALLYMARK_ASSIGN_OR_RETURN(reference, LoadTally(path));
  const absl::Status status = SetBinsFrom(reference.Total(), options);
  if (status.ok() || absl::IsInvalidArgument(status)) return BlamingUsage(status);
  return text::InContext(Cat("cannot fit bins to ", Printable(path)), status);
}

absl::StatusOr<std::optional<StoreOptions>> TakeStore(NamedOptions& options) {
  const NamedOptions given = TakeOptions(options, StoreOptions::Declared());
  if (given.empty()) return std::nullopt;
  return BlamingUsage(StoreOptions::From(given));
}

void WarnOfRepeats(std::span<const std::string> files) {
  std::set<fs::path> seen;
  for (const std::string& file : files) {
    std::error_code absent;
    const fs::path path = fs::canonical(file, absent);
    if (!absent && !seen.insert(path).second)
      Warn(Cat(Printable(file), " is given again, so its rows count again"));
  }
}

absl::Status CheckStatePath(std::string_view flag, const std::string& path,
                            std::span<const std::string> tables) {
  constexpr auto kTableEndings = std::to_array<std::string_view>(
      {".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".gz", ".zst", ".parquet"});
  if (path == "-")
    return UsageError(Cat(flag, " needs a file, since standard output is for the report"));
  std::error_code absent;
  if (!fs::is_regular_file(path, absent) || fs::is_empty(path, absent)) return absl::OkStatus();
  const bool is_input = std::any_of(tables.begin(), tables.end(), [&](const std::string& table) {
    return fs::equivalent(table == "-" ? "/dev/stdin" : table, path, absent);
  });
  const bool named_as_table =
      std::ranges::count(kTableEndings,
                         absl::AsciiStrToLower(fs::path(path).extension().native())) > 0;
  if (!is_input && !IsSqliteFile(path) &&
      !(named_as_table && absl::IsInvalidArgument(ReadStateFile(path).status())))
    return absl::OkStatus();
  return UsageError(Cat(flag, " would overwrite the data in ", Printable(path)));
}

}  // namespace tallymark::cli
