#include "cli/label_file.h"

#include "cli/table_files.h"
#include "tallymark/internal/status.h"

namespace tallymark::cli {

using internal::Cat;
using internal::Quoted;

namespace {

Truth TruthOf(const readers::Row& row) {
  return row.classes ? Truth(row.classes->truth) : Truth(*row.truth);
}

void SetTruth(const Truth& truth, readers::Row& row) {
  if (row.classes) {
    row.classes->truth = std::get<std::string>(truth);
  } else {
    row.truth = std::get<double>(truth);
  }
}

}  // namespace

absl::StatusOr<LabelFile> LabelFile::Read(const std::string& path, const Input& input,
                                          bool skip_bad) {
  Input of_labels = input;
  readers::Schema& schema = of_labels.schema;
  schema.prediction = schema.rival = schema.weight = schema.time = std::nullopt;
  schema.keys.clear();
  schema.has_class_scores = false;
  LabelFile file;
  file.default_label_ = input.default_label;
  const RowSink sink = {[&](const readers::Row& row) { return file.Insert(row); },
                        [](const readers::Row&, Rejection) {}};
  TALLYMARK_RETURN_IF_ERROR(ReadTables({&path, 1}, of_labels, skip_bad, sink));
  return file;
}

std::optional<readers::Fault> LabelFile::Insert(const readers::Row& row) {
  const auto [entry, is_new] = labels_.try_emplace(std::string(row.id), Entry{TruthOf(row)});
  ++counts_.labels.received;
  ++(is_new ? counts_.labels.expired : counts_.labels.duplicate);
  if (entry->second.truth == TruthOf(row)) return std::nullopt;
  return readers::Fault{
      Rejection::kMalformed,
      Cat("the id ", Quoted(row.id), " has another label on an earlier line; keep one")};
}

std::optional<readers::Fault> LabelFile::Label(readers::Row& row) {
  ++counts_.predictions.received;
  const auto entry = labels_.find(absl::string_view(row.id.data(), row.id.size()));
  if (entry == labels_.end()) {
    ++counts_.predictions.expired;
    if (!default_label_)
      return readers::Fault{Rejection::kMissing, Cat("the id ", Quoted(row.id), " has no label")};
    SetTruth(*default_label_, row);
    return std::nullopt;
  }
  ++counts_.predictions.matched;
  if (!std::exchange(entry->second.used, true)) {
    --counts_.labels.expired;
    ++counts_.labels.matched;
  }
  SetTruth(entry->second.truth, row);
  return std::nullopt;
}

}  // namespace tallymark::cli
