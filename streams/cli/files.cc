// What the commands do alike with the files that they are given.

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "absl/strings/ascii.h"
#include "cli/commands.h"
#include "tallymark/state_file.h"

namespace tallymark::cli {

namespace fs = std::filesystem;
using text::Cat;
using text::Printable;

absl::StatusOr<Tally> LoadTally(const std::string& path) {
  return Tally::Load(path == "-" ? "/dev/stdin" : path);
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
  constexpr auto kTableEndings =
      std::to_array<std::string_view>({".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson"});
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
  if (!is_input && !(named_as_table && absl::IsInvalidArgument(ReadStateFile(path).status())))
    return absl::OkStatus();
  return UsageError(Cat(flag, " would overwrite the data in ", Printable(path)));
}

}  // namespace tallymark::cli
