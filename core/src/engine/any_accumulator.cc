#include "tallymark/any_accumulator.h"

#include <algorithm>

#include "engine/settings.h"
#include "tallymark/errors.h"

namespace tallymark {

using text::Cat;

absl::StatusOr<AnyAccumulator> AnyAccumulator::Create(std::string_view task,
                                                      const NamedOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(info, FindTask(task));
  TALLYMARK_ASSIGN_OR_RETURN(state, internal::State::Create(*info, options));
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
  NamedOptions all = {{std::string(internal::kMetricsOption.name), std::move(names)}};
  for (const OptionInfo* option : task().AllOptions()) {
    if (option == &internal::kMetricsOption || option == &internal::kIntervalsOption) continue;
    if (OptionValue value = settings().Get(*option); value.has_value())
      all.emplace(option->name, std::move(value));
  }
  return all;
}

}  // namespace tallymark
