#include "cli/label_file.h"

#include "cli/source.h"

namespace tallymark::cli {

using internal::Cat;
using internal::Quoted;

absl::StatusOr<LabelFile> LabelFile::Read(const std::string& path, const Input& input,
                                          bool skip_bad) {
  readers::Schema schema = input.schema;
  schema.prediction = schema.weight = schema.time = std::nullopt;
  schema.keys.clear();
  LabelFile file;
  file.default_label_ = input.default_label;
  TALLYMARK_RETURN_IF_ERROR(ReadWhole(
      path, schema, input.empty, skip_bad,
      [&](const readers::Row& row) { return file.Insert(row); },
      [](const readers::Row&, Rejection) {}));
  return file;
}

std::optional<readers::Fault> LabelFile::Insert(const readers::Row& row) {
  const auto [entry, is_new] = labels_.try_emplace(std::string(row.id), Entry{*row.truth});
  ++counts_.labels.received;
  ++(is_new ? counts_.labels.expired : counts_.labels.duplicate);
  if (entry->second.truth == *row.truth) return std::nullopt;
  return readers::Fault{
      Rejection::kMalformed,
      Cat("the id ", Quoted(row.id), " has another label on an earlier line; keep one")};
}

std::optional<readers::Fault> LabelFile::Label(readers::Row& row) {
  ++counts_.predictions.received;
  const auto entry = labels_.find(absl::string_view(row.id.data(), row.id.size()));
  if (entry == labels_.end()) {
    ++counts_.predictions.expired;
    row.truth = default_label_;
    if (row.truth) return std::nullopt;
    return readers::Fault{Rejection::kMissing, Cat("the id ", Quoted(row.id), " has no label")};
  }
  ++counts_.predictions.matched;
  if (!std::exchange(entry->second.used, true)) {
    --counts_.labels.expired;
    ++counts_.labels.matched;
  }
  row.truth = entry->second.truth;
  return std::nullopt;
}

}  // namespace tallymark::cli
