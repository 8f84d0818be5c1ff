#include "engine/config.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

using Indexes = std::vector<size_t>;

bool CanGive(ScoreKind kind, ScoreUse use) {
  switch (kind) {
    case ScoreKind::kProbability:
      return true;
    case ScoreKind::kLogit:
      return use <= ScoreUse::kProbabilityOrLogit;
    case ScoreKind::kRaw:
      return use <= ScoreUse::kRank;
    default:
      return use == ScoreUse::kDecision;
  }
}

std::string_view Needs(ScoreUse use) {
  if (use == ScoreUse::kRank) return "scores";
  return use == ScoreUse::kProbability ? "probabilities" : "probabilities or logits";
}

Indexes FirstMetrics(size_t count) {
  Indexes indexes(count);
  std::iota(indexes.begin(), indexes.end(), 0);
  return indexes;
}

std::vector<std::string_view> NamesOf(const Catalog& catalog, const Indexes& metrics) {
  std::vector<std::string_view> names;
  names.reserve(metrics.size());
  for (const size_t metric : metrics) names.push_back(catalog.metrics[metric].name);
  return names;
}

Indexes Without(const Indexes& all, const Indexes& some) {
  Indexes rest;
  std::set_difference(all.begin(), all.end(), some.begin(), some.end(), std::back_inserter(rest));
  return rest;
}

std::optional<size_t> Find(const Catalog& catalog, std::string_view name) {
  for (size_t metric = 0; metric < catalog.metrics.size(); ++metric) {
    if (catalog.metrics[metric].IsNamed(name)) return metric;
  }
  return std::nullopt;
}

// In a paired catalog, "mae" stands for its three metrics.
std::vector<std::string> WithSides(const Catalog& catalog, const std::vector<std::string>& names) {
  std::vector<std::string> full;
  for (const std::string& name : names) {
    if (catalog.paired && Find(catalog, name + "_difference")) {
      full.insert(full.end(), {name + "_a", name + "_b", name + "_difference"});
    } else {
      full.push_back(name);
    }
  }
  return full;
}

Settings For(const Catalog& catalog, Settings settings) {
  settings.paired = catalog.paired;
  if (catalog.paired && !settings.confidence) settings.confidence = kDefaultConfidence;
  return settings;
}

// "all" stands for those of `all` that the kind of score can give.
absl::StatusOr<Config> Choose(const Catalog& catalog, const Settings& settings,
                              const std::vector<std::string>& names, const Indexes& all) {
  Indexes chosen;
  const auto possible = [&](size_t metric) {
    return CanGive(settings.score_kind, catalog.score_uses[metric]);
  };
  const auto choose_possible = [&](const Indexes& group) {
    std::copy_if(group.begin(), group.end(), std::back_inserter(chosen), possible);
  };
  if (names.empty()) choose_possible(FirstMetrics(catalog.defaults));
  for (const std::string& name : WithSides(catalog, names)) {
    if (name == "all" || name == "default") {
      choose_possible(name == "all" ? all : FirstMetrics(catalog.defaults));
      continue;
    }
    const std::optional<size_t> metric = Find(catalog, name);
    if (!metric) {
      return absl::InvalidArgumentError(
          Cat("there is no ", catalog.paired ? "paired " : "", Name(catalog.task), " metric ",
              Quoted(name), "; there are ",
              Join(NamesOf(catalog, FirstMetrics(catalog.metrics.size())))));
    }
    if (!possible(*metric)) {
      return absl::InvalidArgumentError(Cat(name, " needs ", Needs(catalog.score_uses[*metric]),
                                            ", but the score kind is ", Name(settings.score_kind)));
    }
    chosen.push_back(*metric);
  }
  if (chosen.empty()) {
    return absl::InvalidArgumentError(
        Cat("none of the metrics works with the score kind ", Name(settings.score_kind)));
  }
  std::sort(chosen.begin(), chosen.end());
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return Config{&catalog, For(catalog, settings), std::move(chosen)};
}

}  // namespace

Config Config::Default(const Catalog& catalog) {
  Config config = {&catalog, For(catalog, DefaultSettings(catalog.task)),
                   FirstMetrics(catalog.defaults)};
  std::erase_if(config.metrics, [&](size_t metric) {
    return !CanGive(config.settings.score_kind, catalog.score_uses[metric]);
  });
  return config;
}

absl::StatusOr<Config> Config::From(const Catalog& catalog,
                                    const absl::StatusOr<Settings>& settings,
                                    const std::vector<std::string>& names) {
  if (!settings.ok()) return settings.status();
  return Choose(catalog, *settings, names, FirstMetrics(catalog.metrics.size()));
}

absl::StatusOr<Config> Config::Narrow(const std::vector<std::string>& names) const {
  absl::StatusOr<Config> narrow = Choose(*catalog, settings, names, metrics);
  if (!narrow.ok()) return narrow;
  if (const Indexes lacking = Without(narrow->metrics, metrics); !lacking.empty()) {
    return absl::FailedPreconditionError(Cat("the state was made without ",
                                             Join(NamesOf(*catalog, lacking)), "; it has ",
                                             Join(NamesOf(*catalog, metrics))));
  }
  return narrow;
}

absl::Status Config::Matches(const Config& other) const {
  if (this == &other) return absl::OkStatus();
  TALLYMARK_RETURN_IF_ERROR(Match(settings, other.settings));
  if (metrics == other.metrics) return absl::OkStatus();
  Indexes unshared;
  std::set_symmetric_difference(metrics.begin(), metrics.end(), other.metrics.begin(),
                                other.metrics.end(), std::back_inserter(unshared));
  return absl::FailedPreconditionError(Cat("the states differ in metrics: only one has ",
                                           Join(NamesOf(*catalog, unshared)),
                                           "; narrow them to the metrics that both have"));
}

void Config::Encode(Encoder& out) const {
  internal::Encode(settings, out);
  std::vector<std::string_view> names = NamesOf(*catalog, metrics);
  std::sort(names.begin(), names.end());
  out.Unsigned(names.size());
  for (const std::string_view name : names) out.Bytes(name);
}

absl::StatusOr<Config> Config::Decode(const Catalog& catalog, Decoder& in) {
  TALLYMARK_ASSIGN_OR_RETURN(settings, DecodeSettings(catalog.task, in));
  std::vector<std::string> names;
  for (size_t count = in.Length(); count > 0; --count) {
    const std::string_view name = in.Bytes();
    if (!in.ok()) return in.Finish();
    if (!Find(catalog, name)) return UnknownInState("metric", name);
    names.emplace_back(name);
  }
  absl::StatusOr<Config> config = From(catalog, settings, names);
  if (!config.ok()) return DamagedState(Message(config.status()));
  return config;
}

}  // namespace tallymark::internal
