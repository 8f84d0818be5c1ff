#include "cli/input.h"

#include "cli/accumulator_flags.h"
#include "cli/console.h"
#include "cli/flag_values.h"
#include "dynamic/variants.h"
#include "readers/times.h"
#include "tallymark/internal/status.h"

namespace tallymark::cli {
namespace {

using internal::Cat;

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
                {"--time-unit", flags.time_unit},
                {"--time-format", flags.time_format}},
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
    if (truth.ok() && !accumulator.Check(settings.paired ? AnyRow(PairedRow(*truth, 0, 0))
                                                         : AnyRow(NumericRow(*truth, 0))))
      return std::optional<Truth>(*truth);
  }
  return UsageError(
      Cat("--default-label: ", internal::Quoted(*flags.default_label), " is not a valid truth"));
}

absl::StatusOr<readers::Dialect> DialectOf(const InputFlags& flags) {
  if (!flags.encoding || readers::SameWord(*flags.encoding, "utf-8") ||
      readers::SameWord(*flags.encoding, "utf8"))
    return readers::Dialect{std::nullopt, flags.row_names};
  TALLYMARK_RETURN_IF_ERROR(
      internal::InContext("--encoding", readers::Transcoder::From(*flags.encoding).status()));
  return readers::Dialect{flags.encoding, flags.row_names};
}

absl::StatusOr<readers::Schema> SchemaOf(const InputFlags& flags, const Settings& settings) {
  readers::Schema schema;
  schema.settings = settings;
  schema.truth = flags.truth;
  schema.has_class_scores = !settings.classes.empty();
  if (!schema.has_class_scores) schema.prediction = flags.pred ? flags.pred : flags.score;
  schema.rival = flags.versus;
  schema.weight = flags.weight;
  schema.time = flags.time;
  schema.id = flags.id;
  schema.keys = flags.by;
  schema.positive = flags.positive;
  if (flags.decimal)
    schema.decimal =
        flags.decimal == "comma" ? readers::DecimalMark::kComma : readers::DecimalMark::kPoint;
  if (flags.time_unit) schema.time_unit = readers::ReadDuration("1" + *flags.time_unit).value();
  if (flags.time_format) {
    TALLYMARK_RETURN_IF_ERROR(
        NoneOf({{"--time-unit", flags.time_unit}}, "does not go with --time-format"));
    absl::StatusOr<readers::TimeFormat> format = readers::TimeFormat::Of(*flags.time_format);
    TALLYMARK_RETURN_IF_ERROR(internal::InContext("--time-format", format.status()));
    schema.time_format = *std::move(format);
  }
  return schema;
}

}  // namespace

absl::StatusOr<Input> Input::From(const InputFlags& flags) {
  TALLYMARK_ASSIGN_OR_RETURN(accumulator, BlamingUsage(MakeAccumulator(flags)));
  TALLYMARK_ASSIGN_OR_RETURN(empty, BlamingUsage(WithSlices(flags, accumulator)));
  TALLYMARK_ASSIGN_OR_RETURN(windows, WindowsOf(flags));
  TALLYMARK_ASSIGN_OR_RETURN(default_label, DefaultLabel(flags, accumulator));
  TALLYMARK_ASSIGN_OR_RETURN(dialect, BlamingUsage(DialectOf(flags)));
  TALLYMARK_ASSIGN_OR_RETURN(schema, BlamingUsage(SchemaOf(flags, accumulator.settings())));
  return Input{empty, dialect, schema, windows, default_label};
}

}  // namespace tallymark::cli
