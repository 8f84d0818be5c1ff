// A state's options, as docs/format.md specifies them.

#include <algorithm>
#include <map>

#include "engine/settings.h"
#include "exact/double_bits.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

bool IsIn(Tasks tasks, Task task) { return (tasks & Only(task)) != 0; }

// The options that a state holds, by name.
std::map<std::string_view, Encoder> Encoded(const Settings& settings) {
  const Settings defaults;
  std::map<std::string_view, Encoder> options;
  for (const auto& [name, value, tasks, always] : kRealOptions) {
    if (IsIn(always, settings.task) || Bits(settings.*value) != Bits(defaults.*value))
      options[name].Double(settings.*value);
  }
  for (const auto& [name, value, tasks, always] : kWholeOptions) {
    if (IsIn(always, settings.task) || settings.*value != defaults.*value)
      options[name].Unsigned(settings.*value);
  }
  if (settings.confidence) options["confidence"].Double(*settings.confidence);
  if (settings.task != Task::kRegression) options["score_kind"].Bytes(Name(settings.score_kind));
  if (settings.task == Task::kMulticlass) {
    options["classes"].Unsigned(settings.classes.size());
    for (const std::string& name : settings.classes) options["classes"].Bytes(name);
  }
  return options;
}

absl::Status DecodeOption(std::string_view name, Decoder in, Settings& settings) {
  const auto is_it = [&](const auto& option) {
    return option.name == name && IsIn(option.tasks, settings.task);
  };
  if (const auto* real = std::ranges::find_if(kRealOptions, is_it); real != kRealOptions.end()) {
    settings.*real->value = in.Double();
  } else if (const auto* whole = std::ranges::find_if(kWholeOptions, is_it);
             whole != kWholeOptions.end()) {
    settings.*whole->value = static_cast<uint32_t>(in.Unsigned());
  } else if (name == "confidence") {
    settings.confidence = in.Double();
  } else if (name == "classes" && settings.task == Task::kMulticlass) {
    for (size_t count = in.Length(); count > 0; --count) settings.classes.emplace_back(in.Bytes());
  } else if (name == "score_kind" && settings.task != Task::kRegression) {
    const std::string_view kind_name = in.Bytes();
    const std::optional<ScoreKind> kind = ScoreKindNamed(kind_name);
    if (!kind) return UnknownInState("score kind", kind_name);
    settings.score_kind = *kind;
  } else {
    return UnknownInState("option", name);
  }
  return in.Finish();
}

}  // namespace

void Encode(const Settings& settings, Encoder& out) {
  std::map<std::string_view, Encoder> options = Encoded(settings);
  out.Unsigned(options.size());
  for (auto& [name, value] : options) {
    out.Bytes(name);
    out.Bytes(std::move(value).Finish());
  }
}

absl::StatusOr<Settings> DecodeSettings(Task task, Decoder& in) {
  Settings settings = DefaultSettings(task);
  for (size_t count = in.Length(); count > 0; --count) {
    const std::string_view name = in.Bytes();
    const Decoder value(in.Bytes());
    if (!in.ok()) return in.Finish();
    TALLYMARK_RETURN_IF_ERROR(DecodeOption(name, value, settings));
  }
  absl::StatusOr<Settings> checked = Checked(std::move(settings));
  if (!checked.ok()) return DamagedState(Message(checked.status()));
  return checked;
}

absl::Status UnknownInState(std::string_view what, std::string_view name) {
  return absl::UnimplementedError(
      Cat("the state has the ", what, " ", Quoted(name),
          ", which is unknown here: it is too new, or comes from another set of metrics"));
}

}  // namespace tallymark::internal
