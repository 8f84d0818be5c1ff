#include "readers/label_file.h"

#include "tallymark/text.h"

namespace tallymark::readers {

std::optional<Fault> LabelFile::Insert(const Row& row) {
  const absl::Status status = table_.Insert(row.id, row.truth());
  if (status.ok()) return std::nullopt;
  return Fault{Rejection::kMalformed, std::string(status.message())};
}

std::optional<Fault> LabelFile::Label(Row& row) {
  const Truth* truth = table_.Label(row.id);
  if (truth == nullptr)
    return Fault{Rejection::kMissing, text::Cat("the id ", text::Quoted(row.id), " has no label")};
  row.SetTruth(*truth);
  return std::nullopt;
}

}  // namespace tallymark::readers
