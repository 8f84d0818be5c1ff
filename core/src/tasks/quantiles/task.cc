// The declaration of quantile forecasts.

#include <array>
#include <string>
#include <vector>

#include "engine/output_names.h"
#include "engine/settings.h"
#include "exact/default_float_mode.h"
#include "tallymark/quantiles.h"
#include "tallymark/text.h"
#include "tasks/quantiles/metrics.h"

namespace tallymark {
namespace quantiles {
namespace {

constexpr auto kColumns = std::to_array<ColumnInfo>(
    {{.name = "truth", .type = ColumnType::kNumber},
     {.name = "prediction", .type = ColumnType::kNumber, .parts = &kLevels}});

constexpr std::array kOptions = {&kLevels, &internal::kIgnoreOption};

absl::Status Complete(const NamedOptions& given, Settings& settings) {
  const internal::DefaultFloatMode mode;
  const OptionValue listed = ValueOf(kLevels, given);
  std::vector<double> levels = listed.has_value() ? listed.numbers() : std::vector{0.5};
  if (levels.empty()) return absl::InvalidArgumentError("`levels` needs at least one level");
  for (double& level : levels) {
    if (level < 0 || level > 1) {
      return absl::InvalidArgumentError(
          text::Cat("`levels` must be from 0 to 1, as in 0.1,0.5,0.9, but has ", level));
    }
    if (level == 0) level = 0;  // not minus zero
  }
  settings.others.insert_or_assign(std::string(kLevels.name), std::move(levels));
  return internal::NameOutputs("level", settings);
}

}  // namespace
}  // namespace quantiles

namespace tasks {

extern constexpr TaskInfo kQuantiles = {
    .name = "quantiles",
    .help = "The quality of a forecast that gives several quantiles of a number.",
    .columns = quantiles::kColumns,
    .options = quantiles::kOptions,
    .metrics = internal::kMetricTable<5, quantiles::MeanPinball, quantiles::Coverage,
                                      quantiles::IntervalWidth, quantiles::LevelError,
                                      quantiles::CrossingRate>,
    .complete = quantiles::Complete};

}  // namespace tasks

const TaskInfo& Quantiles::info() { return tasks::kQuantiles; }

NamedOptions ByName(const QuantilesOptions& options) {
  NamedOptions named = options.by_name;
  named.insert({{"metrics", options.metrics},
                {"levels", options.levels},
                {"ignore", options.ignore},
                {"intervals", options.intervals},
                {"confidence", options.confidence},
                {"cluster", options.cluster}});
  return named;
}

}  // namespace tallymark
