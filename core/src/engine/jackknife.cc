#include "engine/jackknife.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "exact/double_bits.h"
#include "metrics/ranges.h"
#include "metrics/sampling.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

// With fewer groups than this, an interval says how few they are.
constexpr size_t kFewGroups = 10;

// One metric without each group in turn.
struct Replicates {
  std::vector<size_t> needs;  // places in a group's statistics
  std::vector<double> values = {};
  Report::Entry* entry;
};

// Absent if the groups lack one of them.
std::optional<std::vector<size_t>> PlacesInGroup(const Config& config, const Config::Metric& metric,
                                                 const Statistics& of_group) {
  std::vector<size_t> places;
  for (const size_t place : metric.needs) {
    const auto found = std::ranges::find(of_group, config.statistics[place]->id, &AnyStatistic::id);
    if (found == of_group.end()) return std::nullopt;
    places.push_back(static_cast<size_t>(found - of_group.begin()));
  }
  return places;
}

double JackknifeError(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  // Offsets from one of them are exactly 0 if all are equal.
  double mean = 0;
  for (const double value : values) mean += (value - values[0]) / count;
  double scatter = 0;
  for (const double value : values) scatter = std::hypot(scatter, value - values[0] - mean);
  return scatter * std::sqrt((count - 1) / count);
}

void TestAnew(const Report& report, std::string_view tested, Report::Entry& p) {
  const Report::Entry* difference = report.Find(tested);
  if (difference == nullptr || !difference->interval) {
    static_cast<MetricValue&>(p) =
        MetricValue::Undefined(Cat("with `cluster` it needs the interval of ", tested));
    return;
  }
  const Interval& interval = *difference->interval;
  static_cast<MetricValue&>(p) = {
      StudentTest(*difference->value / interval.standard_error, interval.effective_rows - 1)};
}

}  // namespace

void Jackknife(const Config& config, const ClusterGroups& groups, Report& report) {
  std::vector<Replicates> all(config.metrics.size());
  for (size_t i = 0; i < all.size(); ++i) {
    Report::Entry& entry = report.metrics[i];
    if (!TestedBy(entry.info.name).empty()) continue;
    entry.interval_method = "jackknife";
    if (!entry.value || !IsFinite(*entry.value)) continue;
    const auto needs = PlacesInGroup(config, config.metrics[i], groups.blank());
    if (!needs) {
      entry.Remark("no interval: a sample says too little about a maximum");
    } else if (groups.size() < 2) {
      entry.Remark("no interval: the clusters are too few, since all rows fall in one group");
    } else {
      all[i] = {.needs = *needs, .entry = &entry};
    }
  }

  if (groups.size() >= 2) {
    std::vector<const AnyStatistic*> arguments;
    groups.LeaveEachOut([&](const Statistics& rest) {
      Reading reading(config.settings);
      for (size_t i = 0; i < all.size(); ++i) {
        if (all[i].entry == nullptr) continue;
        arguments.clear();
        for (const size_t place : all[i].needs) arguments.push_back(rest[place].get());
        const MetricFormulas& formulas = config.task().metrics.formulas[config.metrics[i].index];
        const std::optional<double> value = formulas.value.compute(arguments.data(), reading).value;
        if (value && IsFinite(*value)) all[i].values.push_back(*value);
      }
    });
    const auto count = static_cast<double>(groups.size());
    const double reach = StudentReach(*config.settings.confidence, count - 1);
    for (const auto& [needs, values, entry] : all) {
      if (entry == nullptr) continue;
      if (values.size() < groups.size()) {
        entry->Remark("no interval: the value rests on too few clusters");
        continue;
      }
      // A total shrinks with the group that is left out, which a mean does not.
      const double error =
          JackknifeError(values) * (IsTotal(entry->info.name) ? count / (count - 1) : 1);
      const auto [lower, upper] =
          RangeOfMetric(entry->info.name).Around(*entry->value, reach * error);
      if (error > 0 && IsFinite(lower + upper)) {
        entry->interval = {lower, upper, error, count};
        if (groups.size() < kFewGroups)
          entry->Remark(Cat("the interval rests on only ", groups.size(), " groups of clusters"));
      } else {
        entry->Remark("no interval: the clusters are too alike or too extreme");
      }
    }
  }

  for (Report::Entry& entry : report.metrics) {
    if (const std::string_view tested = TestedBy(entry.info.name); !tested.empty())
      TestAnew(report, tested, entry);
  }
}

}  // namespace tallymark::internal
