#ifndef TALLYMARK_RENDER_ORDER_H_
#define TALLYMARK_RENDER_ORDER_H_

// The order in which people expect names: -1, 2, 10 and v2, v10. States and JSON keep the order of
// the bytes.

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tallymark/breakdown.h"
#include "tallymark/report.h"

namespace tallymark::render {

// The places of the keys, in their natural order. Each key is a list of names.
std::vector<size_t> NaturalOrder(const std::vector<std::span<const std::string>>& keys);

// Sorts the items by key_of(item), and returns the place that each one had before.
template <class Item, class KeyOf>
std::vector<size_t> SortNaturally(std::vector<Item>& items, KeyOf key_of) {
  std::vector<std::span<const std::string>> keys;
  keys.reserve(items.size());
  for (const Item& item : items) keys.push_back(key_of(item));
  std::vector<size_t> order = NaturalOrder(keys);
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const size_t place : order) sorted.push_back(std::move(items[place]));
  items = std::move(sorted);
  return order;
}

void SortNaturally(std::vector<std::string>& names);
void SortNaturally(ClassTable& table);

template <class T>
void SortNaturally(Breakdown<T>& parts) {
  SortNaturally(parts.slices, [](const auto& slice) { return slice.first.values(); });
}

}  // namespace tallymark::render

#endif  // TALLYMARK_RENDER_ORDER_H_
