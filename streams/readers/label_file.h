#ifndef TALLYMARK_READERS_LABEL_FILE_H_
#define TALLYMARK_READERS_LABEL_FILE_H_

#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "readers/row_decoder.h"
#include "tallymark/label_join.h"

namespace tallymark::readers {

// The truths of a file of labels, held in memory by id. Each prediction is looked up by itself, so
// shards give what one pass does, and several models' predictions can share an id.
class LabelFile {
 public:
  explicit LabelFile(std::optional<Truth> default_label)
      : default_label_(std::move(default_label)) {}

  // Keeps a row of that file.
  std::optional<Fault> Insert(const Row& row);
  // Fills in a prediction's truth, or says that there is none.
  std::optional<Fault> Label(Row& row);

  // What found no partner counts as expired.
  const JoinCounts& counts() const { return counts_; }

 private:
  struct Entry {
    Truth truth;
    bool used = false;
  };

  absl::flat_hash_map<std::string, Entry> labels_;
  std::optional<Truth> default_label_;
  JoinCounts counts_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_LABEL_FILE_H_
