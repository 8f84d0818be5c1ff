// The declarations of the options of a Tally and a Monitor.

#include "named_options.h"

#include <array>

#include "tallymark/monitor.h"
#include "tallymark/slice_options.h"
#include "tallymark/times.h"

namespace tallymark {
namespace {

constexpr OptionInfo kBy = {
    .name = "by",
    .type = OptionType::kList,
    .help =
        "The names to slice the rows by. Each combination of their values is a slice, with "
        "metrics of its own."};
constexpr OptionInfo kMaxSlicesOption = {
    .name = "max_slices",
    .type = OptionType::kWhole,
    .help = "The cap on slices. The rows of any further slice go to an overflow slice.",
    .default_value = 10000.0,
    .min = 1,
    .max = kMaxSlices};
constexpr OptionInfo kWindow = {.name = "window",
                                .type = OptionType::kDuration,
                                .help = "The length of each time window, such as 1h or 1d."};
constexpr OptionInfo kStep = {
    .name = "step",
    .type = OptionType::kDuration,
    .help =
        "The time between the ends of windows. The default is the window, so that windows do "
        "not overlap."};
constexpr OptionInfo kLateness = {
    .name = "lateness",
    .type = OptionType::kDuration,
    .help = "How long past its end a window stays open for rows that come out of order."};
constexpr OptionInfo kLast = {
    .name = "last",
    .type = OptionType::kWhole,
    .help = "In place of time windows, keep this many of the latest rows.",
    .min = 1};
constexpr OptionInfo kEvery = {
    .name = "every",
    .type = OptionType::kWhole,
    .help = "Report the latest rows each time this many more have come. The default is `last`.",
    .min = 1};
constexpr OptionInfo kMaxAhead = {
    .name = "max_ahead",
    .type = OptionType::kDuration,
    .help = "Reject a row whose time is this far ahead of the system's clock.",
    .default_value = "10m"};
constexpr OptionInfo kWait = {.name = "wait",
                              .type = OptionType::kDuration,
                              .help = "How long a prediction waits for the label with its id."};
constexpr OptionInfo kMaxPending = {
    .name = "max_pending",
    .type = OptionType::kWhole,
    .help = "The most predictions and labels that wait at once. Past it, the oldest is evicted.",
    .default_value = 1e6,
    .min = 1};
constexpr OptionInfo kDefaultLabel = {
    .name = "default_label", .help = "The truth of a prediction whose label does not come."};
constexpr OptionInfo kAlerts = {
    .name = "alerts",
    .type = OptionType::kList,
    .help =
        "A rule for each window that closes, such as 'rmse>3', 'recall<0.8,rows>=500', 'rows<1', "
        "'rejected>100', 'roc_auc<saved(FILE)-0.05' or 'rmse>1.25*ago(1d) for 3 windows'. With "
        "`intervals`, 'rmse_ci_lower>3' asks that the whole interval is above 3.",
    .separator = ';'};
constexpr OptionInfo kMinRows = {.name = "min_rows",
                                 .type = OptionType::kWhole,
                                 .help = "The fewest rows on which an alert tests a metric.",
                                 .default_value = 1.0,
                                 .min = 1};
constexpr OptionInfo kCheckpoint = {
    .name = "checkpoint",
    .type = OptionType::kText,
    .help = "Keep the open windows in this file, and resume from it after a restart."};

// Sets the fields of a struct from the options that were given, and keeps the first failure.
class Fields {
 public:
  Fields(const NamedOptions& given, OptionList declared) : read_(ReadOptions(given, declared)) {}

