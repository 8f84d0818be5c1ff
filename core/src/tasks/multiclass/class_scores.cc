// The multiclass statistics that read scores.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "kernels/score_key.h"
#include "statistics/classifiers.h"
#include "tallymark/extending/multiclass_statistics.h"
#include "tallymark/internal/status.h"

namespace tallymark::statistics {
namespace {

template <class Term>
void AddTerms(const Block& block, ExactSum& sum, Term term) {
  std::array<double, Block::kMaxRows> terms;
  std::transform(block.outcomes().begin(), block.outcomes().end(), terms.begin(), term);
  block.AddWeighted(terms, sum);
}

}  // namespace

void SquaredClassError::Add(const Block& block) {
  AddTerms(block, total, internal::SquaredClassError);
}

void Unnormalized::Add(const Block& block) {
  AddTerms(block, weight, [this](const ClassOutcome& row) {
    // A little over 0.01, so that rounding leaves 0.33, 0.33, 0.33 within it.
    const bool off =
        std::abs(std::accumulate(row.scores.begin(), row.scores.end(), 0.0) - 1) > 0.0101;
    rows += off ? 1 : 0;
    return off ? 1.0 : 0.0;
  });
}

void TopKHits::Add(const Block& block) {
  AddTerms(block, total, [top_k = block.settings().top_k](const ClassOutcome& row) {
    return internal::TopKHit(row, top_k);
  });
}

void HitsAtK::Add(const Block& block) {
  AddTerms(block, total,
           [this](const ClassOutcome& row) { return internal::TopKHit(row, cutoff.k); });
}

void HitSpreadAtK::Add(const Block& block) {
  std::array<double, Block::kMaxRows> hits;
  std::ranges::transform(block.outcomes(), hits.begin(), [this](const ClassOutcome& row) {
    return internal::TopKHit(row, cutoff.k);
  });
  AddLosses(block, {hits.data(), block.size()});
}

void ClassHistograms::Add(const Block& block) {
  const std::span<const ClassOutcome> rows = block.outcomes();
  const auto key = internal::HasProbabilityKeys(block.settings()) ? internal::ProbabilityKey
                                                                  : internal::ScoreKey;
  std::array<uint64_t, Block::kMaxRows> keys;
  std::array<double, Block::kMaxRows> labels;
  for (size_t k = 0; k < histograms.size(); ++k) {
    for (size_t row = 0; row < rows.size(); ++row) {
      keys[row] = key(rows[row].scores[k]);
      labels[row] = rows[row].true_index == k ? 1 : 0;
    }
    histograms[k].AddRows({keys.data(), rows.size()}, {labels.data(), rows.size()},
                          block.weights());
  }
}

void ClassHistograms::Merge(const ClassHistograms& other) {
  for (size_t k = 0; k < histograms.size(); ++k) histograms[k].Merge(other.histograms[k]);
}

absl::Status ClassHistograms::Subtract(const ClassHistograms& other) {
  for (size_t k = 0; k < histograms.size(); ++k)
    TALLYMARK_RETURN_IF_ERROR(histograms[k].Subtract(other.histograms[k]));
  return absl::OkStatus();
}

bool ClassHistograms::CouldHold(uint64_t rows) const {
  return std::all_of(histograms.begin(), histograms.end(),
                     [&](const auto& histogram) { return histogram.CouldHold(rows); });
}

void ClassHistograms::Encode(Encoder& out) const {
  for (const internal::BudgetedHistogram& histogram : histograms) histogram.Encode(out);
}

void ClassHistograms::Decode(Decoder& in) {
  for (internal::BudgetedHistogram& histogram : histograms) histogram.Decode(in);
}

}  // namespace tallymark::statistics
