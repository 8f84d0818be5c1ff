#ifndef TALLYMARK_READERS_LOG_FOLDER_H_
#define TALLYMARK_READERS_LOG_FOLDER_H_

// The files beside a log, and what their names say.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "readers/log_file.h"

namespace tallymark::readers {

// A name that rotation gives to app.log: app.log.1, app.log-20240501.gz or app-2024-05-01.log.
struct RotatedName {
  std::string shape;           // without its numbers and its .gz or .zst
  std::vector<int64_t> order;  // greater for a later file, as most programs number them
  bool is_packed = false;
  bool extends_log = false;  // it starts with all of app.log, so it cannot be another live log
};

struct Neighbour {
  std::string path;
  FileStatus status;
  bool has_stem = false;  // its name starts with app
  std::optional<RotatedName> name;
};

// The regular files in the log's folder, by name. It leaves out the live file, and any that is
// still being compressed.
std::vector<Neighbour> NeighboursOf(const std::string& path, const FileId& live);

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_LOG_FOLDER_H_
