#ifndef TALLYMARK_ENGINE_SETTINGS_H_
#define TALLYMARK_ENGINE_SETTINGS_H_

// Checking, comparing and encoding the options that are not metrics.

#include <string_view>

#include "absl/status/statusor.h"
#include "tallymark/encoding.h"
#include "tallymark/options.h"

namespace tallymark::internal {

Settings DefaultSettings(Task task);

absl::StatusOr<Settings> SettingsOf(const RegressionOptions& options);
absl::StatusOr<Settings> SettingsOf(const BinaryOptions& options);
absl::StatusOr<Settings> SettingsOf(const MulticlassOptions& options);

// Says how two settings of one task differ, if they do.
absl::Status Match(const Settings& a, const Settings& b);

void Encode(const Settings& settings, Encoder& out);
absl::StatusOr<Settings> DecodeSettings(Task task, Decoder& in);

// The status for a state that has something this program does not know.
absl::Status UnknownInState(std::string_view what, std::string_view name);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_SETTINGS_H_
