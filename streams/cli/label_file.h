#ifndef TALLYMARK_CLI_LABEL_FILE_H_
#define TALLYMARK_CLI_LABEL_FILE_H_

#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "cli/input.h"
#include "tallymark/label_join.h"

namespace tallymark::cli {

// The labels of eval --labels, held in memory. Each prediction is looked up by
// itself, so shards give what one pass does, and several models' predictions can
// share an id.
class LabelFile {
 public:
  static absl::StatusOr<LabelFile> Read(const std::string& path, const Input& input, bool skip_bad);

  // Fills in the row's truth, or says that there is none.
  std::optional<readers::Fault> Label(readers::Row& row);

  // What found no partner counts as expired.
  const JoinCounts& counts() const { return counts_; }

 private:
  struct Entry {
    Truth truth;
    bool used = false;
  };

  std::optional<readers::Fault> Insert(const readers::Row& row);

  absl::flat_hash_map<std::string, Entry> labels_;
  std::optional<Truth> default_label_;
  JoinCounts counts_;
};

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_LABEL_FILE_H_
