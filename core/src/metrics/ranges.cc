#include "metrics/ranges.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tallymark/text.h"

namespace tallymark::internal {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

constexpr auto kMetricRanges = std::to_array<std::pair<MetricRange, std::string_view>>({
    {{0, 1},
     "precision fdr npv false_omission_rate recall fnr specificity fpr prevalence accuracy "
     "error_rate balanced_accuracy threat_score f1 fbeta fowlkes_mallows prevalence_threshold "
     "roc_auc average_precision majority_accuracy expected_calibration_error ks_statistic "
     "jaccard r2_6 selection_rate partial_auc gain ndcg hit_rate map mrr gauc hamming_loss "
     "subset_accuracy coverage share_under quantile_calibration_error crossing_rate"},
    {{-1, 1}, "markedness informedness mcc kappa pearson gini"},
    {{0, 2}, "smape"},
    {{0, kNoLimit},
     "mse rmse mae mape rmspe rmsle msle wape median_absolute_error p90_absolute_error "
     "p99_absolute_error mean_pinball_loss huber_loss mean_poisson_deviance mean_gamma_deviance "
     "mean_tweedie_deviance r2_2 r2_3 r2_8 lr_plus lr_minus dor log_loss brier "
     "normalized_entropy calibration_ratio lift"},
    {{-kNoLimit, 1}, "r2 r2_7 explained_variance"},
});

constexpr auto kTotals = std::to_array<std::string_view>(
    {"tp", "fp", "fn", "tn", "only_a_right", "only_b_right", "support"});

// A bound, one of two models, a cutoff and an average over classes have the range of the metric
// itself.
std::string_view WithoutVariant(std::string_view name) {
  if (name.starts_with("top_") && name.ends_with("_accuracy")) return "accuracy";
  name = name.substr(0, name.find("_at_"));
  for (const std::string_view suffix :
       {"_low", "_high", "_a", "_b", "_macro", "_micro", "_weighted", "_samples"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  return name;
}

}  // namespace

std::pair<double, double> MetricRange::Around(double value, double reach) const {
  const double above = value - least;
  const double below = most - value;
  const auto end = [&](double step) {
    if (above <= 0 || below <= 0 || (std::isinf(above) && std::isinf(below)))
      return std::clamp(value + step, std::min(least, value), std::max(most, value));
    if (std::isinf(below)) return least + above * std::exp(step / above);
    if (std::isinf(above)) return most - below * std::exp(-step / below);
    return least + (most - least) / (1 + below / above * std::exp(-step / above - step / below));
  };
  return {std::min(value, end(-reach)), std::max(value, end(reach))};
}

MetricRange RangeOfMetric(std::string_view name) {
  if (IsTotal(name)) return {0, kNoLimit};
  static const auto* const ranges = [] {
    auto* all = new absl::flat_hash_map<std::string_view, MetricRange>;
    for (const auto& [range, names] : kMetricRanges) {
      for (const std::string_view each : text::Words(names)) all->emplace(each, range);
    }
    return all;
  }();
  const auto found = ranges->find(WithoutVariant(name));
  return found != ranges->end() ? found->second : MetricRange();
}

bool IsTotal(std::string_view name) { return std::ranges::count(kTotals, name) > 0; }

std::optional<double> QuantileLevel(std::string_view name) {
  name = WithoutVariant(name);
  if (name == "median_absolute_error") return 0.5;
  if (name == "p90_absolute_error") return 0.9;
  return name == "p99_absolute_error" ? std::optional(0.99) : std::nullopt;
}

std::string_view TestedBy(std::string_view name) {
  if (name == "mcnemar_p") return "accuracy_difference";
  return name == "delong_p" ? "roc_auc_difference" : "";
}

}  // namespace tallymark::internal
