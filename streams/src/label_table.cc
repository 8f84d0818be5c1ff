#include "tallymark/label_table.h"

#include "tallymark/text.h"

namespace tallymark {

absl::Status LabelTable::Insert(const std::string& id, const Truth& truth) {
  const auto [entry, is_new] = labels_.try_emplace(id, Entry{truth});
  ++counts_.labels.received;
  ++(is_new ? counts_.labels.expired : counts_.labels.duplicate);
  if (entry->second.truth == truth) return absl::OkStatus();
  return absl::InvalidArgumentError(
      text::Cat("the id ", text::Quoted(id), " has another label on an earlier line; keep one"));
}

const LabelTable::Truth* LabelTable::Label(const std::string& id) {
  ++counts_.predictions.received;
  const auto entry = labels_.find(id);
  if (entry == labels_.end()) {
    ++counts_.predictions.expired;
    return default_label_ ? &*default_label_ : nullptr;
  }
  ++counts_.predictions.matched;
  if (!std::exchange(entry->second.used, true)) {
    --counts_.labels.expired;
    ++counts_.labels.matched;
  }
  return &entry->second.truth;
}

}  // namespace tallymark
