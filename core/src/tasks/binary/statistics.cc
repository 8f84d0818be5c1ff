#include "tallymark/extending/binary_statistics.h"

#include <algorithm>
#include <array>

#include "kernels/score_key.h"
#include "statistics/classifiers.h"
#include "statistics/workspace.h"
#include "tallymark/text.h"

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
  if (!block.weights().empty()) {
    for (const Cell& cell : kCells) work.AddWeightWhere(cell.condition, this->*cell.weight);
    return;
  }
  const auto counts = internal::CountConfusion(work.rows().truths, work.rows().predictions,
                                               block.size(), block.settings().threshold);
  for (size_t i = 0; i < kCells.size(); ++i) (this->*kCells[i].weight).AddScaled(counts[i], 0);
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

void ProbabilitySum::Add(const Block& block) {
  Workspace& work = block.workspace();
  // A probability is its distance from the label 0.
  double* const labels = work.scratch(1);
  std::fill_n(labels, internal::Padded(block.size()), 0);
  const bool of_logits = block.settings().score_kind == ScoreKind::kLogit;
  work.AddWeighted(
      {Form::kValue,
       ComputeTerms(of_logits ? internal::Term::kLogitDistance : internal::Term::kDistance, labels,
                    work.rows().predictions, block.size(), work.scratch())},
      total);
}

void ScoreHistogram::Add(const Block& block) {
  std::array<uint64_t, Block::kMaxRows> keys;
  internal::ComputeKeys(block.predictions(), internal::HasProbabilityKeys(block.settings()),
                        keys.data());
  AddRows({keys.data(), block.size()}, block.truths(), block.weights());
}

}  // namespace tallymark::statistics
