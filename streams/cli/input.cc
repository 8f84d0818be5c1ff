#include "cli/input.h"

#include "cli/console.h"
#include "tallymark/internal/status.h"

namespace tallymark::cli {
namespace {

using internal::Cat;

absl::StatusOr<double> NumberFlag(std::string_view flag, const std::string& text) {
  if (const std::optional<double> number = readers::PlainNumber(text)) return *number;
  return absl::InvalidArgumentError(Cat(flag, ": ", internal::Quoted(text), " is not a number"));
}

absl::Status NoneOf(std::initializer_list<std::pair<std::string_view, bool>> flags,
                    std::string_view why) {
  for (const auto& [flag, given] : flags) {
    if (given) return absl::InvalidArgumentError(Cat(flag, " ", why));
  }
  return absl::OkStatus();
}

absl::StatusOr<AnyAccumulator> MakeRegression(const InputFlags& flags) {
  TALLYMARK_RETURN_IF_ERROR(NoneOf({{"--score", flags.score.has_value()},
                                    {"--positive", flags.positive.has_value()},
                                    {"--score-kind", flags.score_kind.has_value()},
                                    {"--threshold", flags.threshold.has_value()},
                                    {"--beta", flags.beta.has_value()},
                                    {"--bins", flags.bins.has_value()}},
                                   "is for --task binary; regression takes --truth and --pred"));
  if (!flags.pred) return absl::InvalidArgumentError("name the column of predictions with --pred");
  return AnyAccumulator::From(Regression::Create({.metrics = flags.metrics}));
}

absl::StatusOr<AnyAccumulator> MakeBinary(const InputFlags& flags) {
  if (flags.pred.has_value() == flags.score.has_value()) {
    return absl::InvalidArgumentError(
        "give either --score, for a column of scores, or --pred, for predicted labels");
  }
  if (flags.positive && readers::IsMissing(readers::Trimmed(*flags.positive))) {
    return absl::InvalidArgumentError(Cat("--positive: ", internal::Quoted(*flags.positive),
                                          " stands for a missing value, so it cannot be a label"));
  }
  BinaryOptions options = {.metrics = flags.metrics, .bins = flags.bins.value_or(kDefaultBins)};
  if (flags.pred) {
    TALLYMARK_RETURN_IF_ERROR(NoneOf({{"--score-kind", flags.score_kind.has_value()},
                                      {"--threshold", flags.threshold.has_value()},
                                      {"--bins", flags.bins.has_value()}},
                                     "needs --score, since --pred gives labels"));
    options.score_kind = ScoreKind::kLabel;
  }
  if (flags.score_kind) options.score_kind = ScoreKindNamed(*flags.score_kind).value();
  if (flags.threshold) {
    TALLYMARK_ASSIGN_OR_RETURN(threshold, NumberFlag("--threshold", *flags.threshold));
    options.threshold = threshold;
  }
  if (flags.beta) {
    TALLYMARK_ASSIGN_OR_RETURN(beta, NumberFlag("--beta", *flags.beta));
    options.beta = beta;
  }
  return AnyAccumulator::From(Binary::Create(options));
}

}  // namespace

absl::StatusOr<Input> Input::From(const InputFlags& flags) {
  const absl::StatusOr<AnyAccumulator> empty =
      flags.task == Name(Task::kBinary) ? MakeBinary(flags) : MakeRegression(flags);
  if (!empty.ok()) return UsageError(internal::Message(empty.status()));
  readers::Schema schema;
  schema.settings = empty->settings();
  schema.truth = flags.truth;
  schema.prediction = flags.pred ? *flags.pred : *flags.score;
  schema.weight = flags.weight;
  schema.positive = flags.positive;
  if (flags.decimal)
    schema.decimal =
        flags.decimal == "comma" ? readers::DecimalMark::kComma : readers::DecimalMark::kPoint;
  return Input{*empty, schema};
}

}  // namespace tallymark::cli
