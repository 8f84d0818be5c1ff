#include "statistics/bin_edges.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "kernels/score_key.h"

namespace tallymark::internal {
namespace {

// Calls visit(place) for the first weight, the last, and each that completes a step.
template <class Visit>
void ForEachEdge(std::span<const double> weights, double step, Visit visit) {
  double since = step;
  for (size_t place = 0; place < weights.size(); ++place) {
    since += weights[place];
    if (since < step && place + 1 < weights.size()) continue;
    visit(place);
    since = 0;
  }
}

// Heavy scores use up one edge for many steps of weight, which leaves more for the others.
double ShortestStep(std::span<const double> weights, size_t most_edges) {
  if (weights.size() <= most_edges) return 0;
  double too_short = 0;
  double enough = 2 * std::accumulate(weights.begin(), weights.end(), 0.0) /
                  static_cast<double>(most_edges - 1);
  for (int round = 0; round < 24; ++round) {
    const double step = (too_short + enough) / 2;
    size_t edges = 0;
    ForEachEdge(weights, step, [&](size_t /*place*/) { ++edges; });
    (edges <= most_edges ? enough : too_short) = step;
  }
  return enough;
}

// Binary searches that go in step and without a branch, so that their loads overlap.
template <size_t Keys>
void SearchEdges(std::span<const uint64_t> edges, const uint64_t* keys, uint64_t* bins) {
  std::array<const uint64_t*, Keys> at;
  at.fill(edges.data());
  for (size_t left = edges.size(); left > 1; left -= left / 2) {
#pragma GCC unroll 8
    for (size_t i = 0; i < Keys; ++i) {
      const uint64_t* const middle = at[i] + left / 2;
      at[i] = *middle <= keys[i] ? middle : at[i];
    }
  }
  for (size_t i = 0; i < Keys; ++i) {
    bins[i] = 2 * static_cast<uint64_t>(at[i] - edges.data()) + uint64_t{*at[i] <= keys[i]} +
              uint64_t{*at[i] < keys[i]};
  }
}

}  // namespace

BinEdges::BinEdges(const BinRun& reference, bool probability, uint32_t bins)
    : probability_(probability) {
  std::vector<uint64_t> keys;
  std::vector<double> weights;
  keys.reserve(reference.size());
  weights.reserve(reference.size());
  reference.ForEach([&](const auto& bin) {
    keys.push_back(bin.key);
    weights.push_back(Widened(bin.weight[0] + bin.weight[1]).Approximate());
  });
  const size_t most_edges = std::max<size_t>(bins / 3, 3);
  keys_.reserve(std::min(most_edges, keys.size()) + 1);
  ForEachEdge(weights, ShortestStep(weights, most_edges),
              [&](size_t place) { keys_.push_back(keys[place]); });
  fitted_ = keys_.size();
  if (!probability && keys_.back() < ScoreKey(HUGE_VAL)) keys_.push_back(ScoreKey(HUGE_VAL));
}

std::vector<double> BinEdges::Scores() const {
  std::vector<double> scores(fitted_);
  for (size_t i = 0; i < fitted_; ++i) scores[i] = LeastScore(keys_[i], probability_);
  return scores;
}

void BinEdges::FindBins(std::span<const uint64_t> keys, uint64_t* bins) const {
  constexpr size_t kAtOnce = 8;
  size_t row = 0;
  for (; row + kAtOnce <= keys.size(); row += kAtOnce)
    SearchEdges<kAtOnce>(keys_, &keys[row], bins + row);
  for (; row < keys.size(); ++row) SearchEdges<1>(keys_, &keys[row], bins + row);
}

uint64_t BinEdges::LeastKey(uint64_t bin) const {
  if (bin == 0) return 0;
  return HasOneKey(bin) ? keys_[bin / 2] : keys_[bin / 2 - 1] + 1;
}

uint64_t BinEdges::LastKey(uint64_t bin) const {
  if (bin + 1 == bins()) return kNoKey;
  return HasOneKey(bin) ? keys_[bin / 2] : keys_[bin / 2] - 1;
}

}  // namespace tallymark::internal
