// Exact summation of a block, in vectors.
//
// For |x| <= 2^51 u, where u is a power of two, t = x + 1.5 * 2^52 u is x
// rounded to a multiple of u, and the bits of t, read as an integer, count those
// multiples. So one floating-point and one integer addition move the top of x
// into a running total, and x - (t - 1.5 * 2^52 u) is exactly what is left. That
// remainder goes to the next level, whose unit is 2^51 times smaller. The
// block's Range says beforehand how many levels leave nothing: two, usually.
// The last level leaves nothing, and its constant is 3u, so that constant is
// added for free while the level above takes its own away.
//
// FMA splits an exact product into its rounded value and the rounding error.
// The error is 2^53 times smaller and ends 52 bits lower, so it takes as many
// levels, starting one further down, if they have a bit to spare.

#include "kernels/summation.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/summation.cc"
#include "hwy/foreach_target.h"
// Per-target headers come after foreach_target.h.
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tallymark::internal::HWY_NAMESPACE {
namespace {

constexpr int kLevelBits = 51;
constexpr int kMostLevels = 12;  // past this, term by term is as fast
constexpr int kAnyLevels = 0;    // the count is known only at run time

// A level takes at most 4 * 512 pieces of at most 2^51 units, so its total fits.
template <int Levels, int Splits>
class Ladder {
 public:
  HWY_INLINE Ladder(int top, int levels) : top_(top), levels_(levels) {
    for (int level = 0; level < levels_each() + Splits; ++level) {
      rounders_[level] = All(1.5 * PowerOfTwo(Unit(level) + kFractionBits));
      totals_[level] = AllWords(0);
    }
  }

  // Spreads x over the usual number of levels from `first`, and `extra` more.
  HWY_INLINE void Add(Doubles x, int first, int extra = 0) {
    const int last = first + levels_each() + extra - 1;
    for (int level = first; level < last - 1; ++level)
      x = x - (Take(x + rounders_[level], level) - rounders_[level]);
    const Doubles t = Take(x + rounders_[last - 1], last - 1);
    Take(x - (t - (rounders_[last - 1] + rounders_[last])), last);
  }

  HWY_INLINE void MoveInto(ExactSum& sum) const {
    absl::int128 pair = 0;
    const int last = levels_each() + Splits - 1;
    for (int level = 0; level <= last; ++level) {
      const uint64_t rounders = pieces_[level] * Bits(hn::GetLane(rounders_[level]));
      pair = pair * (int64_t{1} << kLevelBits) +
             static_cast<int64_t>(Total(totals_[level]) - rounders);
      if (level % 2 == 1 || level == last) sum.AddScaled(std::exchange(pair, 0), Unit(level));
    }
  }

 private:
  static constexpr int kSize = (Levels == kAnyLevels ? kMostLevels : Levels) + Splits;

  HWY_INLINE Doubles Take(Doubles t, int level) {
    totals_[level] = totals_[level] + AsWords(t);
    pieces_[level] += kLanes;
    return t;
  }

  HWY_INLINE int levels_each() const { return Levels == kAnyLevels ? levels_ : Levels; }
  HWY_INLINE int Unit(int level) const { return top_ - kLevelBits * (level + 1); }

  Doubles rounders_[kSize];
  Words totals_[kSize];
  uint64_t pieces_[kSize] = {};
  int top_;
  int levels_;
};

// How many times FMA splits a term in two.
constexpr int SplitsOf(Form form, bool weighted) {
  return (form == Form::kProduct ? 1 : 0) + (weighted ? 1 : 0);
}

// No product exceeds 2^top.
template <Form Shape, bool Weighted, int Levels>
HWY_NOINLINE void Run(const Summand& summand, const Series* weights, size_t rows, ExactSum& sum,
                      int top, int levels) {
  const double* const as = summand.a.values;
  const double* const bs = summand.b.values;
  const double* const ws = Weighted ? weights->values : nullptr;
  Ladder<Levels, SplitsOf(Shape, Weighted)> ladder(top, levels);
  for (size_t row = 0; row < rows; row += kLanes) {
    const Doubles a = At(as, row);
    const Doubles b = Shape == Form::kProduct ? At(bs, row) : a;
    const Doubles term = Shape == Form::kValue ? a : a * b;
    if constexpr (Weighted) {
      const Doubles weight = At(ws, row);
      ladder.Add(term * weight, 0);
      ladder.Add(Fms(term, weight, term * weight), 1);
      if constexpr (Shape == Form::kProduct) {
        // The error of a product may be tiny, so its own product can end as
        // low as any piece does.
        const Doubles error = Fms(a, b, term);
        ladder.Add(error * weight, 1, /*extra=*/1);
        ladder.Add(Fms(error, weight, error * weight), 2);
      }
    } else {
      ladder.Add(term, 0);
      if constexpr (Shape == Form::kProduct) ladder.Add(Fms(a, b, term), 1);
    }
  }
  ladder.MoveInto(sum);
}

// The Range of products, and bounds on the partial products too.
struct Bounds {
  int low = 0, high = 0;
  int lowest = 0, highest = 0;

  HWY_INLINE void Times(const Range& factor) {
    low += factor.low;
    high += factor.high;
    lowest += std::min(factor.low, 0);
    highest += std::max(factor.high, 0);
  }
};

template <Form Shape, bool Weighted>
HWY_INLINE void ChooseLevels(const Summand& summand, const Series* weights, size_t rows,
                             ExactSum& sum) {
  const Range& a = summand.a.range;
  const Range& b = Shape == Form::kProduct ? summand.b.range : a;
  if (a.all_zero() || b.all_zero() || (Weighted && weights->range.all_zero())) return;
  Bounds bounds;
  bounds.Times(a);
  if (Shape != Form::kValue) bounds.Times(b);
  if (Weighted) bounds.Times(weights->range);
  // The levels hold all bits from 2^high down to 2^(low - 52), and one more for each split.
  const int levels = 2 + (bounds.high - bounds.low + SplitsOf(Shape, Weighted)) / kLevelBits;
  // Within this band no rounding error underflows, and no rounder overflows.
  if (bounds.lowest < -840 || bounds.highest > 1000 || levels > kMostLevels)
    return AddUpTermByTerm(summand, weights, rows, sum);
  if (levels == 2) return Run<Shape, Weighted, 2>(summand, weights, rows, sum, bounds.high, 2);
  if (levels == 3) return Run<Shape, Weighted, 3>(summand, weights, rows, sum, bounds.high, 3);
  Run<Shape, Weighted, kAnyLevels>(summand, weights, rows, sum, bounds.high, levels);
}

template <Form Shape>
HWY_INLINE void ChooseWeights(const Summand& summand, const Series* weights, size_t rows,
                              ExactSum& sum) {
  if (weights == nullptr) return ChooseLevels<Shape, false>(summand, weights, rows, sum);
  ChooseLevels<Shape, true>(summand, weights, rows, sum);
}

void AddUpKernel(const Summand& summand, const Series* weights, size_t rows, ExactSum& sum) {
  switch (summand.form) {
    case Form::kValue:
      return ChooseWeights<Form::kValue>(summand, weights, rows, sum);
    case Form::kSquare:
      return ChooseWeights<Form::kSquare>(summand, weights, rows, sum);
    case Form::kProduct:
      return ChooseWeights<Form::kProduct>(summand, weights, rows, sum);
  }
}

}  // namespace
}  // namespace tallymark::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallymark::internal {

HWY_EXPORT(AddUpKernel);

void AddUp(const Summand& summand, const Series* weights, size_t rows, ExactSum& sum) {
  if (rows <= 2) return AddUpTermByTerm(summand, weights, rows, sum);
  HWY_DYNAMIC_DISPATCH(AddUpKernel)(summand, weights, rows, sum);
}

}  // namespace tallymark::internal
#endif  // HWY_ONCE
