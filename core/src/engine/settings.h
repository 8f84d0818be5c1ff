#ifndef TALLYMARK_ENGINE_SETTINGS_H_
#define TALLYMARK_ENGINE_SETTINGS_H_

// Checking, comparing and encoding the options that are not metrics.

#include <string_view>

#include <array>

#include "absl/status/statusor.h"
#include "tallymark/encoding.h"
#include "tallymark/options.h"

namespace tallymark::internal {

// A set of tasks.
using Tasks = unsigned;
constexpr Tasks Only(Task task) { return 1U << static_cast<unsigned>(task); }
inline constexpr Tasks kClassifiers = Only(Task::kBinary) | Only(Task::kMulticlass);

template <class T>
struct NumericOption {
  std::string_view name;
  T Settings::*value;
  Tasks tasks;  // that have it
  // Those whose states hold it even at its default. For a new option there are
  // none, so that existing states keep their bytes.
  Tasks always = 0;
};

inline constexpr auto kRealOptions = std::to_array<NumericOption<double>>({
    {"threshold", &Settings::threshold, Only(Task::kBinary), Only(Task::kBinary)},
    {"beta", &Settings::beta, Only(Task::kBinary), Only(Task::kBinary)},
    {"quantile", &Settings::quantile, Only(Task::kRegression)},
    {"huber_delta", &Settings::huber_delta, Only(Task::kRegression)},
    {"tweedie_power", &Settings::tweedie_power, Only(Task::kRegression)},
});

inline constexpr auto kWholeOptions = std::to_array<NumericOption<uint32_t>>({
    {"bins", &Settings::bins, kClassifiers | Only(Task::kRegression), kClassifiers},
    {"top_k", &Settings::top_k, Only(Task::kMulticlass), Only(Task::kMulticlass)},
    {"calibration_bins", &Settings::calibration_bins, kClassifiers},
});

Settings DefaultSettings(Task task);

// The same settings in canonical form, if they are in range.
absl::StatusOr<Settings> Checked(Settings settings);

absl::StatusOr<Settings> SettingsOf(const RegressionOptions& options);
absl::StatusOr<Settings> SettingsOf(const BinaryOptions& options);
absl::StatusOr<Settings> SettingsOf(const MulticlassOptions& options);

// Each way in which two settings of one task differ.
std::vector<std::string> Differences(const Settings& a, const Settings& b);
// Fails with the first of them.
absl::Status Match(const Settings& a, const Settings& b);

void Encode(const Settings& settings, Encoder& out);
absl::StatusOr<Settings> DecodeSettings(Task task, Decoder& in);

// The status for a state that has something this program does not know.
absl::Status UnknownInState(std::string_view what, std::string_view name);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_SETTINGS_H_
