#ifndef TALLYMARK_LABEL_TABLE_H_
#define TALLYMARK_LABEL_TABLE_H_

#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "tallymark/label_join.h"
#include "tallymark/truth.h"

namespace tallymark {

// The truths of a table of labels, held in memory by id, as CanonicalId gives it. Each prediction
// is looked up by itself, so shards give what one pass does, and several models' predictions can
// share an id.
class LabelTable {
 public:
  using Truth = AnyTruth;

  explicit LabelTable(std::optional<Truth> default_label = std::nullopt)
      : default_label_(std::move(default_label)) {}

  // Fails with kInvalidArgument if the id has another label, which it keeps.
  absl::Status Insert(const std::string& id, const Truth& truth);
  // The truth of a prediction, or else the default label or null. It is good until the next Insert.
  const Truth* Label(const std::string& id);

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

}  // namespace tallymark

#endif  // TALLYMARK_LABEL_TABLE_H_
