#include "render/order.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "absl/strings/str_format.h"
#include "tallymark/text.h"

namespace tallymark::render {
namespace {

// Each run of digits gets its length before it, so that the longer number is the greater text.
std::string WithLengths(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  std::string marked;
  while (!name.empty()) {
    const size_t start = std::min(name.find_first_of(kDigits), name.size());
    const size_t end = std::min(name.find_first_not_of(kDigits, start), name.size());
    const size_t first = std::min(name.find_first_not_of('0', start), end);
    marked += name.substr(0, start);
    if (end > start) marked += absl::StrFormat("0%08x", end - first);
    marked += name.substr(first, end - first);
    name.remove_prefix(end);
  }
  return marked;
}

// Numbers go by value, before the other names that start with a digit. Their digits still count,
// since a double does not tell long ids apart.
using Rank = std::tuple<std::string, double, std::string, std::string_view>;

Rank RankOf(std::string_view name) {
  const std::optional<double> number = text::ReadNumber(name);
  if (number && std::isfinite(*number)) return {"0", *number, WithLengths(name), name};
  return {WithLengths(name), 0, "", name};
}

}  // namespace

std::vector<size_t> NaturalOrder(const std::vector<std::span<const std::string>>& keys) {
  std::vector<std::vector<Rank>> ranks(keys.size());
  for (size_t place = 0; place < keys.size(); ++place) {
    for (const std::string& name : keys[place]) ranks[place].push_back(RankOf(name));
  }
  std::vector<size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](size_t a, size_t b) { return ranks[a] < ranks[b]; });
  return order;
}

void SortNaturally(std::vector<std::string>& names) {
  SortNaturally(names, [](const std::string& name) { return std::span(&name, 1); });
}

void SortNaturally(ClassTable& table) {
  const std::vector<size_t> order = SortNaturally(
      table.classes, [](const ClassTable::Class& each) { return std::span(&each.name, 1); });
  std::vector<size_t> moved_to(order.size());
  for (size_t place = 0; place < order.size(); ++place) moved_to[order[place]] = place;
  for (ClassTable::Cell& cell : table.cells)
    cell = {moved_to[cell.truth], moved_to[cell.prediction], cell.weight};
  std::ranges::sort(table.cells, {}, [](const ClassTable::Cell& cell) {
    return std::pair(cell.truth, cell.prediction);
  });
}

}  // namespace tallymark::render
