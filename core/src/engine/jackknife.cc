#include "engine/jackknife.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "engine/cluster_groups.h"
#include "exact/double_bits.h"
#include "metrics/cuts.h"
#include "metrics/quantile_interval.h"
#include "metrics/ranges.h"
#include "metrics/sampling.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

// With fewer groups than this, an interval says how few they are.
constexpr size_t kFewGroups = 10;

// One metric without each group in turn.
struct Replicates {
  Report::Entry* entry;
  const MetricFormulas* formulas;
  std::optional<size_t> output = std::nullopt;              // the one that the figure is of
  std::vector<size_t> needs = {};                           // places in a group's statistics
  std::optional<QuantileInterval> quantile = std::nullopt;  // if so, the values are shares
  std::vector<double> values = {};
};

// The places of the statistics that a value needs. Absent if one of them is lacking.
std::optional<std::vector<size_t>> PlacesIn(const Statistics& statistics,
                                            const MetricFormulas& formulas) {
  std::vector<size_t> places;
  for (const StatisticType* type : formulas.value.needs) {
    const auto found = std::ranges::find(statistics, type->id, &AnyStatistic::id);
    if (found == statistics.end()) return std::nullopt;
    places.push_back(static_cast<size_t>(found - statistics.begin()));
  }
  return places;
}

// Adds the metric to `all`, or else says why it can have no interval.
void Enlist(Replicates metric, const Statistics& statistics, std::vector<Replicates>& all) {
  Report::Entry& entry = *metric.entry;
  if (!TestedBy(entry.info.name).empty()) return;
  entry.interval_method = "jackknife";
  if (!entry.value || !IsFinite(*entry.value)) return;
  const ClusterGroups& groups = *ClusterGroups::In(statistics);
  auto needs = PlacesIn(groups.blank(), *metric.formulas);
  if (!needs) return entry.Remark("no interval: a sample says too little about a maximum");
  if (groups.size() < 2)
    return entry.Remark("no interval: the clusters are too few, since all rows fall in one group");
  metric.needs = *std::move(needs);
  if (const std::optional<double> level = QuantileLevel(entry.info.name);
      level && !metric.needs.empty()) {
    const auto errors = statistics[PlacesIn(statistics, *metric.formulas)->front()]->histograms();
    // The mean of several outputs' quantiles is no quantile.
    if (errors.size() == 1 || metric.output)
      metric.quantile.emplace(errors[metric.output.value_or(0)], *level, *entry.value);
  }
  all.push_back(std::move(metric));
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

void AddValue(const Statistics& rest, Reading& reading, Replicates& metric) {
  std::vector<const AnyStatistic*> arguments;
  arguments.reserve(metric.needs.size());
  for (const size_t place : metric.needs) arguments.push_back(rest[place].get());
  Reading& own = metric.output ? reading.OfOutput(*metric.output) : reading;
  const std::optional<double> value =
      metric.quantile ? metric.quantile->ShareIn(arguments.front()->histograms()[own.output()])
                      : metric.formulas->value.compute(arguments.data(), own).value;
  if (value && IsFinite(*value)) metric.values.push_back(*value);
}

void SetInterval(const Replicates& metric, size_t groups, double confidence) {
  Report::Entry& entry = *metric.entry;
  if (metric.values.size() < groups)
    return entry.Remark("no interval: the value rests on too few clusters");
  const auto count = static_cast<double>(groups);
  const double reach = StudentReach(confidence, count - 1);
  // A total shrinks with the group that is left out, which a mean does not.
  double error =
      JackknifeError(metric.values) * (IsTotal(entry.info.name) ? count / (count - 1) : 1);
  const auto [lower, upper] =
      metric.quantile ? metric.quantile->Ends(reach * error)
                      : RangeOfMetric(entry.info.name).Around(*entry.value, reach * error);
  if (metric.quantile && error > 0) error = (upper - lower) / (2 * reach);
  if (!(error > 0) || !IsFinite(lower + upper))
    return entry.Remark("no interval: the clusters are too alike or too extreme");
  entry.interval = {lower, upper, error, count};
  if (groups < kFewGroups)
    entry.Remark(Cat("the interval rests on only ", groups, " groups of clusters"));
}

void TestAnew(const Report& report, std::string_view tested, Report::Entry& p) {
  const Report::Entry* difference = report.Find(tested);
  if (difference == nullptr || !difference->interval) {
    static_cast<MetricValue&>(p) =
        MetricValue::Undefined(Cat("with `cluster` it needs the interval of ", tested));
    return;
  }
  const Interval& interval = *difference->interval;
  static_cast<MetricValue&>(p) = TestDifference(*difference, [&](double distance) {
    return StudentTest(distance / interval.standard_error, interval.effective_rows - 1);
  });
}

}  // namespace

void Jackknife(const Config& config, const Statistics& statistics,
               std::span<const MetricFormulas* const> of_outputs, Report& report) {
  const ClusterGroups& groups = *ClusterGroups::In(statistics);
  std::vector<Replicates> all;
  for (size_t i = 0; i < config.metrics.size(); ++i) {
    Enlist({&report.metrics[i], config.metrics[i].formulas}, statistics, all);
  }
  for (size_t place = 0; place < report.outputs.size(); ++place) {
    for (size_t i = 0; i < of_outputs.size(); ++i)
      Enlist({&report.outputs[place].metrics[i], of_outputs[i], place}, statistics, all);
  }

  if (!all.empty()) {
    groups.LeaveEachOut([&](const Statistics& rest) {
      Reading reading(config.settings);
      for (Replicates& metric : all) AddValue(rest, reading, metric);
    });
  }
  for (const Replicates& metric : all)
    SetInterval(metric, groups.size(), *config.settings.confidence);

  for (Report::Entry& entry : report.metrics) {
    if (const std::string_view tested = TestedBy(entry.info.name); !tested.empty())
      TestAnew(report, tested, entry);
  }
}

}  // namespace tallymark::internal
