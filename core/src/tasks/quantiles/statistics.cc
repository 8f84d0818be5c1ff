#include "tasks/quantiles/statistics.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "statistics/losses.h"

namespace tallymark::quantiles {
namespace {

using Terms = std::array<double, Block::kMaxRows>;

// The predictions at the lowest level and at the highest.
std::pair<std::span<const double>, std::span<const double>> Outermost(const Block& block) {
  const std::vector<double>& levels = LevelsIn(block.settings());
  const auto [lowest, highest] = std::ranges::minmax_element(levels);
  return {block.part(1, static_cast<size_t>(lowest - levels.begin())),
          block.part(1, static_cast<size_t>(highest - levels.begin()))};
}

}  // namespace

const std::vector<double>& LevelsIn(const Settings& settings) {
  return settings.others.find(kLevels.name)->second.numbers();
}

void PinballLosses(const Block& block, size_t level, std::span<double> losses) {
  std::ranges::transform(block.truths(), block.part(1, level), losses.begin(),
                         losses::PinballAt{LevelsIn(block.settings())[level]});
}

void LevelLosses::Add(const Block& block) {
  Terms losses;
  for (size_t level = 0; level < each.size(); ++level) {
    PinballLosses(block, level, losses);
    block.AddWeighted(losses, each[level].total);
  }
}

void LevelSpreads::Add(const Block& block) {
  Terms losses;
  for (size_t level = 0; level < each.size(); ++level) {
    PinballLosses(block, level, losses);
    each[level].AddLosses(block, {losses.data(), block.size()});
  }
}

void RowPinball::Compute(const Block& block, std::span<double> losses) {
  std::ranges::fill(losses, 0);
  const size_t levels = block.parts(1);
  Terms own;
  for (size_t level = 0; level < levels; ++level) {
    PinballLosses(block, level, own);
    for (size_t row = 0; row < losses.size(); ++row)
      losses[row] += own[row] / static_cast<double>(levels);
  }
}

void Covered::Compute(const Block& block, std::span<double> losses) {
  const auto [low, high] = Outermost(block);
  const std::span<const double> truths = block.truths();
  for (size_t row = 0; row < losses.size(); ++row)
    losses[row] = low[row] <= truths[row] && truths[row] <= high[row] ? 1 : 0;
}

void Width::Compute(const Block& block, std::span<double> losses) {
  const auto [low, high] = Outermost(block);
  std::ranges::transform(high, low, losses.begin(), std::minus<>());
}

void Under::Compute(const Block& block, std::span<double> losses) {
  losses::OfRows(block, losses, [](double y, double p) { return y <= p ? 1.0 : 0.0; });
}

void Crossed::Compute(const Block& block, std::span<double> losses) {
  const std::vector<double>& levels = LevelsIn(block.settings());
  std::vector<size_t> rising(levels.size());
  std::iota(rising.begin(), rising.end(), 0);
  std::ranges::sort(rising, {}, [&](size_t place) { return levels[place]; });
  std::ranges::fill(losses, 0);
  for (size_t step = 1; step < rising.size(); ++step) {
    const std::span<const double> lower = block.part(1, rising[step - 1]);
    const std::span<const double> higher = block.part(1, rising[step]);
    for (size_t row = 0; row < losses.size(); ++row)
      losses[row] = higher[row] < lower[row] ? 1 : losses[row];
  }
}

void CrossedRows::Add(const Block& block) {
  Terms room;
  const std::span<double> crossed(room.data(), block.size());
  Crossed::Compute(block, crossed);
  rows += static_cast<uint64_t>(std::ranges::count(crossed, 1.0));
  block.AddWeighted(crossed, weight);
}

void CrossedRows::Export(std::string_view id, Sums& sums) const {
  sums.totals.emplace_back(id, weight.Value());
}

}  // namespace tallymark::quantiles
