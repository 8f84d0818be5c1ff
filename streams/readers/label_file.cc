#include "readers/label_file.h"

#include "tallymark/text.h"

namespace tallymark::readers {
namespace {

std::optional<AnyTruth> DefaultOf(const Input& input) {
  if (!input.default_label) return std::nullopt;
  return std::visit([](const auto& label) { return AnyTruth(label); }, *input.default_label);
}

}  // namespace

LabelFile::LabelFile(const Input& input) : halves_(input.like), table_(DefaultOf(input)) {}

std::optional<Fault> LabelFile::Insert(const Row& row) {
  const absl::Status status = table_.Insert(row.id, halves_.CopyTruthOf(row.values));
  if (status.ok()) return std::nullopt;
  return Fault{Rejection::kMalformed, std::string(status.message())};
}

std::optional<Fault> LabelFile::Label(Row& row) {
  const AnyTruth* truth = table_.Label(row.id);
  if (truth == nullptr)
    return Fault{Rejection::kMissing, text::Cat("the id ", text::Quoted(row.id), " has no label")};
  const auto* items = std::get_if<std::vector<double>>(truth);
  if (items != nullptr && !row.values.lengths.empty() &&
      items->size() != row.values.lengths.back()) {
    return Fault{Rejection::kUnequalLengths,
                 text::Cat("the id ", text::Quoted(row.id), " has ",
                           text::Counted(row.values.lengths.back(), "item"), ", but its label has ",
                           items->size())};
  }
  halves_.RemoveTruth(row.values);
  row.values = halves_.Joined(ViewOf(*truth), std::move(row.values));
  return std::nullopt;
}

}  // namespace tallymark::readers
