#ifndef TALLYMARK_TASKS_REGRESSION_OPTIONS_H_
#define TALLYMARK_TASKS_REGRESSION_OPTIONS_H_

// The options of regression, for one model or for two.

#include <array>
#include <cmath>

#include "engine/settings.h"

namespace tallymark::tasks {

inline constexpr OptionInfo kQuantile = {
    .name = "quantile",
    .help = "The quantile that the model predicts, from 0 to 1.",
    .default_value = 0.5,
    .min = 0,
    .max = 1,
    .metrics = "mean_pinball_loss",
    .field = &Settings::quantile};

inline constexpr OptionInfo kHuberDelta = {
    .name = "huber_delta",
    .help = "The size of error past which the Huber loss grows linearly.",
    .default_value = 1.0,
    .accepts = [](double delta) { return delta > 0 && std::isfinite(delta); },
    .range = "positive and finite",
    .metrics = "huber_loss",
    .field = &Settings::huber_delta};

inline constexpr OptionInfo kTweediePower = {
    .name = "tweedie_power",
    .help = "The power of the Tweedie distribution: 0 is normal, 1 is Poisson and 2 is gamma.",
    .default_value = 0.0,
    .accepts = [](double power) { return std::abs(power) <= 100 && (power <= 0 || power >= 1); },
    .range = "from -100 to 0, or from 1 to 100",
    .metrics = "mean_tweedie_deviance",
    .field = &Settings::tweedie_power};

inline constexpr std::array kRegressionOptions = {&kQuantile, &kHuberDelta, &kTweediePower,
                                                  &internal::kBinsOption, &internal::kIgnoreOption};

}  // namespace tallymark::tasks

#endif  // TALLYMARK_TASKS_REGRESSION_OPTIONS_H_
