#include "cli/input.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "cli/console.h"
#include "cli/flag_values.h"
#include "cli/variants.h"
#include "readers/times.h"
#include "tallymark/internal/status.h"

namespace tallymark::cli {
namespace {

using internal::Cat;

absl::StatusOr<AnyAccumulator> MakeRegression(const InputFlags& flags) {
  TALLYMARK_RETURN_IF_ERROR(
      NoneOf({{"--score", flags.score},
              {"--positive", flags.positive},
              {"--score-kind", flags.score_kind},
              {"--threshold", flags.threshold},
              {"--beta", flags.beta},
              {"--bins", flags.bins}},
             "is for classifiers, as with --task binary; regression takes --truth and --pred"));
  if (!flags.pred) return UsageError("name the column of predictions with --pred");
  return Wrap<AnyAccumulator>(Regression::Create({.metrics = flags.metrics}));
}

absl::Status CheckPredictionColumns(const InputFlags& flags) {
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
  TALLYMARK_RETURN_IF_ERROR(NoneOf(
      {{"--positive", flags.positive}, {"--threshold", flags.threshold}, {"--beta", flags.beta}},
      "is for --task binary"));
  TALLYMARK_RETURN_IF_ERROR(CheckPredictionColumns(flags));
  TALLYMARK_ASSIGN_OR_RETURN(bins, CountFlag("--bins", flags.bins, kDefaultBins));
  TALLYMARK_ASSIGN_OR_RETURN(top_k, CountFlag("--top-k", flags.top_k, MulticlassOptions().top_k));
  MulticlassOptions options = {.metrics = flags.metrics,
                               .top_k = static_cast<uint32_t>(top_k),
                               .bins = static_cast<uint32_t>(bins)};
  if (flags.score) options.classes = absl::StrSplit(*flags.score, ',');
  for (std::string& name : options.classes) absl::StripAsciiWhitespace(&name);
  if (flags.score_kind) options.score_kind = ScoreKindNamed(*flags.score_kind);
  return Wrap<AnyAccumulator>(Multiclass::Create(options));
}

absl::StatusOr<AnyAccumulator> MakeBinary(const InputFlags& flags) {
  TALLYMARK_RETURN_IF_ERROR(CheckPredictionColumns(flags));
  if (flags.positive && readers::IsMissing(readers::Trimmed(*flags.positive))) {
    return UsageError(Cat("--positive: ", internal::Quoted(*flags.positive),
                          " stands for a missing value, so it cannot be a label"));
  }
  TALLYMARK_ASSIGN_OR_RETURN(bins, CountFlag("--bins", flags.bins, kDefaultBins));
  TALLYMARK_ASSIGN_OR_RETURN(beta, NumberFlag("--beta", flags.beta, 1));
  TALLYMARK_ASSIGN_OR_RETURN(threshold, NumberFlag("--threshold", flags.threshold, 0));
  BinaryOptions options = {
      .metrics = flags.metrics, .beta = beta, .bins = static_cast<uint32_t>(bins)};
  if (flags.threshold) options.threshold = threshold;
  if (flags.score_kind) options.score_kind = ScoreKindNamed(*flags.score_kind).value();
  if (flags.pred) options.score_kind = ScoreKind::kLabel;
  return Wrap<AnyAccumulator>(Binary::Create(options));
}

absl::StatusOr<AnyAccumulator> MakeAccumulator(const InputFlags& flags) {
  if (flags.task == Name(Task::kMulticlass)) return MakeMulticlass(flags);
  TALLYMARK_RETURN_IF_ERROR(NoneOf({{"--top-k", flags.top_k}}, "is for --task multiclass"));
  return flags.task == Name(Task::kBinary) ? MakeBinary(flags) : MakeRegression(flags);
}

absl::StatusOr<AnyState> WithSlices(const InputFlags& flags, const AnyAccumulator& accumulator) {
  if (flags.by.empty()) {
    TALLYMARK_RETURN_IF_ERROR(NoneOf({{"--max-slices", flags.max_slices}}, "needs --by"));
    return AnyState(accumulator);
  }
  TALLYMARK_ASSIGN_OR_RETURN(
      cap, CountFlag("--max-slices", flags.max_slices, SliceOptions().max_slices));
  return Wrap<AnyState>(Sliced<AnyAccumulator>::Create({flags.by, cap}, accumulator));
}

absl::StatusOr<std::optional<WindowOptions>> WindowsOf(const InputFlags& flags) {
  if (!flags.time || !flags.window) {
    TALLYMARK_RETURN_IF_ERROR(
        NoneOf({{"--time", flags.time},
                {"--window", flags.window},
                {"--step", flags.step},
                {"--time-unit", flags.time_unit}},
               "is for time windows, which need both --time COL and --window D"));
    return std::optional<WindowOptions>();
  }
  TALLYMARK_ASSIGN_OR_RETURN(window, DurationFlag("--window", flags.window, {}));
  TALLYMARK_ASSIGN_OR_RETURN(step, DurationFlag("--step", flags.step, window));
  return std::optional(WindowOptions{window, step});
}

absl::StatusOr<std::optional<Truth>> DefaultLabel(const InputFlags& flags,
                                                  const AnyAccumulator& accumulator) {
  if (!flags.default_label) return std::optional<Truth>();
  if (!flags.id) return UsageError("--default-label needs --id");
  const Settings& settings = accumulator.settings();
  if (settings.task == Task::kMulticlass) {
    const absl::StatusOr<std::string> name =
        readers::ReadClass(*flags.default_label, settings.classes);
    if (name.ok()) return std::optional<Truth>(*name);
  } else {
    const absl::StatusOr<double> truth =
        settings.task == Task::kBinary
            ? readers::LabelReader(flags.positive).Read(*flags.default_label)
            : NumberFlag("--default-label", flags.default_label, 0);
    if (truth.ok() && !accumulator.Check(AnyRow(NumericRow(*truth, 0))))
      return std::optional<Truth>(*truth);
  }
  return UsageError(
      Cat("--default-label: ", internal::Quoted(*flags.default_label), " is not a valid truth"));
}

readers::Schema SchemaOf(const InputFlags& flags, const Settings& settings) {
  readers::Schema schema;
  schema.settings = settings;
  schema.truth = flags.truth;
  schema.has_class_scores = !settings.classes.empty();
  if (!schema.has_class_scores) schema.prediction = flags.pred ? flags.pred : flags.score;
  schema.weight = flags.weight;
  schema.time = flags.time;
  schema.id = flags.id;
  schema.keys = flags.by;
  schema.positive = flags.positive;
  if (flags.decimal)
    schema.decimal =
        flags.decimal == "comma" ? readers::DecimalMark::kComma : readers::DecimalMark::kPoint;
  if (flags.time_unit) schema.time_unit = readers::ReadDuration("1" + *flags.time_unit).value();
  return schema;
}

}  // namespace

absl::StatusOr<Input> Input::From(const InputFlags& flags) {
  TALLYMARK_ASSIGN_OR_RETURN(accumulator, BlamingUsage(MakeAccumulator(flags)));
  TALLYMARK_ASSIGN_OR_RETURN(empty, BlamingUsage(WithSlices(flags, accumulator)));
  TALLYMARK_ASSIGN_OR_RETURN(windows, WindowsOf(flags));
  TALLYMARK_ASSIGN_OR_RETURN(default_label, DefaultLabel(flags, accumulator));
  return Input{empty, SchemaOf(flags, accumulator.settings()), windows, default_label};
}

}  // namespace tallymark::cli
