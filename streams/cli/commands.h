#ifndef TALLYMARK_CLI_COMMANDS_H_
#define TALLYMARK_CLI_COMMANDS_H_

#include "absl/status/status.h"
#include "cli/flags.h"

namespace tallymark::cli {

absl::Status Run(const CompareFlags& flags);
absl::Status Run(const CurveFlags& flags);
absl::Status Run(const EvalFlags& flags);
absl::Status Run(const MergeFlags& flags);
absl::Status Run(const MetricsFlags& flags);
absl::Status Run(const ReportFlags& flags);
absl::Status Run(const ThresholdFlags& flags);
absl::Status Run(const WatchFlags& flags);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_COMMANDS_H_
