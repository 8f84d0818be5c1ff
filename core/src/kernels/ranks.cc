#include "kernels/ranks.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <vector>

#include "hwy/contrib/sort/vqsort.h"
#include "kernels/score_key.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/ranks.cc"
#include "hwy/foreach_target.h"
// Per-target headers come after foreach_target.h.
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tallymark::internal::HWY_NAMESPACE {
namespace {

// A set flag is the integer -1.
HWY_INLINE Words Plus(Words count, Flags flags) {
  return count - AsWords(hn::VecFromMask(kDoubles, flags));
}

// Each lane has a probe of its own, and meets every value.
void CompareAllKernel(std::span<const double> values, std::span<const double> probes,
                      uint64_t* above, uint64_t* equal) {
  for (size_t first = 0; first < probes.size(); first += kLanes) {
    const Doubles probe = At(probes.data(), first);
    Words higher = AllWords(0);
    Words same = AllWords(0);
    for (const double value : values) {
      higher = Plus(higher, All(value) > probe);
      same = Plus(same, All(value) == probe);
    }
    hn::StoreU(higher, kWords, above + first);
    hn::StoreU(same, kWords, equal + first);
  }
}

// It gathers a word of flags and visits the set ones, which is faster than hn::Compress under GCC.
size_t KeepAtLeastKernel(double limit, std::span<const double> keys, const double* partners,
                         double* kept_keys, double* kept_partners) {
  size_t kept = 0;
  for (size_t first = 0; first < keys.size(); first += 64) {
    const size_t count = std::min<size_t>(64, keys.size() - first);
    uint64_t word = 0;
    for (size_t at = 0; at < count; at += kLanes) {
      std::array<uint8_t, 8> bits = {};
      hn::StoreMaskBits(kDoubles, At(keys.data(), first + at) >= All(limit), bits.data());
      word |= uint64_t{bits[0]} << at;
    }
    for (word &= ~uint64_t{0} >> (64 - count); word != 0; word &= word - 1) {
      const size_t at = first + static_cast<size_t>(std::countr_zero(word));
      kept_keys[kept] = keys[at];
      kept_partners[kept++] = partners[at];
    }
  }
  return kept;
}

// The values are dealt into groups. The limit is the count-th highest of the groups' maxima.
double LimitOfHighestKernel(size_t count, std::span<const double> values) {
  constexpr size_t kMaxGroups = 160;
  const size_t groups = Padded(std::min(count, kMaxGroups) * 3 / 2);
  if (groups > kMaxGroups || values.size() < 3 * groups) return -HUGE_VAL;
  std::array<double, kMaxGroups> maxima;
  for (size_t group = 0; group < groups; group += kLanes) {
    Doubles most = At(values.data(), group);
    for (size_t at = group + groups; at + kLanes <= values.size(); at += groups)
      most = hn::Max(most, At(values.data(), at));
    hn::StoreU(most, kDoubles, maxima.data() + group);
  }
  Doubles limit = All(HUGE_VAL);
  for (size_t group = 0; group < groups; group += kLanes) {
    const Doubles own = At(maxima.data(), group);
    Words higher = AllWords(0);
    for (size_t other = 0; other < groups; ++other) higher = Plus(higher, All(maxima[other]) > own);
    // The difference wraps around if fewer than `count` are higher.
    const auto among = hn::TestBit(higher - AllWords(count), AllWords(kSignBit));
    limit = hn::Min(limit, hn::IfThenElse(hn::RebindMask(kDoubles, among), own, limit));
  }
  return hn::GetLane(hn::MinOfLanes(kDoubles, limit));
}

// Each pass counts one value and finds the next below it, so grades take only a few.
void CopyHighestKernel(std::span<const double> values, std::span<double> out) {
  double value = HUGE_VAL;
  for (size_t filled = 0; filled < out.size();) {
    Words same = AllWords(0);
    Doubles next = All(0);
    for (size_t at = 0; at < values.size(); at += kLanes) {
      const Doubles x =
          hn::IfThenElseZero(hn::FirstN(kDoubles, values.size() - at), At(values.data(), at));
      same = Plus(same, x == All(value));
      next = hn::Max(next, hn::IfThenElseZero(x < All(value), x));
    }
    // What this writes past the count is overwritten by the next pass.
    for (size_t at = filled; at < out.size(); at += kLanes)
      hn::StoreU(All(value), kDoubles, out.data() + at);
    filled += Total(same);
    value = hn::GetLane(hn::MaxOfLanes(kDoubles, next));
  }
}

}  // namespace
}  // namespace tallymark::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallymark::internal {
namespace {

// With more probes or places than this, sorting costs less than a pass over the values for each.
constexpr size_t kFewPasses = 128;

// How many of the sorted keys are below this one. It does not branch on them.
size_t CountBelow(std::span<const uint64_t> keys, uint64_t key) {
  size_t first = 0;
  for (size_t size = keys.size(); size > 1; size -= size / 2)
    first += keys[first + size / 2 - 1] < key ? size / 2 : 0;
  return first + (!keys.empty() && keys[first] < key ? 1 : 0);
}

}  // namespace

HWY_EXPORT(CompareAllKernel);
HWY_EXPORT(KeepAtLeastKernel);
HWY_EXPORT(LimitOfHighestKernel);
HWY_EXPORT(CopyHighestKernel);

void CountAboveAndEqual(std::span<const double> values, std::span<const double> probes,
                        uint64_t* above, uint64_t* equal) {
  if (probes.size() <= kFewPasses)
    return HWY_DYNAMIC_DISPATCH(CompareAllKernel)(values, probes, above, equal);
  std::vector<uint64_t> keys(values.size());
  std::ranges::transform(values, keys.begin(), ScoreKey);
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
  for (size_t i = 0; i < probes.size(); ++i) {
    const uint64_t key = ScoreKey(probes[i]);
    const size_t up_to = CountBelow(keys, key + 1);
    above[i] = keys.size() - up_to;
    equal[i] = up_to - CountBelow(keys, key);
  }
}

size_t KeepAtLeast(double limit, std::span<const double> keys, const double* partners,
                   double* kept_keys, double* kept_partners) {
  return HWY_DYNAMIC_DISPATCH(KeepAtLeastKernel)(limit, keys, partners, kept_keys, kept_partners);
}

double LimitOfHighest(size_t count, std::span<const double> values) {
  return HWY_DYNAMIC_DISPATCH(LimitOfHighestKernel)(count, values);
}

void CopyHighest(std::span<const double> values, std::span<double> out) {
  if (out.size() <= kFewPasses) return HWY_DYNAMIC_DISPATCH(CopyHighestKernel)(values, out);
  std::partial_sort_copy(values.begin(), values.end(), out.begin(), out.end(), std::greater());
}

}  // namespace tallymark::internal
#endif  // HWY_ONCE
