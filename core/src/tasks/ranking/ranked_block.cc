#include "tasks/ranking/ranked_block.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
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

// Turns a query's truths into gains over that of its highest.
class Gains {
 public:
  Gains(bool exponential, double highest)
      : exponential_(exponential),
        scale_(exponential ? std::floor(highest) : 0),
        unit_(Unscaled(highest)) {}

  double operator()(double truth) const { return Unscaled(truth) / unit_; }

 private:
  double Unscaled(double truth) const {
    return exponential_ ? ExponentialGain(truth, scale_) : truth;
  }

  bool exponential_;
  double scale_, unit_;
};

// Ranks the relevant items of one query after another. The other items are only counted.
class Ranker {
 public:
  explicit Ranker(size_t longest)
      : stride_(longest + 1 + internal::kMaxLanes),
        numbers_(4 * stride_),
        counts_(3 * stride_),
        occupied_(longest / 64 + 1) {}

  // Takes the relevant items in hand, and gives their truths.
  std::span<const double> TakeRelevant(std::span<const double> all_truths,
                                       const double* all_scores) {
    count_ = internal::KeepAtLeast(std::numeric_limits<double>::denorm_min(), all_truths,
                                   all_scores, truths(), scores());
    return {truths(), count_};
  }

  // Lets go of items that are certainly not in the top k. It gives the scores of all the others,
  // which are as good as the whole list for ranking those in hand.
  std::span<const double> KeepTop(size_t k, const double* all_truths,
                                  std::span<const double> all_scores) {
    const double limit = internal::LimitOfHighest(k, all_scores);
    if (limit == kUnranked) return all_scores;
    double* const top_scores = &numbers_[2 * stride_];
    double* const top_truths = &numbers_[3 * stride_];
    const size_t top = internal::KeepAtLeast(limit, all_scores, all_truths, top_scores, top_truths);
    TakeRelevant({top_truths, top}, top_scores);
    return {top_scores, top};
  }

  // Appends the ties of the items in hand, and returns how many of the list were retrieved.
  size_t AppendTies(std::span<const double> list, const Gains& gains, std::vector<Tie>& out) {
    uint64_t* const above = counts_.data();
    uint64_t* const equal = above + stride_;
    uint64_t* const tie_at = equal + stride_;  // by rank, the place in `out` of the tie there
    scores()[count_] = kUnranked;
    internal::CountAboveAndEqual(list, {scores(), count_ + 1}, above, equal);
    const size_t retrieved = above[count_];
    for (size_t i = 0; i < count_; ++i)
      occupied_[above[i] / 64] |= uint64_t{above[i] < retrieved} << above[i] % 64;
    for (size_t word = 0; word * 64 < retrieved; ++word) {
      for (uint64_t bits = std::exchange(occupied_[word], 0); bits != 0; bits &= bits - 1) {
        const size_t rank = word * 64 + static_cast<size_t>(std::countr_zero(bits));
        tie_at[rank] = out.size();
        out.emplace_back().above = rank;
      }
    }
    // Items that share a score are added from the highest truth down, so that the sum of their
    // gains is the same in any order of the items.
    const auto add = [&](size_t i) {
      Tie& tie = out[tie_at[above[i]]];
      tie.size = equal[i];
      ++tie.relevant;
      tie.gain += gains(truths()[i]);
    };
    tied_.clear();
    for (size_t i = 0; i < count_; ++i) {
      if (above[i] == retrieved) continue;
      equal[i] == 1 ? add(i) : tied_.push_back(i);
    }
    std::ranges::sort(tied_, std::greater(), [this](size_t i) { return truths()[i]; });
    std::ranges::for_each(tied_, add);
    return retrieved;
  }

 private:
  double* truths() { return numbers_.data(); }
  double* scores() { return numbers_.data() + stride_; }

  size_t stride_;     // room for any query's items, and for what kernels touch past them
  size_t count_ = 0;  // of the items in hand
  std::vector<double> numbers_;
  std::vector<uint64_t> counts_;
  std::vector<uint64_t> occupied_;  // a bit for each rank, all clear between queries
  std::vector<size_t> tied_;
};

size_t LargestCutoff(const Settings& settings) {
  const OptionValue cutoffs = settings.Get(kCutoffs);
  return static_cast<size_t>(cutoffs.Is<double>() ? cutoffs.number() : cutoffs.numbers().back());
}

}  // namespace

void RankedBlock::Rank(const Block& block, size_t k) {
  const bool exponential = block.settings().Get(kGain).text() == "exponential";
  const size_t largest_k = LargestCutoff(block.settings());
  depth_ = std::max(k, largest_k);
  for (size_t row = 0; row < block.size(); ++row)
    longest_ = std::max(longest_, block.row(0, row).size());
  Ranker ranker(longest_);
  entries_.assign(block.size() + 1, {});
  ties_.clear();
  for (size_t row = 0; row < block.size(); ++row) {
    const std::span<const double> truths = block.row(0, row);
    const std::span<const double> scores = block.row(1, row);
    const std::span<const double> relevant = ranker.TakeRelevant(truths, scores.data());
    const size_t first = entries_[row].best_end;
    const size_t end = first + std::min(largest_k, relevant.size());
    size_t retrieved = 0;
    if (!relevant.empty()) {
      if (best_.size() < end + internal::kMaxLanes) best_.resize(2 * end + internal::kMaxLanes);
      const std::span<double> best = std::span(best_).subspan(first, end - first);
      internal::CopyHighest(relevant, best);
      const Gains gains(exponential, best.front());
      std::ranges::transform(best, best.begin(), gains);
      retrieved = ranker.AppendTies(ranker.KeepTop(depth_, truths.data(), scores), gains, ties_);
    }
    entries_[row + 1] = {ties_.size(), end, relevant.size(), retrieved};
  }
}

const RankedBlock& RankedBlock::Of(const Block& block, size_t k) {
  auto& shared = block.workspace().Shared<RankedBlock>();
  if (shared.depth_ < k) shared.Rank(block, k);
  return shared;
}

}  // namespace tallymark::ranking
