#ifndef TALLYMARK_TASKS_QUANTILES_STATISTICS_H_
#define TALLYMARK_TASKS_QUANTILES_STATISTICS_H_

// The losses and statistics of a quantile forecast. A row's predictions are in the order of the
// levels as they were given, and nothing sorts them.

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "statistics/per_output.h"
#include "tallymark/extending/loss_statistics.h"

namespace tallymark::quantiles {

inline constexpr OptionInfo kLevels = {
    .name = "levels",
    .type = OptionType::kNumbers,
    .help =
        "The level of each predicted quantile, from 0 to 1, in the order of their columns, such as "
        "0.1,0.5,0.9. Without it, there is one quantile, the median."};

const std::vector<double>& LevelsIn(const Settings& settings);

// Writes each row's pinball loss at one level.
void PinballLosses(const Block& block, size_t level, std::span<double> losses);

// The weighted sum of the pinball losses at each level.
struct LevelLosses : internal::OutputList<statistics::MagnitudeSum> {
  static constexpr std::string_view kId = "level_pinball_loss";
  using OutputList::OutputList;
  void Add(const Block& block);
};

// What the standard errors of their means need.
struct LevelSpreads : internal::OutputList<internal::LossMoments> {
  static constexpr std::string_view kId = "level_pinball_loss_spread";
  using OutputList::OutputList;
  void Add(const Block& block);
};

// A row's pinball loss, averaged over the levels.
struct RowPinball {
  static constexpr std::string_view kId = "row_mean_pinball_loss";
  static void Compute(const Block& block, std::span<double> losses);
};

// 1 if the truth lies from the lowest level's prediction to the highest level's.
struct Covered {
  static constexpr std::string_view kId = "covered";
  static void Compute(const Block& block, std::span<double> losses);
};

// The highest level's prediction less the lowest level's.
struct Width {
  static constexpr std::string_view kId = "interval_width";
  static void Compute(const Block& block, std::span<double> losses);
};

// For a block of one level, 1 if the truth is at or under the prediction.
struct Under {
  static constexpr std::string_view kId = "under";
  static void Compute(const Block& block, std::span<double> losses);
};

// 1 if a higher level has a lower prediction.
struct Crossed {
  static constexpr std::string_view kId = "crossed";
  static void Compute(const Block& block, std::span<double> losses);
};

// The number and the weight of those rows.
struct CrossedRows : statistics::LeftOut {
  static constexpr std::string_view kId = "crossed";
  void Add(const Block& block);
  void Export(std::string_view id, Sums& sums) const;
};

}  // namespace tallymark::quantiles

#endif  // TALLYMARK_TASKS_QUANTILES_STATISTICS_H_
