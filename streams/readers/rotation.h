#ifndef TALLYMARK_READERS_ROTATION_H_
#define TALLYMARK_READERS_ROTATION_H_

// Finds where the rows of a log have gone since a reader last looked.

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "readers/log_file.h"

namespace tallymark::readers {

// A file, and the place from which it is unread.
struct Unread {
  std::shared_ptr<LogFile> file;
  Cursor cursor;
};

struct Backlog {
  // What has become of the file of the place's current cursor.
  enum class Fate {
    kFound,
    kElsewhere,  // it is beside the log, but not by a name that rotation gives
    kGone,
    kEdited,  // it is gone, but the log looks like a cut or edited form of it
  };

  Fate fate = Fate::kFound;
  std::optional<Unread> previous;
  std::deque<Unread> files;       // oldest first, and ending with the live one
  std::shared_ptr<LogFile> live;  // the file that has the log's name, if any does
  int64_t done_until = 0;
};

// Looks at the path and at the files beside it. `open` are files that the caller has been reading,
// which may have no name by now.
absl::StatusOr<Backlog> FindBacklog(const std::string& path, const LogPlace& place,
                                    std::span<const std::shared_ptr<LogFile>> open);

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_ROTATION_H_
