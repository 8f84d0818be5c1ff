#include "tallymark/measurement.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "analysis/snapshot.h"
#include "exact/default_float_mode.h"
#include "exact/dyadic.h"
#include "metrics/cuts.h"
#include "metrics/ranges.h"
#include "metrics/sampling.h"
#include "tallymark/errors.h"
#include "tallymark/extending/binary_statistics.h"
#include "tallymark/extending/regression_statistics.h"
#include "tallymark/text.h"

namespace tallymark {
namespace {

using internal::Cat;
using internal::Dyadic;
using internal::Snapshot;

// The rates whose denominator is only some cells of the confusion matrix, and how often each
// cell is in it.
struct CellDenominator {
  std::string_view metrics;
  double tp, fp, fn, tn;
};

constexpr auto kCellDenominators = std::to_array<CellDenominator>({
    {"precision fdr", 1, 1, 0, 0},
    {"npv false_omission_rate", 0, 0, 1, 1},
    {"recall fnr calibration_ratio", 1, 0, 1, 0},
    {"specificity fpr", 0, 1, 0, 1},
    {"threat_score", 1, 1, 1, 0},
    {"f1", 2, 1, 1, 0},
});

bool IsAmong(std::string_view name, std::string_view names) {
  return std::ranges::count(text::Words(names), name) > 0;
}

std::optional<double> SumNamed(const Sums& sums, std::string_view name) {
  for (const auto& [id, total] : sums.totals) {
    if (id == name) return total;
  }
  return std::nullopt;
}

// The weight in the confusion matrix, if the sums have one, with each cell counted so often.
std::optional<double> WeightOfCells(const Sums& sums, const CellDenominator& times) {
  if (!SumNamed(sums, "confusion_tp")) return std::nullopt;
  const auto cell = [&](std::string_view name) { return SumNamed(sums, name).value_or(0); };
  return times.tp * cell("confusion_tp") + times.fp * cell("confusion_fp") +
         times.fn * cell("confusion_fn") + times.tn * cell("confusion_tn");
}

std::optional<double> WeightOfRows(const Snapshot& state, const Sums& sums) {
  if (const std::optional<double> weight = SumNamed(sums, "weight")) return weight;
  if (const std::optional<double> weight = WeightOfCells(sums, {"", 1, 1, 1, 1})) return weight;
  if (const std::optional<double> right = SumNamed(sums, "class_confusion_right"))
    return *right + SumNamed(sums, "class_confusion_wrong").value_or(0);
  const internal::BudgetedHistogram* histogram = state.Find<statistics::ScoreHistogram>();
  if (histogram == nullptr) histogram = state.Find<statistics::ErrorHistogram>();
  if (histogram == nullptr) return std::nullopt;
  const internal::Cuts cuts(*histogram);
  return (cuts.positives() + cuts.negatives()).Approximate();
}

std::string_view WithoutEstimatePrefix(std::string_view name) {
  return IsEstimate(name) ? name.substr(kEstimatePrefix.size()) : name;
}

// The sums behind the estimates, or else those behind the realized figures, by the same names.
Sums SumsBehind(bool estimates, Sums sums) {
  std::erase_if(sums.totals, [&](const auto& sum) { return IsEstimate(sum.first) != estimates; });
  for (auto& [id, total] : sums.totals) id = std::string(WithoutEstimatePrefix(id));
  return sums;
}

// `own` are the sums of this metric alone.
std::optional<double> DenominatorOf(std::string_view metric, const Snapshot& state,
                                    const Sums& own) {
  const Sums sums = SumsBehind(IsEstimate(metric), state.state().ComputeSums());
  metric = WithoutEstimatePrefix(metric);
  const double of_fp = 1 / (1 + state.settings().beta * state.settings().beta);
  std::optional<double> weight;
  if (metric == "fbeta") weight = WeightOfCells(sums, {"", 1, of_fp, 1 - of_fp, 0});
  for (const CellDenominator& each : kCellDenominators) {
    if (IsAmong(metric, each.metrics)) weight = WeightOfCells(sums, each);
  }
  if (weight) return weight;
  if (metric == "gauc") return SumNamed(sums, "auc_items");
  const auto* w = state.Find<statistics::Weight>();
  const auto* y = state.Find<statistics::Truth>();
  const auto* yy = state.Find<statistics::SquaredTruth>();
  if (metric == "wape" && y != nullptr) return y->magnitude.Value();
  if (IsAmong(metric, "r2_7 r2_8") && yy != nullptr) return yy->total.Value();
  if (IsAmong(metric, "r2 r2_2 r2_3 explained_variance") && w != nullptr && y != nullptr &&
      yy != nullptr) {
    const Dyadic scatter =
        Dyadic(w->total) * Dyadic(yy->total) - Dyadic(y->total) * Dyadic(y->total);
    return scatter.sign() > 0 ? Quotient(scatter, Dyadic(w->total)) : 0;
  }
  weight = WeightOfRows(state, sums);
  // A LeftOut statistic gives the rows outside the metric's domain, and their weight.
  for (const auto& [id, total] : own.totals) {
    constexpr std::string_view kRows = "_rows";
    if (weight && id.ends_with(kRows))
      *weight -= SumNamed(own, Cat(id.substr(0, id.size() - kRows.size()), "_weight")).value_or(0);
  }
  return weight;
}

// DeLong's variance is mostly that of the rarer class, and is known no better than its rows allow.
double SizeOfRarerClass(const Snapshot& state, double both_classes) {
  const auto* squares = state.Find<statistics::SquaredConfusion>();
  if (squares == nullptr) return both_classes;
  const double of_positives = squares->tp.Value() + squares->fn.Value();
  const double of_negatives = squares->fp.Value() + squares->tn.Value();
  const auto* scores = state.Find<statistics::ScoreHistogram>();
  // A pair of models has histograms of its own. Without weights, this gives the same.
  if (scores == nullptr)
    return both_classes * std::min(of_positives, of_negatives) / (of_positives + of_negatives);
  const internal::Cuts cuts(*scores);
  const double positives = cuts.positives().Approximate();
  const double negatives = cuts.negatives().Approximate();
  return std::min(positives * positives / of_positives, negatives * negatives / of_negatives);
}

// The value and the standard error of the mean, for a metric that is the root of one.
std::pair<double, double> Unrooted(const Measurement& of) {
  const double error = of.interval->standard_error;
  if (!of.is_root) return {*of.value, error};
  return {*of.value * *of.value, 2 * *of.value * error};
}

}  // namespace

absl::StatusOr<Measurement> Measure(AccumulatorView accumulator, std::string_view metric) {
  const Snapshot state(accumulator);
  const std::vector<MetricInfo> metrics = state.state().metrics();
  const auto info =
      std::ranges::find_if(metrics, [&](const MetricInfo& each) { return each.IsNamed(metric); });
  if (info == metrics.end())
    return absl::NotFoundError(Cat("the state has no metric ", text::Quoted(metric)));
  TALLYMARK_ASSIGN_OR_RETURN(alone, state.state().Narrow({std::string(info->name)}));
  const Report report = alone.Compute();
  Measurement measurement = {*report.Find(info->name), *info, report.RowsOf(info->name)};
  measurement.weight = DenominatorOf(info->name, state, alone.ComputeSums());
  // A mean of several outputs' roots is not the root of a mean.
  measurement.is_root =
      IsAmong(info->name, "rmse rmspe rmsle") && state.settings().outputs.size() <= 1;
  if (measurement.interval) {
    measurement.sample_size = measurement.interval->effective_rows;
    if (measurement.interval_method == "delong")
      measurement.sample_size = SizeOfRarerClass(state, measurement.sample_size);
  }
  return measurement;
}

bool IsCount(const MetricInfo& metric) {
  return internal::IsTotal(WithoutEstimatePrefix(metric.name));
}

// Losses are skewed, and so a small sample with a low mean also has too low a standard error, which
// fools Welch's test. One with an outlier fools the pooled test. Each guards against the other's
// mistake, so this gives the larger of their p-values.
MetricValue TestChange(const Measurement& a, const Measurement& b) {
  const internal::DefaultFloatMode mode;
  for (const auto& [name, side] : {std::pair("a", &a), {"b", &b}}) {
    if (side->value && side->interval) continue;
    return MetricValue::Undefined(
        Cat("in ", name, ", ", side->note.empty() ? "it has no interval" : side->note));
  }
  const auto [of_a, error_a] = Unrooted(a);
  const auto [of_b, error_b] = Unrooted(b);
  double distance = std::abs(of_b - of_a);
  if (const std::optional<Bounds> bounds = internal::WideBoundsOfDifference(a, b))
    distance = internal::LeastDistance(*bounds);
  const double apart = std::hypot(error_a, error_b);
  if (!std::isfinite(distance) || !std::isfinite(apart))
    return MetricValue::Undefined("the values are too large to test");
  const double n_a = a.sample_size;
  const double n_b = b.sample_size;

  if (a.interval_method == "wilson" && b.interval_method == "wilson") {
    // This is the error at the rate of both together, and Yates's correction for whole counts.
    const double pooled = std::sqrt(error_a * error_a * n_a / n_b + error_b * error_b * n_b / n_a +
                                    distance * distance / (n_a + n_b));
    distance -= (1 / n_a + 1 / n_b) / 2;
    return {distance > 0 ? std::erfc(distance / std::max(apart, pooled) / std::sqrt(2.0)) : 1};
  }

  // These are the two sides' shares of the variance, which cannot overflow.
  const double v_a = (error_a / apart) * (error_a / apart);
  const double v_b = (error_b / apart) * (error_b / apart);
  // A rate beside a jackknife interval may have a single row.
  const double free_a = std::max(n_a - 1, 1.0);
  const double free_b = std::max(n_b - 1, 1.0);
  double p = internal::StudentTest(distance / apart, 1 / (v_a * v_a / free_a + v_b * v_b / free_b));
  if (a.interval_method == b.interval_method) {
    // The jackknife's groups are as many for a large sample as for a small one, so its rows count.
    const bool by_rows = a.interval_method == "jackknife";
    const double size_a = by_rows ? static_cast<double>(a.rows) : n_a;
    const double size_b = by_rows ? static_cast<double>(b.rows) : n_b;
    const double pooled = (free_a * size_a * v_a + free_b * size_b * v_b) / (free_a + free_b) *
                          (1 / size_a + 1 / size_b);
    p = std::max(p, internal::StudentTest(distance / apart / std::sqrt(pooled), free_a + free_b));
  }
  return std::isnan(p) ? MetricValue::Undefined("the rows are too alike to test") : MetricValue{p};
}

std::vector<double> AdjustForFalseDiscoveries(std::span<const double> p_values) {
  std::vector<size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t place) { return p_values[place]; });
  std::vector<double> adjusted(p_values.size());
  double least = 1;
  for (size_t rank = order.size(); rank > 0; --rank) {
    const size_t place = order[rank - 1];
    least = std::min(
        least, p_values[place] * static_cast<double>(order.size()) / static_cast<double>(rank));
    adjusted[place] = least;
  }
  return adjusted;
}

}  // namespace tallymark
