#include "kernels/ranks.h"

#include <algorithm>
#include <vector>

#include "hwy/contrib/sort/vqsort.h"
#include "kernels/score_key.h"
#include "kernels/selection.h"

namespace tallymark::internal {

void CountAboveAndEqual(std::span<const double> values, std::span<const double> probes,
                        uint64_t* above, uint64_t* equal) {
  // With more probes, sorting the values costs less than comparing them with each.
  constexpr size_t kFewProbes = 128;
  if (probes.size() <= kFewProbes) return CompareAll(values, probes, above, equal);
  std::vector<uint64_t> keys(values.size());
  std::ranges::transform(values, keys.begin(), ScoreKey);
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
  for (size_t i = 0; i < probes.size(); ++i) {
    const auto [first, end] = std::equal_range(keys.begin(), keys.end(), ScoreKey(probes[i]));
    above[i] = static_cast<uint64_t>(keys.end() - end);
    equal[i] = static_cast<uint64_t>(end - first);
  }
}

}  // namespace tallymark::internal
