#include <algorithm>
#include <tuple>

#include "tallymark/extending/multiclass_statistics.h"
#include "tallymark/text.h"

namespace tallymark::statistics {

uint32_t ClassConfusion::Number(std::string_view name) {
  const auto [entry, is_new] = numbers_.try_emplace(absl::string_view(name.data(), name.size()),
                                                    static_cast<uint32_t>(names_.size()));
  if (is_new) names_.emplace_back(name);
  return entry->second;
}

ClassConfusion::Pair ClassConfusion::PairLike(const Pair& pair, const ClassConfusion& other) {
  return {Number(other.names_[pair.first]), Number(other.names_[pair.second])};
}

void ClassConfusion::Add(const Block& block) {
  const std::span<const double> weights = block.weights();
  const std::span<const ClassOutcome> outcomes = block.outcomes();
  for (size_t row = 0; row < outcomes.size(); ++row) {
    cells_[Pair{Number(outcomes[row].truth), Number(outcomes[row].prediction)}].Add(
        weights.empty() ? 1 : weights[row]);
  }
}

void ClassConfusion::Merge(const ClassConfusion& other) {
  for (const auto& [pair, weight] : other.cells_) cells_[PairLike(pair, other)].Merge(weight);
}

absl::Status ClassConfusion::Subtract(const ClassConfusion& other) {
  for (const auto& [pair, weight] : other.cells_) {
    const auto cell = cells_.try_emplace(PairLike(pair, other)).first;
    cell->second.Subtract(weight);
    if (cell->second.IsZero()) cells_.erase(cell);
  }
  return absl::OkStatus();
}

bool ClassConfusion::CouldHold(uint64_t rows) const {
  return cells_.size() <= rows && std::all_of(cells_.begin(), cells_.end(), [](const auto& cell) {
           return cell.second.IsFinite() && !cell.second.IsNegative() && !cell.second.IsZero();
         });
}

ClassConfusion::Matrix ClassConfusion::Sorted() const {
  // A class whose rows have all been subtracted is left out.
  std::vector<bool> used(names_.size());
  for (const auto& [pair, weight] : cells_) used[pair.first] = used[pair.second] = true;
  std::map<std::string_view, size_t> by_name;
  for (size_t number = 0; number < names_.size(); ++number) {
    if (used[number]) by_name.emplace(names_[number], number);
  }
  Matrix matrix;
  std::vector<size_t> ranks(names_.size());
  for (const auto& [name, number] : by_name) {
    ranks[number] = matrix.classes.size();
    matrix.classes.push_back(name);
  }
  for (const auto& [pair, weight] : cells_)
    matrix.cells.push_back({ranks[pair.first], ranks[pair.second], &weight});
  std::sort(matrix.cells.begin(), matrix.cells.end(), [](const Cell& a, const Cell& b) {
    return std::tie(a.truth, a.prediction) < std::tie(b.truth, b.prediction);
  });
  return matrix;
}

void ClassConfusion::Encode(Encoder& out) const {
  const Matrix matrix = Sorted();
  out.Unsigned(matrix.classes.size());
  for (const std::string_view name : matrix.classes) out.Bytes(name);
  out.Unsigned(matrix.cells.size());
  for (const Cell& cell : matrix.cells) {
    out.Unsigned(cell.truth);
    out.Unsigned(cell.prediction);
    cell.weight->Encode(out);
  }
}

void ClassConfusion::Decode(Decoder& in) {
  for (size_t count = in.Length(); count > 0; --count) Number(in.Bytes());
  for (size_t count = in.Length(); count > 0; --count) {
    const uint64_t truth = in.Unsigned();
    const uint64_t prediction = in.Unsigned();
    if (truth >= names_.size() || prediction >= names_.size())
      return in.Fail("a cell has no class");
    cells_[Pair(static_cast<uint32_t>(truth), static_cast<uint32_t>(prediction))].Decode(in);
  }
}

void ClassConfusion::Export(std::string_view id, Sums& sums) const {
  ExactSum right;
  ExactSum wrong;
  for (const auto& [pair, weight] : cells_)
    (pair.first == pair.second ? right : wrong).Merge(weight);
  sums.totals.emplace_back(internal::Cat(id, "_right"), right.Value());
  sums.totals.emplace_back(internal::Cat(id, "_wrong"), wrong.Value());
}

}  // namespace tallymark::statistics
