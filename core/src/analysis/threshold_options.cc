// The options that choose a threshold.

#include <array>
#include <cmath>

#include "tallymark/errors.h"
#include "tallymark/thresholds.h"

namespace tallymark {
namespace threshold {
namespace {

constexpr OptionInfo kAt = {.name = "threshold",
                            .help = "The threshold to try. The default is the state's own.",
                            .min = -HUGE_VAL,
                            .max = HUGE_VAL};
constexpr OptionInfo kBest = {.name = "best",
                              .type = OptionType::kText,
                              .help = "Choose the threshold that is best by this figure.",
                              .choices = "f1 fbeta informedness cost"};
constexpr OptionInfo kMinPrecision = {
    .name = "min_precision",
    .help = "Choose the threshold with the best recall at this precision or more.",
    .min = 0,
    .max = 1};
constexpr OptionInfo kMaxFpr = {
    .name = "max_fpr",
    .help = "Choose the threshold with the best recall at this false positive rate or less.",
    .min = 0,
    .max = 1};
constexpr OptionInfo kBeta = {
    .name = "beta",
    .help = "The beta for the best fbeta. The default is the state's own.",
    .min = 0};
constexpr OptionInfo kFpCost = {.name = "fp_cost",
                                .help = "The cost of a false positive, for the best cost.",
                                .default_value = 1.0,
                                .min = 0};
constexpr OptionInfo kFnCost = {.name = "fn_cost",
                                .help = "The cost of a false negative, for the best cost.",
                                .default_value = 1.0,
                                .min = 0};
constexpr OptionInfo kPrevalence = {
    .name = "prevalence",
    .help = "Also give the precision and the npv where this share of the rows is positive.",
    .min = 0,
    .max = 1};

std::optional<double> NumberOf(const OptionInfo& option, const NamedOptions& read) {
  const OptionValue value = ValueOf(option, read);
  return value.has_value() ? std::optional(value.number()) : std::nullopt;
}

absl::StatusOr<ThresholdRule> RuleOf(const NamedOptions& read) {
  const auto count = [&](const auto&... options) { return (read.count(options.name) + ...); };
  const std::string best = ValueOf(kBest, read).text();
  if (count(kAt, kBest, kMinPrecision, kMaxFpr) > 1)
    return absl::InvalidArgumentError(
        "give only one of `threshold`, `best`, `min_precision` and `max_fpr`");
  if (count(kBeta) > 0 && best != "fbeta")
    return absl::InvalidArgumentError("`beta` needs `best` fbeta");
  if (count(kFpCost, kFnCost) > 0 && best != "cost")
    return absl::InvalidArgumentError("`fp_cost` and `fn_cost` need `best` cost");

  if (best == "f1") return BestFBeta{1};
  if (best == "fbeta") return BestFBeta{NumberOf(kBeta, read)};
  if (best == "informedness") return BestInformedness();
  if (best == "cost") return LeastCost{*NumberOf(kFpCost, read), *NumberOf(kFnCost, read)};
  if (const std::optional<double> at = NumberOf(kAt, read)) return Near{*at};
  if (const std::optional<double> least = NumberOf(kMinPrecision, read))
    return MinPrecision{*least};
  if (const std::optional<double> most = NumberOf(kMaxFpr, read)) return MaxFpr{*most};
  return Own();
}

constexpr std::array kAll = {&kAt,   &kBest,   &kMinPrecision, &kMaxFpr,
                             &kBeta, &kFpCost, &kFnCost,       &kPrevalence};

}  // namespace
}  // namespace threshold

OptionList ThresholdOptions::Declared() { return threshold::kAll; }

absl::StatusOr<ThresholdOptions> ThresholdOptions::From(const NamedOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(read, ReadOptions(options, Declared()));
  TALLYMARK_ASSIGN_OR_RETURN(rule, threshold::RuleOf(read));
  return ThresholdOptions{rule, threshold::NumberOf(threshold::kPrevalence, read)};
}

}  // namespace tallymark
