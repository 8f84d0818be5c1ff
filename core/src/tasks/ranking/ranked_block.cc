#include "tasks/ranking/ranked_block.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "exact/double_bits.h"
#include "kernels/ranks.h"
#include "statistics/workspace.h"
#include "tasks/ranking/options.h"

namespace tallymark::ranking {
namespace {

constexpr double kUnranked = -std::numeric_limits<double>::infinity();

// For a whole exponent that is at most 0. A power that would be subnormal is 0.
double PowerOfTwo(double exponent) {
  if (exponent <= -internal::kExponentBias) return 0;
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + internal::kExponentBias)
                               << internal::kFractionBits);
}

// (2^truth - 1) / 2^scale, where the scale is whole and at least floor(truth), so that nothing
// overflows. It is one fixed sequence of IEEE operations: changing it changes stored states.
double ExponentialGain(double truth, double scale) {
  const double whole = std::floor(truth);
  const double x = (truth - whole) * 0x1.62e42fefa39efp-1;  // times ln 2
  // e^x - 1 = x (1 + x/2 (1 + x/3 (...)))
  double series = 1;
  for (int n = x > 0 ? 18 : 1; n > 1; --n) series = 1 + x / n * series;
  const double power = PowerOfTwo(whole - scale);
  return power * (x * series) + (power - PowerOfTwo(-scale));
}

// Turns truths, the highest first, into gains over the highest.
void MakeGains(bool exponential, std::span<double> truths) {
  if (exponential) {
    const double scale = std::floor(truths.front());
    for (double& truth : truths) truth = ExponentialGain(truth, scale);
  }
  const double highest = truths.front();
  for (double& gain : truths) gain /= highest;
}

// Ranks the relevant items of one query after another. The other items are only counted, and no
// step branches on a comparison of two items.
class Ranker {
 public:
  explicit Ranker(size_t longest) : places_(longest + 1), occupied_(longest / 64 + 1) {}

  // Appends the truths above 0, from the highest down, and keeps their scores in that order.
  std::span<double> TakeRelevant(std::span<const double> truths, std::span<const double> scores,
                                 std::vector<double>& out) {
    size_t count = 0;
    for (size_t item = 0; item < truths.size(); ++item) {
      places_[count] = item;
      count += truths[item] > 0 ? 1 : 0;
    }
    count_ = count;
    if (count == 0) return {};
    MakeRoom(internal::Padded(count + 1));
    out.resize(out.size() + count);
    const std::span<double> sorted = std::span(out).last(count);
    bool graded = false;
    for (size_t i = 0; i < count; ++i) {
      sorted[i] = probes_[i] = truths[places_[i]];
      graded |= probes_[i] != probes_[0];
    }
    if (!graded) {
      for (size_t i = 0; i < count; ++i) probes_[i] = scores[places_[i]];
      return sorted;
    }
    const std::span<const double> grades(probes_.data(), count);
    internal::CountAboveAndEqual(grades, grades, above_.data(), equal_.data());
    std::fill_n(equal_.begin(), count, 0);  // now how many of a grade have been placed
    for (size_t i = 0; i < count; ++i) {
      const size_t to = above_[i] + equal_[above_[i]]++;
      sorted[to] = truths[places_[i]];
      probes_[to] = scores[places_[i]];
    }
    return sorted;
  }

  // Appends the ties of those items, and returns how many of all the items were retrieved. A tie's
  // gains are added from the highest down, so their sum is the same in any order of the items.
  size_t AppendTies(std::span<const double> scores, std::span<const double> gains,
                    std::vector<Tie>& out) {
    probes_[count_] = kUnranked;
    internal::CountAboveAndEqual(scores, {probes_.data(), count_ + 1}, above_.data(),
                                 equal_.data());
    const size_t retrieved = above_[count_];
    // At each rank where a tie starts, `places_` names the one item that gathers it.
    for (size_t i = 0; i < count_; ++i) {
      places_[above_[i]] = i;
      ties_[i] = {above_[i], equal_[i], 0, 0};
      occupied_[above_[i] / 64] |= uint64_t{above_[i] < retrieved} << above_[i] % 64;
    }
    for (size_t i = 0; i < count_; ++i) {
      Tie& tie = ties_[places_[above_[i]]];
      ++tie.relevant;
      tie.gain += gains[i];
    }
    for (size_t word = 0; word * 64 < retrieved; ++word) {
      for (uint64_t bits = std::exchange(occupied_[word], 0); bits != 0; bits &= bits - 1)
        out.push_back(ties_[places_[word * 64 + static_cast<size_t>(std::countr_zero(bits))]]);
    }
    return retrieved;
  }

 private:
  void MakeRoom(size_t items) {
    if (items <= probes_.size()) return;
    probes_.resize(items);
    above_.resize(items);
    equal_.resize(items);
    ties_.resize(items);
  }

  std::vector<size_t> places_;
  std::vector<uint64_t> occupied_;  // a bit for each rank, all clear between queries
  size_t count_ = 0;                // of the relevant items, which the rest have an entry for
  std::vector<double> probes_;
  std::vector<uint64_t> above_, equal_;
  std::vector<Tie> ties_;
};

}  // namespace

RankedBlock::RankedBlock(const Block& block) {
  const bool exponential = block.settings().Get(kGain).text() == "exponential";
  for (size_t row = 0; row < block.size(); ++row)
    longest_ = std::max(longest_, block.row(0, row).size());
  Ranker ranker(longest_);
  ends_.reserve(block.size() + 1);
  ends_.push_back({0, 0, 0});
  for (size_t row = 0; row < block.size(); ++row) {
    const std::span<const double> scores = block.row(1, row);
    size_t retrieved = 0;
    if (const std::span<double> gains = ranker.TakeRelevant(block.row(0, row), scores, gains_);
        !gains.empty()) {
      MakeGains(exponential, gains);
      retrieved = ranker.AppendTies(scores, gains, ties_);
    }
    ends_.push_back({ties_.size(), gains_.size(), retrieved});
  }
}

const RankedBlock& RankedBlock::Of(const Block& block) {
  return block.workspace().Shared<RankedBlock>(block);
}

}  // namespace tallymark::ranking
