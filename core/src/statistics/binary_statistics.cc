#include "tallymark/binary_statistics.h"

#include <algorithm>
#include <array>

#include "statistics/score_key.h"
#include "statistics/workspace.h"
#include "tallymark/internal/text.h"

namespace tallymark::statistics {
namespace {

using internal::Condition;
using internal::Form;

using internal::Workspace;

struct Cell {
  ExactSum Confusion::*weight;
  Condition condition;
  std::string_view name;
};

// In the order of the encoding.
constexpr std::array<Cell, 4> kCells = {{{&Confusion::tp, Condition::kTruePositive, "tp"},
                                         {&Confusion::fp, Condition::kFalsePositive, "fp"},
                                         {&Confusion::fn, Condition::kFalseNegative, "fn"},
                                         {&Confusion::tn, Condition::kTrueNegative, "tn"}}};

}  // namespace

void Confusion::Add(const Block& block) {
  Workspace& work = block.workspace();
  size_t rest = block.size();
  for (const Cell& cell : std::span(kCells).first(3))
    rest -= work.AddWeightWhere(cell.condition, this->*cell.weight);
  if (block.weights().empty()) return tn.AddScaled(rest, 0);
  work.AddWeightWhere(Condition::kTrueNegative, tn);
}

void SquaredConfusion::Add(const Block& block) {
  for (const Cell& cell : kCells)
    block.workspace().AddWeightWhere(cell.condition, this->*cell.weight, Form::kSquare);
}

void Confusion::Merge(const Confusion& other) {
  for (const Cell& cell : kCells) (this->*cell.weight).Merge(other.*cell.weight);
}

absl::Status Confusion::Subtract(const Confusion& other) {
  for (const Cell& cell : kCells) (this->*cell.weight).Subtract(other.*cell.weight);
  return absl::OkStatus();
}

bool Confusion::CouldHold(uint64_t rows) const {
  return std::all_of(kCells.begin(), kCells.end(), [&](const Cell& cell) {
    return (this->*cell.weight).CouldBeSumOfMagnitudes(rows) && (this->*cell.weight).IsFinite();
  });
}

void Confusion::Encode(Encoder& out) const {
  for (const Cell& cell : kCells) (this->*cell.weight).Encode(out);
}

void Confusion::Decode(Decoder& in) {
  for (const Cell& cell : kCells) (this->*cell.weight).Decode(in);
}

void Confusion::Export(std::string_view id, Sums& sums) const {
  for (const Cell& cell : kCells)
    sums.totals.emplace_back(internal::Cat(id, "_", cell.name), (this->*cell.weight).Value());
}

void CrossEntropy::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kValue, work.LogLosses()}, total);
}

void SquaredProbabilityError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kSquare, work.ProbabilityErrors()}, total);
}

void ScoreHistogram::Add(const Block& block) {
  std::array<uint64_t, Block::kMaxRows> keys;
  const std::span<const double> scores = block.predictions();
  if (internal::HasProbabilityKeys(block.settings())) {
    std::transform(scores.begin(), scores.end(), keys.begin(),
                   [](double p) { return internal::ProbabilityKey(p); });
  } else {
    std::transform(scores.begin(), scores.end(), keys.begin(),
                   [](double x) { return internal::ScoreKey(x); });
  }
  AddRows({keys.data(), scores.size()}, block.truths(), block.weights());
}

}  // namespace tallymark::statistics
