#include <algorithm>
#include <tuple>
#include <utility>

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

void ClassConfusion::Add(uint32_t truth, uint32_t prediction, double weight) {
  cells_[Pair(truth, prediction)].Add(weight);
}

void ClassConfusion::Add(const Block& block) {
  const std::span<const double> weights = block.weights();
  const std::span<const ClassOutcome> outcomes = block.outcomes();
  for (size_t row = 0; row < outcomes.size(); ++row) {
    Add(Number(outcomes[row].truth), Number(outcomes[row].prediction),
        weights.empty() ? 1 : weights[row]);
  }
}

void ClassConfusion::ExpectCounts(size_t cells) {
  const size_t side = names_.size();
  if (side <= side_ || cells * (sizeof(ExactSum) / sizeof(uint64_t)) < side * side) return;
  std::vector<uint64_t> counts(side * side);
  for (size_t truth = 0; truth < side_; ++truth)
    std::copy_n(&counts_[truth * side_], side_, &counts[truth * side]);
  counts_ = std::move(counts);
  side_ = side;
}

void ClassConfusion::AddCount(Pair pair, uint64_t count) {
  if (pair.first < side_ && pair.second < side_) {
    counts_[pair.first * side_ + pair.second] += count;
  } else if (count > 0) {
    cells_[pair].AddScaled(count, 0);
  }
}

void ClassConfusion::AddCounts(uint32_t truth, std::span<const uint32_t> predictions,
                               std::span<const uint32_t> counts) {
  for (size_t place = 0; place < counts.size(); ++place)
    AddCount({truth, predictions[place]}, counts[place]);
}

template <class Visit>
void ClassConfusion::ForEachCount(Visit visit) const {
  for (uint32_t truth = 0; truth < side_; ++truth) {
    for (uint32_t prediction = 0; prediction < side_; ++prediction) {
      if (const uint64_t count = counts_[truth * side_ + prediction]; count > 0)
        visit(Pair(truth, prediction), count);
    }
  }
}

void ClassConfusion::Merge(const ClassConfusion& other) {
  for (const auto& [pair, weight] : other.cells_) cells_[PairLike(pair, other)].Merge(weight);
  std::vector<uint32_t> numbers(other.side_);
  for (size_t theirs = 0; theirs < numbers.size(); ++theirs)
    numbers[theirs] = Number(other.names_[theirs]);
  ExpectCounts(other.counts_.size());
  other.ForEachCount([&](Pair pair, uint64_t count) {
    AddCount({numbers[pair.first], numbers[pair.second]}, count);
  });
}

absl::Status ClassConfusion::Subtract(const ClassConfusion& other) {
  // A pair's rows may have been counted on one side and weighed on the other.
  const auto take = [&](Pair pair, const ExactSum& weight) {
    const auto cell = cells_.try_emplace(pair).first;
    if (pair.first < side_ && pair.second < side_)
      cell->second.AddScaled(std::exchange(counts_[pair.first * side_ + pair.second], 0), 0);
    cell->second.Subtract(weight);
    if (cell->second.IsZero()) cells_.erase(cell);
  };
  for (const auto& [pair, weight] : other.cells_) take(PairLike(pair, other), weight);
  other.ForEachCount([&](Pair pair, uint64_t count) {
    ExactSum weight;
    weight.AddScaled(count, 0);
    take(PairLike(pair, other), weight);
  });
  return absl::OkStatus();
}

bool ClassConfusion::CouldHold(uint64_t rows) const {
  return cells_.size() <= rows && std::all_of(cells_.begin(), cells_.end(), [](const auto& cell) {
           return cell.second.IsFinite() && !cell.second.IsNegative() && !cell.second.IsZero();
         });
}

ClassConfusion::Matrix ClassConfusion::Sorted() const {
  Matrix matrix;
  for (const auto& [pair, weight] : cells_) {
    if (pair.first >= side_ || pair.second >= side_ ||
        counts_[pair.first * side_ + pair.second] == 0)
      matrix.cells.push_back({pair.first, pair.second, &weight});
  }
  if (side_ > 0) matrix.sums = std::make_shared<std::deque<ExactSum>>();
  ForEachCount([&](Pair pair, uint64_t count) {
    const auto cell = cells_.find(pair);
    ExactSum& weight = matrix.sums->emplace_back(cell != cells_.end() ? cell->second : ExactSum());
    weight.AddScaled(count, 0);
    matrix.cells.push_back({pair.first, pair.second, &weight});
  });
  // A class whose rows have all been subtracted is left out.
  std::vector<bool> used(names_.size());
  for (const Cell& cell : matrix.cells) used[cell.truth] = used[cell.prediction] = true;
  std::map<std::string_view, size_t> by_name;
  for (size_t number = 0; number < names_.size(); ++number) {
    if (used[number]) by_name.emplace(names_[number], number);
  }
  std::vector<size_t> ranks(names_.size());
  for (const auto& [name, number] : by_name) {
    ranks[number] = matrix.classes.size();
    matrix.classes.push_back(name);
  }
  for (Cell& cell : matrix.cells) cell = {ranks[cell.truth], ranks[cell.prediction], cell.weight};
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
  ForEachCount([&](Pair pair, uint64_t count) {
    (pair.first == pair.second ? right : wrong).AddScaled(count, 0);
  });
  sums.totals.emplace_back(internal::Cat(id, "_right"), right.Value());
  sums.totals.emplace_back(internal::Cat(id, "_wrong"), wrong.Value());
}

}  // namespace tallymark::statistics
