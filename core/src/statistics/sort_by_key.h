#ifndef TALLYMARK_STATISTICS_SORT_BY_KEY_H_
#define TALLYMARK_STATISTICS_SORT_BY_KEY_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace tallymark::internal {

// Sorts fewer than 2^32 items by their member `key`, a uint64_t that no two share. `scratch` is
// room for as many. Two passes of a radix sort order the highest bits in which the keys differ. For
// the keys of a full histogram those are usually all, which makes it ten times faster than
// std::sort.
template <class Item>
void SortByKey(std::span<Item> items, std::span<Item> scratch) {
  constexpr size_t kFewItems = 48;
  constexpr int kMaxDigitBits = 11;
  if (items.size() <= kFewItems) {
    return std::sort(items.begin(), items.end(),
                     [](const Item& a, const Item& b) { return a.key < b.key; });
  }
  uint64_t least = items.front().key;
  uint64_t most = least;
  for (const Item& item : items) {
    least = std::min(least, item.key);
    most = std::max(most, item.key);
  }
  const int digit_bits = std::min(kMaxDigitBits, static_cast<int>(std::bit_width(items.size())));
  const int unsorted_bits =
      std::max(0, static_cast<int>(std::bit_width(most - least)) - 2 * digit_bits);
  const size_t radix = size_t{1} << digit_bits;
  const auto prefix = [=](const Item& item) { return (item.key - least) >> unsorted_bits; };

  std::vector<uint32_t> starts(2 * radix);
  uint32_t* const low = starts.data();
  uint32_t* const high = low + radix;
  for (const Item& item : items) {
    ++low[prefix(item) & (radix - 1)];
    ++high[prefix(item) >> digit_bits];
  }
  for (uint32_t* counts : {low, high}) std::exclusive_scan(counts, counts + radix, counts, 0U);
  for (const Item& item : items) scratch[low[prefix(item) & (radix - 1)]++] = item;
  for (const Item& item : scratch.first(items.size()))
    items[high[prefix(item) >> digit_bits]++] = item;
  if (unsorted_bits == 0) return;

  for (size_t first = 0, end = 1; first < items.size(); first = end++) {
    while (end < items.size() && prefix(items[end]) == prefix(items[first])) ++end;
    if (end - first > 1) SortByKey(items.subspan(first, end - first), scratch);
  }
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_STATISTICS_SORT_BY_KEY_H_
