#include "readers/label_file.h"

#include "tallymark/text.h"

namespace tallymark::readers {

using text::Cat;
using text::Quoted;

std::optional<Fault> LabelFile::Insert(const Row& row) {
  const auto [entry, is_new] = labels_.try_emplace(row.id, Entry{row.truth()});
  ++counts_.labels.received;
  ++(is_new ? counts_.labels.expired : counts_.labels.duplicate);
  if (entry->second.truth == row.truth()) return std::nullopt;
  return Fault{Rejection::kMalformed,
               Cat("the id ", Quoted(row.id), " has another label on an earlier line; keep one")};
}

std::optional<Fault> LabelFile::Label(Row& row) {
  ++counts_.predictions.received;
  const auto entry = labels_.find(row.id);
  if (entry == labels_.end()) {
    ++counts_.predictions.expired;
    if (!default_label_)
      return Fault{Rejection::kMissing, Cat("the id ", Quoted(row.id), " has no label")};
    row.SetTruth(*default_label_);
    return std::nullopt;
  }
  ++counts_.predictions.matched;
  if (!std::exchange(entry->second.used, true)) {
    --counts_.labels.expired;
    ++counts_.labels.matched;
  }
  row.SetTruth(entry->second.truth);
  return std::nullopt;
}

}  // namespace tallymark::readers
