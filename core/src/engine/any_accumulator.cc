#include "tallymark/any_accumulator.h"

#include <algorithm>

#include "engine/families.h"
#include "engine/settings.h"
#include "tallymark/errors.h"

namespace tallymark {

using text::Cat;

namespace {

// Several cutoffs are kept only in the names of the metrics, beside the option's default. One
// cutoff would be read back as the option's own value, and so make another state.
OptionValue WithCutoffs(const OptionInfo& option, OptionValue stored, const TaskInfo& task,
                        const OptionValue::List& chosen) {
  if (!option.several || stored != option.Default()) return stored;
  OptionValue::Numbers cutoffs;
  for (size_t index = 0; index < task.metrics.infos.size(); ++index) {
    if (task.metrics.formulas[index].cutoff_option != option.name) continue;
    for (const std::string& name : chosen) {
      if (name == task.metrics.infos[index].name) return stored;
      if (const auto k = internal::CutoffIn(name, task.metrics.infos[index])) cutoffs.push_back(*k);
    }
  }
  return cutoffs.size() > 1 ? option.Read(std::move(cutoffs)).value() : stored;
}

}  // namespace

absl::StatusOr<AnyAccumulator> AnyAccumulator::Create(std::string_view task,
                                                      const NamedOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(info, FindTask(task));
  const TaskInfo* several = info->WithSeveralTruths();
  const bool lists_outputs =
      several != nullptr && options.contains(several->columns.front().parts->name);
  TALLYMARK_ASSIGN_OR_RETURN(state,
                             internal::State::Create(lists_outputs ? *several : *info, options));
  return AnyAccumulator(std::move(state));
}

absl::StatusOr<AnyAccumulator> AnyAccumulator::Parse(std::string_view bytes) {
  internal::EarlierParts none;
  return ParseAfter(none, bytes);
}

absl::StatusOr<AnyAccumulator> AnyAccumulator::ParseAfter(internal::EarlierParts& earlier,
                                                          std::string_view bytes) {
  TALLYMARK_ASSIGN_OR_RETURN(envelope, Unseal(bytes));
  const absl::StatusOr<const TaskInfo*> info = FindTask(envelope.kind);
  if (!info.ok()) {
    return absl::UnimplementedError(
        Cat("the state is too new, or is not an accumulator: its kind is ",
            text::Quoted(envelope.kind)));
  }
  TALLYMARK_ASSIGN_OR_RETURN(state, internal::State::ParseAfter(earlier, **info, bytes));
  return AnyAccumulator(std::move(state));
}

absl::StatusOr<AnyAccumulator> AnyAccumulator::Narrow(
    const std::vector<std::string>& metrics) const {
  TALLYMARK_ASSIGN_OR_RETURN(state, state_.Narrow(metrics));
  return AnyAccumulator(std::move(state));
}

absl::Status AnyAccumulator::CheckUsed(const NamedOptions& options) const {
  const std::vector<MetricInfo> chosen = metrics();
  for (const OptionInfo* option : task().options) {
    if (!options.contains(option->name)) continue;
    if (option->needs_scores && settings().score_kind == ScoreKind::kLabel) {
      return absl::InvalidArgumentError(
          Cat("`", option->name, "` needs scores, but the predictions are labels"));
    }
    const std::vector<std::string_view> shaped = text::Words(option->metrics);
    const auto is_shaped = [&](const MetricInfo& metric) { return option->Shapes(metric); };
    if (shaped.empty() || option->harmless_if_unused || std::ranges::any_of(chosen, is_shaped))
      continue;
    const std::string fault = std::ranges::any_of(task().metrics.infos, is_shaped)
                                  ? "`metrics` does not name"
                                  : Cat(task().name, " does not have");
    return absl::InvalidArgumentError(
        Cat("`", option->name, "` is for ", text::Join(shaped, " or "), ", which ", fault));
  }
  return absl::OkStatus();
}

NamedOptions AnyAccumulator::options() const {
  OptionValue::List names;
  for (const MetricInfo& metric : metrics()) names.emplace_back(metric.name);
  NamedOptions all = {{std::string(internal::kMetricsOption.name), names}};
  for (const OptionInfo* option : task().AllOptions()) {
    if (option == &internal::kMetricsOption || option == &internal::kIntervalsOption) continue;
    if (OptionValue value = settings().Get(*option); value.has_value())
      all.emplace(option->name, WithCutoffs(*option, std::move(value), task(), names));
  }
  return all;
}

}  // namespace tallymark
