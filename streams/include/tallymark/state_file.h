#ifndef TALLYMARK_STATE_FILE_H_
#define TALLYMARK_STATE_FILE_H_

// Serialized states on disk. Errors name the file.

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace tallymark {

// Neither function takes a larger state.
inline constexpr uint64_t kMaxStateFileBytes = uint64_t{4} << 30;

// The bytes of a file, for Parse. Gives up early on a file that is no state, or
// that goes on past the size in its header.
absl::StatusOr<std::string> ReadStateFile(const std::filesystem::path& path);

// Replaces a file atomically and durably: a reader, or a crash at any moment,
// finds either the old bytes or the new ones. It follows a symbolic link, even
// a dangling one. It keeps the file's mode, owner and group, and fails if this
// user may not. A device or a pipe is simply written to.
//
// A signal that ends the process leaves no temporary file. The exceptions are
// SIGKILL and a signal that another thread takes, if they come in the instant
// before the rename or the file system lacks O_TMPFILE, as NFS does.
absl::Status WriteStateFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace tallymark

#endif  // TALLYMARK_STATE_FILE_H_
