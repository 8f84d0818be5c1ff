#include "readers/log_folder.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>

#include "absl/strings/ascii.h"

namespace tallymark::readers {
namespace {

namespace fs = std::filesystem;

std::string_view WithoutPacking(std::string_view name) {
  return name.ends_with(".gz") || name.ends_with(".zst") ? name.substr(0, name.rfind('.')) : name;
}

std::optional<RotatedName> ReadName(std::string_view name, const fs::path& log) {
  RotatedName read;
  std::string_view mark = WithoutPacking(name);
  read.is_packed = mark != name;
  read.extends_log = mark.starts_with(log.filename().native());
  const std::string before = read.extends_log ? log.filename() : log.stem();
  const std::string after = read.extends_log ? fs::path() : log.extension();
  if (mark.size() < before.size() + after.size() + 2 || !mark.starts_with(before) ||
      !mark.ends_with(after))
    return std::nullopt;
  mark = mark.substr(before.size(), mark.size() - before.size() - after.size());
  if (mark.find_first_of(".-_") != 0 || !absl::ascii_isdigit(static_cast<unsigned char>(mark[1])) ||
      mark.find_first_not_of("0123456789.-_:TZ") != std::string_view::npos)
    return std::nullopt;
  read.shape = before + mark.front() + after;
  for (const char* at = mark.data(); at < mark.data() + mark.size();) {
    if (absl::ascii_isdigit(static_cast<unsigned char>(*at))) {
      at = std::from_chars(at, mark.data() + mark.size(), read.order.emplace_back()).ptr;
    } else {
      ++at;
    }
  }
  // A count goes up with age, and a date goes down.
  constexpr int64_t kLeastDate = 100'000;
  if (read.order.size() == 1 && read.order[0] < kLeastDate) read.order[0] = -read.order[0];
  return read;
}

}  // namespace

std::vector<Neighbour> NeighboursOf(const std::string& path, const FileId& live) {
  std::error_code error;
  const fs::path log = fs::weakly_canonical(fs::absolute(path, error), error);
  if (path == "-" || error) return {};
  // Messages name a file as the user would, unless the path is a link.
  const fs::path shown = (fs::is_symlink(path, error) ? log : fs::path(path)).parent_path();
  std::set<std::string, std::less<>> names;
  for (fs::directory_iterator each(log.parent_path(), error), end; each != end;
       each.increment(error))
    names.insert(each->path().filename());
  std::vector<Neighbour> neighbours;
  for (const std::string& name : names) {
    if (name == "-" || (WithoutPacking(name) != name && names.contains(WithoutPacking(name))))
      continue;
    const std::optional<FileStatus> status = FileStatus::Of(shown / name);
    if (!status || !status->is_regular || status->id == live) continue;
    neighbours.push_back(
        {shown / name, *status, name.starts_with(log.stem().native()), ReadName(name, log)});
  }
  return neighbours;
}

}  // namespace tallymark::readers
