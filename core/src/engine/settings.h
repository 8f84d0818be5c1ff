#ifndef TALLYMARK_ENGINE_SETTINGS_H_
#define TALLYMARK_ENGINE_SETTINGS_H_

// The options that tasks share, and how any task's options are checked, compared and encoded.

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tallymark/encoding.h"
#include "tallymark/task_info.h"

namespace tallymark::internal {

// Every task has these four. The first two are not kept in Settings.

inline constexpr OptionInfo kMetricsOption = {
    .name = "metrics",
    .type = OptionType::kList,
    .help =
        "The metrics to compute, by name or alias. \"default\" stands for the task's usual "
        "metrics, \"all\" for those that it was first released with, and \"everything\" for every "
        "one."};
inline constexpr OptionInfo kIntervalsOption = {
    .name = "intervals",
    .type = OptionType::kFlag,
    .help = "Also give a confidence interval for each metric that has one."};
inline constexpr OptionInfo kConfidenceOption = {
    .name = "confidence",
    .help =
        "The level of the confidence intervals, which is 0.95 unless given. Giving it turns "
        "intervals on.",
    .accepts = [](double level) { return level > 0 && level < 1; },
    .range = "between 0 and 1, such as 0.95",
    .field = &Settings::confidence};

inline constexpr OptionInfo kClusterOption = {
    .name = "cluster",
    .type = OptionType::kFlag,
    .help =
        "Each row comes with the id of its cluster, such as its user. Every metric then gets a "
        "jackknife interval, which allows for rows that belong together.",
    .field = &Settings::cluster};

// Several tasks have these.

inline constexpr OptionInfo kBinsOption = {
    .name = "bins",
    .type = OptionType::kWhole,
    .help =
        "Areas under curves, and quantiles of errors, are exact up to this many distinct "
        "values. Past it they come with bounds. With \"exact\" there is no limit, and memory grows "
        "with the distinct values.",
    .default_value = double{kDefaultBins},
    .min = 2,
    .max = kMaxBins,
    .unlimited = "exact",
    .needs_scores = true,
    .field = &Settings::bins};
// Settings keeps only the edges that are fitted to it, and gives those as its value.
inline constexpr OptionInfo kBinsFromOption = {
    .name = "bins_from",
    .type = OptionType::kNumbers,
    .help =
        "Fit the bins to a reference, such as the validation set, so that areas stay tight on tied "
        "or clustered scores. It is a state that was saved with `bins` exact or, in a program, "
        "scores.",
    .needs_scores = true};
inline constexpr OptionInfo kScoreKindOption = {
    .name = "score_kind",
    .type = OptionType::kText,
    .help =
        "What a classifier's prediction is. A raw score is any number that ranks the rows, and "
        "a label is a predicted class. Scores are probabilities unless you say otherwise.",
    .choices = "probability logit raw label",
    .field = &Settings::score_kind};
inline constexpr OptionInfo kCalibrationBinsOption = {
    .name = "calibration_bins",
    .type = OptionType::kWhole,
    .help = "The number of equal ranges into which calibration cuts the probabilities.",
    .default_value = double{kDefaultCalibrationBins},
    .min = 1,
    .max = kMaxCalibrationBins,
    .metrics = "expected_calibration_error",
    .field = &Settings::calibration_bins};
inline constexpr OptionInfo kIgnoreOption = {
    .name = "ignore",
    .type = OptionType::kText,
    .help = "Rows with this truth, such as -100, are counted apart and scored by nothing.",
    .field = &Settings::ignore};
inline constexpr OptionInfo kClipOption = {
    .name = "clip",
    .type = OptionType::kFlag,
    .help =
        "Take a probability that is at most 0.01 outside the range as 0 or 1, and count its row. "
        "One that is further out is still rejected.",
    .field = &Settings::clip};

// The settings for options that ReadOptions has given.
absl::StatusOr<Settings> SettingsOf(const TaskInfo& task, const NamedOptions& options);

// Checks `ignore` and `clip` against the task's columns, and gives the label its one spelling.
absl::Status CompleteIntake(Settings& settings);

// The value of `bins` that a field of a task's options stands for.
OptionValue BinsValue(uint32_t bins);

// False for an option that only chooses the members of families of metrics.
inline bool IsStored(const OptionInfo& option) {
  return !option.several || option.field.index() > 0;
}

// The options that a state of the task stores.
std::vector<const OptionInfo*> StoredOptions(const TaskInfo& task);

// Each way in which two settings differ, in the options of the first.
std::vector<std::string> Differences(const Settings& a, const Settings& b);

// As docs/reference/format.md specifies them. What is decoded has yet to be checked.
// Without its edges, `bins_from` is written as an empty list.
enum class WithEdges { kNo, kYes };
void Encode(const Settings& settings, WithEdges edges, Encoder& out);
absl::StatusOr<NamedOptions> DecodeOptions(const TaskInfo& task, Decoder& in);

// The status for a state that has something this program does not know.
absl::Status UnknownInState(std::string_view what, std::string_view name);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_SETTINGS_H_
