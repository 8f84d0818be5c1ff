#include "engine/settings.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "exact/default_float_mode.h"
#include "kernels/score_key.h"
#include "statistics/bin_edges.h"
#include "statistics/classifiers.h"
#include "tallymark/internal/bin_log.h"
#include "tallymark/internal/status.h"

namespace tallymark {
namespace internal {
namespace {

uint32_t WholeOf(const OptionValue& value) {
  return value.Is<std::string>() ? kUnlimited : static_cast<uint32_t>(value.number());
}

OptionValue ValueOfWhole(const OptionInfo& option, uint64_t whole) {
  return whole == kUnlimited && !option.unlimited.empty() ? OptionValue(option.unlimited) : whole;
}

// Puts fitted edges in the place of the scores that `bins_from` was given.
absl::Status FitEdges(Settings& settings) {
  const auto given = settings.others.extract(std::string(kBinsFromOption.name));
  if (!given) return absl::OkStatus();
  const OptionValue::Numbers& scores = given.mapped().numbers();
  if (scores.empty()) return absl::InvalidArgumentError("`bins_from` has no scores");
  if (settings.bins == kExactBins)
    return absl::InvalidArgumentError("give either `bins` exact or `bins_from`, not both");
  if (settings.score_kind == ScoreKind::kLabel)
    return absl::InvalidArgumentError("`bins_from` needs scores, but the predictions are labels");

  const DefaultFloatMode mode;
  const bool probability = HasProbabilityKeys(settings);
  BinLog reference;
  for (double score : scores) {
    if (probability && settings.clip && score >= -kClipMargin && score <= 1 + kClipMargin)
      score = std::clamp(score, 0.0, 1.0);
    if (probability && !IsBetweenZeroAnd(1, score)) {
      return absl::InvalidArgumentError(Cat("`bins_from` has the score ", score,
                                            ", which is not a probability; see `score_kind`"));
    }
    reference.AddRows(std::array{probability ? ProbabilityKey(score) : ScoreKey(score)},
                      std::array{0.0}, {});
  }
  settings.edges =
      std::make_shared<const BinEdges>(*reference.Sorted(), probability, settings.bins);
  return absl::OkStatus();
}

void Store(const OptionInfo& option, const OptionValue& value, Settings& settings) {
  std::visit(
      [&]<class Field>(Field field) {
        if constexpr (std::is_same_v<Field, std::monostate>) {
          settings.others.insert_or_assign(std::string(option.name), value);
        } else if constexpr (std::is_same_v<Field, ScoreKind Settings::*>) {
          settings.*field = *ScoreKindNamed(value.text());
        } else if constexpr (std::is_same_v<Field, OptionValue::List Settings::*>) {
          settings.*field = value.list();
        } else if constexpr (std::is_same_v<Field, bool Settings::*>) {
          settings.*field = value.flag();
        } else if constexpr (std::is_same_v<Field, std::optional<std::string> Settings::*>) {
          settings.*field = value.text();
        } else if constexpr (std::is_same_v<Field, uint32_t Settings::*>) {
          settings.*field = WholeOf(value);
        } else {
          settings.*field = value.number();
        }
      },
      option.field);
}

std::string Encoded(OptionType type, const OptionValue& value) {
  Encoder out;
  if (type == OptionType::kReal) {
    out.Double(value.number());
  } else if (type == OptionType::kWhole || type == OptionType::kFlag) {
    out.Unsigned(value.flag() ? 1 : WholeOf(value));
  } else if (type == OptionType::kNumbers) {
    out.Unsigned(value.numbers().size());
    for (const double each : value.numbers()) out.Double(each);
  } else if (type == OptionType::kList) {
    out.Unsigned(value.list().size());
    for (const std::string& each : value.list()) out.Bytes(each);
  } else {
    out.Bytes(value.text());
  }
  return std::move(out).Finish();
}

OptionValue Decoded(const OptionInfo& option, Decoder& in) {
  const OptionType type = option.type;
  if (type == OptionType::kReal) return in.Double();
  if (type == OptionType::kWhole) return ValueOfWhole(option, in.Unsigned());
  if (type == OptionType::kNumbers) {
    OptionValue::Numbers numbers;
    for (size_t count = in.Length(); count > 0 && in.ok(); --count) numbers.push_back(in.Double());
    return numbers;
  }
  if (type == OptionType::kFlag) return in.Unsigned() != 0;
  if (type != OptionType::kList) return in.Bytes();
  OptionValue::List list;
  for (size_t count = in.Length(); count > 0; --count) list.emplace_back(in.Bytes());
  return list;
}

// A list may be long, so only an entry that one of them lacks is named.
std::string DifferenceOf(const OptionValue& a, const OptionValue& b) {
  if (a.Is<OptionValue::Numbers>() || b.Is<OptionValue::Numbers>())
    return a.has_value() && b.has_value() ? "their values are not the same" : "only one has it";
  for (const auto& [ours, theirs] : {std::pair(&a, &b), {&b, &a}}) {
    const std::set<std::string_view> known(theirs->list().begin(), theirs->list().end());
    for (const std::string& each : ours->list()) {
      if (!known.contains(each)) return Cat("only one has ", Quoted(each));
    }
  }
  return Printable(Cat(a.ToString(), " and ", b.ToString()));
}

}  // namespace

OptionValue BinsValue(uint32_t bins) { return ValueOfWhole(kBinsOption, bins); }

std::vector<const OptionInfo*> StoredOptions(const TaskInfo& task) {
  std::vector<const OptionInfo*> stored(task.options.begin(), task.options.end());
  std::erase_if(stored, [](const OptionInfo* option) { return !IsStored(*option); });
  stored.insert(stored.end(), {&kClusterOption, &kConfidenceOption});
  return stored;
}

absl::StatusOr<Settings> SettingsOf(const TaskInfo& task, const NamedOptions& options) {
  Settings settings = {.task = task.task, .task_info = &task};
  if (ValueOf(kIntervalsOption, options).flag() || ValueOf(kClusterOption, options).flag())
    settings.confidence = kDefaultConfidence;
  for (const OptionInfo* option : StoredOptions(task)) {
    OptionValue value = ValueOf(*option, options);
    if (option->several && !value.Is<double>()) value = option->Default();
    if (value.has_value()) Store(*option, value, settings);
  }
  if (task.complete != nullptr) TALLYMARK_RETURN_IF_ERROR(task.complete(options, settings));
  TALLYMARK_RETURN_IF_ERROR(CompleteIntake(settings));
  TALLYMARK_RETURN_IF_ERROR(FitEdges(settings));
  return settings;
}

std::vector<std::string> Differences(const Settings& a, const Settings& b) {
  std::vector<std::string> found;
  for (const OptionInfo* option : StoredOptions(*a.task_info)) {
    const OptionValue ours = a.Get(*option);
    const OptionValue theirs = b.Get(*option);
    if (ours == theirs) continue;
    // A state without intervals has no confidence, but the option to blame is the flag.
    const bool one_lacks = option == &kConfidenceOption && ours.has_value() != theirs.has_value();
    found.push_back(Cat("the states differ in `", one_lacks ? kIntervalsOption.name : option->name,
                        "`: ", one_lacks ? "only one has them" : DifferenceOf(ours, theirs)));
  }
  return found;
}

// An option at its default is left out, so that a new option changes no existing state's bytes.
void Encode(const Settings& settings, WithEdges edges, Encoder& out) {
  const std::vector<std::string_view> always = Words(settings.task_info->always_stored);
  std::map<std::string_view, std::string> stored;
  for (const OptionInfo* option : StoredOptions(*settings.task_info)) {
    const OptionValue value = settings.Get(*option);
    if (value != option->Default() || std::ranges::count(always, option->name) > 0)
      stored[option->name] = Encoded(option->type, value);
  }
  if (settings.edges != nullptr && edges == WithEdges::kNo)
    stored[kBinsFromOption.name] = Encoded(OptionType::kNumbers, {});
  out.Unsigned(stored.size());
  for (const auto& [name, value] : stored) {
    out.Bytes(name);
    out.Bytes(value);
  }
}

absl::StatusOr<NamedOptions> DecodeOptions(const TaskInfo& task, Decoder& in) {
  const std::vector<const OptionInfo*> known = StoredOptions(task);
  NamedOptions options;
  for (size_t count = in.Length(); count > 0; --count) {
    const std::string_view name = in.Bytes();
    Decoder payload(in.Bytes());
    if (!in.ok()) return in.Finish();
    const auto option = std::ranges::find(known, name, &OptionInfo::name);
    if (option == known.end()) return UnknownInState("option", name);
    const OptionValue& value = options[std::string(name)] = Decoded(**option, payload);
    TALLYMARK_RETURN_IF_ERROR(payload.Finish());
    if (!(*option)->choices.empty() && !(*option)->Read(value).ok())
      return UnknownInState(name, value.text());
  }
  return options;
}

absl::Status UnknownInState(std::string_view what, std::string_view name) {
  return absl::UnimplementedError(
      Cat("the state has the ", what, " ", Quoted(name),
          ", which is unknown here: it is too new, or comes from another set of metrics"));
}

}  // namespace internal

OptionValue Settings::Get(const OptionInfo& option) const {
  if (edges != nullptr && option.name == internal::kBinsFromOption.name) {
    const internal::DefaultFloatMode mode;
    return edges->Scores();
  }
  return std::visit(
      [&]<class Field>(Field field) -> OptionValue {
        if constexpr (std::is_same_v<Field, std::monostate>) {
          return ValueOf(option, others);
        } else if constexpr (std::is_same_v<Field, ScoreKind Settings::*>) {
          return Name(this->*field);
        } else if constexpr (std::is_same_v<Field, uint32_t Settings::*>) {
          return internal::ValueOfWhole(option, this->*field);
        } else {
          return this->*field;
        }
      },
      option.field);
}

std::string_view Name(Task task) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"regression", "binary", "multiclass", "other"});
  return kNames[static_cast<size_t>(task)];
}

// The option lists the kinds in the order of the enumeration.
std::string_view Name(ScoreKind kind) {
  return text::Words(internal::kScoreKindOption.choices)[static_cast<size_t>(kind)];
}

std::optional<ScoreKind> ScoreKindNamed(std::string_view name) {
  const std::vector<std::string_view> names = text::Words(internal::kScoreKindOption.choices);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<ScoreKind>(found - names.begin());
}

}  // namespace tallymark
