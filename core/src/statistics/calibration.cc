#include <algorithm>

#include "exact/double_bits.h"
#include "statistics/classifiers.h"
#include "statistics/workspace.h"
#include "tallymark/extending/binary_statistics.h"

namespace tallymark::statistics {

double Calibration::Edge(size_t bin) const {
  return static_cast<double>(bin) / static_cast<double>(bins());
}

void Calibration::Add(const Block& block) {
  const auto add = [&](size_t row, double probability, double outcome) {
    size_t bin =
        std::min(static_cast<size_t>(probability * static_cast<double>(bins())), bins() - 1);
    while (bin > 0 && probability <= Edge(bin)) --bin;
    while (probability > Edge(bin + 1)) ++bin;
    const double weight = block.workspace().rows().weight(row);
    sums[kParts * bin + (outcome == 1 ? kPositives : kNegatives)].Add(weight);
    const internal::Scaled w = internal::Unpack(weight);
    const internal::Scaled p = internal::Unpack(probability);
    sums[kParts * bin + kProbabilities].AddScaled(absl::int128(w.integer) * p.integer,
                                                  w.exponent + p.exponent);
  };
  if (block.settings().task == Task::kMulticlass) {
    for (size_t row = 0; const ClassOutcome& outcome : block.outcomes())
      add(row++, std::ranges::max(outcome.scores), internal::ClassHit(outcome));
    return;
  }
  const double* probabilities = block.predictions().data();
  if (block.settings().score_kind == ScoreKind::kLogit) {
    // A probability is its distance from the label 0.
    double* labels = block.workspace().scratch(1);
    std::fill_n(labels, internal::Padded(block.size()), 0);
    probabilities = ComputeTerms(internal::Term::kLogitDistance, labels, probabilities,
                                 block.size(), block.workspace().scratch())
                        .values;
  }
  for (size_t row = 0; const double label : block.truths()) {
    add(row, probabilities[row], label);
    ++row;
  }
}

}  // namespace tallymark::statistics