  template <class T>
  void Set(std::optional<T>& field, const OptionInfo& option) {
    if (!read_.ok() || !read_->contains(option.name)) return;
    const OptionValue value = ValueOf(option, *read_);
    if constexpr (std::is_same_v<T, absl::Duration>) {
      if ((field = ReadDuration(value.text()))) return;
      read_ = absl::InvalidArgumentError(
          text::Cat("`", option.name, "` must be a duration, such as 30s, 5m, 1h30m or 1d, but is ",
                    text::Quoted(value.text())));
    } else if constexpr (std::is_arithmetic_v<T>) {
      field = static_cast<T>(value.number());
    } else {
      field = value.text();
    }
  }
  void Set(std::vector<std::string>& field, const OptionInfo& option) {
    if (read_.ok()) field = ValueOf(option, *read_).list();
  }

  // These are the options that both structs have.
  void SetLayout(auto& options) {
    Set(options.by, kBy);
    Set(options.max_slices, kMaxSlicesOption);
    Set(options.window, kWindow);
    Set(options.step, kStep);
    Set(options.lateness, kLateness);
    Set(options.last, kLast);
  }

  const absl::Status& status() const { return read_.status(); }

 private:
  absl::StatusOr<NamedOptions> read_;
};

}  // namespace

OptionList TallyOptions::Declared() {
  static constexpr std::array kAll = {&kBy,   &kMaxSlicesOption, &kWindow,
                                      &kStep, &kLateness,        &kLast};
  return kAll;
}

absl::StatusOr<TallyOptions> TallyOptions::From(const NamedOptions& options) {
  TallyOptions own;
  Fields fields(options, Declared());
  fields.SetLayout(own);
  TALLYMARK_RETURN_IF_ERROR(fields.status());
  return own;
}

OptionList MonitorOptions::Declared() {
  static constexpr std::array kAll = {
      &kWindow,          &kStep, &kLateness,   &kMaxAhead,     &kLast,   &kEvery,   &kBy,
      &kMaxSlicesOption, &kWait, &kMaxPending, &kDefaultLabel, &kAlerts, &kMinRows, &kCheckpoint};
  return kAll;
}

absl::StatusOr<MonitorOptions> MonitorOptions::From(const NamedOptions& options) {
  MonitorOptions own;
  Fields fields(options, Declared());
  fields.SetLayout(own);
  fields.Set(own.max_ahead, kMaxAhead);
  fields.Set(own.every, kEvery);
  fields.Set(own.wait, kWait);
  fields.Set(own.max_pending, kMaxPending);
  fields.Set(own.default_label, kDefaultLabel);
  fields.Set(own.alerts, kAlerts);
  fields.Set(own.min_rows, kMinRows);
  fields.Set(own.checkpoint, kCheckpoint);
  TALLYMARK_RETURN_IF_ERROR(fields.status());
  return own;
}

std::optional<MonitorOptions::Truth> MonitorOptions::DefaultTruth() const {
  if (default_class) return *default_class;
  if (default_label) return *default_label;
  return std::nullopt;
}

void MonitorOptions::SetDefaultTruth(const Truth& truth) {
  default_label.reset();
  default_class.reset();
  if (const auto* number = std::get_if<double>(&truth)) default_label = *number;
  if (const auto* name = std::get_if<std::string>(&truth)) default_class = *name;
}

absl::Duration internal::DefaultMaxAhead() { return *ReadDuration(kMaxAhead.Default().text()); }

absl::StatusOr<AnyAccumulator> internal::AccumulatorFrom(NamedOptions options, OptionList taken) {
  const auto named = options.extract("task");
  if (!named) return absl::InvalidArgumentError("name the task, such as binary, with `task`");
  TALLYMARK_ASSIGN_OR_RETURN(task, FindTask(named.mapped().ToString()));
  // The task itself has a better message for an option of another task.
  NamedOptions unknown = options;
  for (const TaskInfo* each : Tasks()) TakeOptions(unknown, each->AllOptions());
  std::vector<const OptionInfo*> known = task->AllOptions();
  known.insert(known.end(), taken.begin(), taken.end());
  TALLYMARK_RETURN_IF_ERROR(ReadOptions(unknown, known).status());
  return AnyAccumulator::Create(task->name, options);
}

}  // namespace tallymark
