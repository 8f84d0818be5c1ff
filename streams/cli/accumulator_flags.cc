#include "cli/accumulator_flags.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "cli/flag_values.h"
#include "dynamic/variants.h"
#include "readers/cells.h"
#include "tallymark/internal/status.h"

namespace tallymark::cli {
namespace {

using internal::Cat;

// These leave an option as it is unless its flag is given.

template <class Real>
absl::Status Set(Real& option, std::string_view name, const Flag& flag) {
  TALLYMARK_ASSIGN_OR_RETURN(number, NumberFlag(name, flag, 0));
  if (flag) option = number;
  return absl::OkStatus();
}

absl::Status Set(uint32_t& option, std::string_view name, const Flag& flag) {
  TALLYMARK_ASSIGN_OR_RETURN(count, CountFlag(name, flag, option));
  option = static_cast<uint32_t>(count);
  return absl::OkStatus();
}

absl::Status FirstFailure(std::initializer_list<absl::Status> statuses) {
  for (const absl::Status& status : statuses) TALLYMARK_RETURN_IF_ERROR(status);
  return absl::OkStatus();
}

// Adds the options of every task.
template <class Single, class Paired = Single>
absl::StatusOr<AnyAccumulator> Make(typename Single::Options options, const InputFlags& flags) {
  options.metrics = flags.metrics;
  options.intervals = flags.intervals;
  TALLYMARK_RETURN_IF_ERROR(Set(options.bins, "--bins", flags.bins));
  TALLYMARK_RETURN_IF_ERROR(Set(options.confidence, "--confidence", flags.confidence));
  return flags.versus ? Wrap<AnyAccumulator>(Paired::Create(options))
                      : Wrap<AnyAccumulator>(Single::Create(options));
}

absl::StatusOr<AnyAccumulator> MakeRegression(const InputFlags& flags) {
  RegressionOptions options;
  TALLYMARK_RETURN_IF_ERROR(FirstFailure({
      NoneOf({{"--score", flags.score},
              {"--positive", flags.positive},
              {"--score-kind", flags.score_kind},
              {"--threshold", flags.threshold},
              {"--beta", flags.beta},
              {"--calibration-bins", flags.calibration_bins}},
             "is for classifiers, as with --task binary; regression takes --truth and --pred"),
      Set(options.quantile, "--quantile", flags.quantile),
      Set(options.huber_delta, "--huber-delta", flags.huber_delta),
      Set(options.tweedie_power, "--tweedie-power", flags.tweedie_power),
  }));
  if (!flags.pred) return UsageError("name the column of predictions with --pred");
  return Make<Regression, PairedRegression>(options, flags);
}

absl::Status CheckClassifier(const InputFlags& flags) {
  TALLYMARK_RETURN_IF_ERROR(NoneOf({{"--quantile", flags.quantile},
                                    {"--huber-delta", flags.huber_delta},
                                    {"--tweedie-power", flags.tweedie_power}},
                                   "is for --task regression"));
  if (flags.pred.has_value() == flags.score.has_value())
    return UsageError("give either --score, for scores, or --pred, for predicted labels");
  if (flags.score) return absl::OkStatus();
  return NoneOf({{"--score-kind", flags.score_kind},
                 {"--threshold", flags.threshold},
                 {"--bins", flags.bins},
                 {"--top-k", flags.top_k}},
                "needs --score, since --pred gives labels");
}

absl::StatusOr<AnyAccumulator> MakeMulticlass(const InputFlags& flags) {
  MulticlassOptions options;
  TALLYMARK_RETURN_IF_ERROR(FirstFailure({
      NoneOf({{"--positive", flags.positive},
              {"--threshold", flags.threshold},
              {"--beta", flags.beta}},
             "is for --task binary"),
      NoneOf({{"--versus", flags.versus}}, "is for --task regression or binary"),
      CheckClassifier(flags),
      Set(options.top_k, "--top-k", flags.top_k),
      Set(options.calibration_bins, "--calibration-bins", flags.calibration_bins),
  }));
  if (flags.score) options.classes = absl::StrSplit(*flags.score, ',');
  for (std::string& name : options.classes) absl::StripAsciiWhitespace(&name);
  if (flags.score_kind) options.score_kind = ScoreKindNamed(*flags.score_kind);
  return Make<Multiclass>(options, flags);
}

absl::StatusOr<AnyAccumulator> MakeBinary(const InputFlags& flags) {
  BinaryOptions options;
  TALLYMARK_RETURN_IF_ERROR(FirstFailure({
      CheckClassifier(flags),
      Set(options.beta, "--beta", flags.beta),
      Set(options.threshold, "--threshold", flags.threshold),
      Set(options.calibration_bins, "--calibration-bins", flags.calibration_bins),
  }));
  if (flags.positive && readers::IsMissing(readers::Trimmed(*flags.positive))) {
    return UsageError(Cat("--positive: ", internal::Quoted(*flags.positive),
                          " stands for a missing value, so it cannot be a label"));
  }
  if (flags.score_kind) options.score_kind = ScoreKindNamed(*flags.score_kind).value();
  if (flags.pred) options.score_kind = ScoreKind::kLabel;
  return Make<Binary, PairedBinary>(options, flags);
}

absl::StatusOr<AnyAccumulator> MakeForTask(const InputFlags& flags) {
  if (flags.task == Name(Task::kMulticlass)) return MakeMulticlass(flags);
  TALLYMARK_RETURN_IF_ERROR(NoneOf({{"--top-k", flags.top_k}}, "is for --task multiclass"));
  return flags.task == Name(Task::kBinary) ? MakeBinary(flags) : MakeRegression(flags);
}

}  // namespace

absl::StatusOr<AnyAccumulator> MakeAccumulator(const InputFlags& flags) {
  TALLYMARK_ASSIGN_OR_RETURN(accumulator, MakeForTask(flags));
  // A flag whose metric is not among those chosen would do nothing.
  const Report report = accumulator.Compute();
  const auto used = [&](std::string_view name, const Flag& flag, std::string_view metric) {
    const auto is_it = [&](const Report::Entry& entry) {
      return entry.info.name.starts_with(metric);
    };
    if (std::ranges::any_of(report.metrics, is_it)) return absl::OkStatus();
    return NoneOf({{name, flag}}, Cat("is for ", metric, ", which --metrics does not name"));
  };
  TALLYMARK_RETURN_IF_ERROR(FirstFailure({
      used("--quantile", flags.quantile, "mean_pinball_loss"),
      used("--huber-delta", flags.huber_delta, "huber_loss"),
      used("--tweedie-power", flags.tweedie_power, "mean_tweedie_deviance"),
      used("--calibration-bins", flags.calibration_bins, "expected_calibration_error"),
  }));
  return accumulator;
}

}  // namespace tallymark::cli
