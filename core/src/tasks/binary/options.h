#ifndef TALLYMARK_TASKS_BINARY_OPTIONS_H_
#define TALLYMARK_TASKS_BINARY_OPTIONS_H_

// The options of binary classification, for one model or for two.

#include <array>
#include <string_view>

#include "engine/settings.h"

namespace tallymark::tasks {

inline constexpr OptionInfo kThreshold = {
    .name = "threshold",
    .help =
        "A row is predicted positive if its score is at least this. The default is 0.5 for "
        "probabilities, and 0 for logits and raw scores.",
    .accepts = [](double /*threshold*/) { return true; },
    .needs_scores = true,
    .field = &Settings::threshold};

inline constexpr OptionInfo kBeta = {.name = "beta",
                                     .help = "How many times as much recall counts as precision.",
                                     .default_value = 1.0,
                                     .min = 0,
                                     .metrics = "fbeta",
                                     .harmless_if_unused = true,
                                     .field = &Settings::beta};

inline constexpr OptionInfo kMaxFpr = {
    .name = "max_fpr",
    .help = "The false positive rate up to which the area under the ROC curve is taken.",
    .default_value = 0.1,
    .min = 1e-12,
    .max = 1,
    .metrics = "partial_auc"};

inline constexpr OptionInfo kTopShare = {
    .name = "top_share",
    .help = "The share of the rows, by weight, that is taken from the highest score down.",
    .default_value = 0.1,
    .min = 1e-12,
    .max = 1,
    .metrics = "gain lift"};

inline constexpr std::array kBinaryOptions = {&internal::kScoreKindOption,
                                              &kThreshold,
                                              &kBeta,
                                              &internal::kBinsOption,
                                              &internal::kBinsFromOption,
                                              &kMaxFpr,
                                              &kTopShare,
                                              &internal::kCalibrationBinsOption,
                                              &internal::kIgnoreOption,
                                              &internal::kClipOption};
inline constexpr std::string_view kBinaryAlwaysStored = "score_kind threshold beta bins";

// Sets the threshold's default, and checks that it suits the kind of score.
absl::Status CompleteBinary(const NamedOptions& given, Settings& settings);

}  // namespace tallymark::tasks

#endif  // TALLYMARK_TASKS_BINARY_OPTIONS_H_
