#include "engine/config.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <numeric>

#include "exact/double_bits.h"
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
  for (const std::string& name : names) {
    if (name == "all" || name == "default") {
      choose_possible(name == "all" ? all : FirstMetrics(catalog.defaults));
      continue;
    }
    const std::optional<size_t> metric = Find(catalog, name);
    if (!metric) {
      return absl::InvalidArgumentError(
          Cat("there is no ", Name(catalog.task), " metric ", Quoted(name), "; there are ",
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
  return Config{&catalog, settings, std::move(chosen)};
}

// Compared by their bits, which no floating-point mode can disturb.
absl::StatusOr<Settings> SettingsOf(const BinaryOptions& options) {
  const bool bounded =
      options.score_kind == ScoreKind::kProbability || options.score_kind == ScoreKind::kLabel;
  const double threshold = options.threshold.value_or(bounded ? 0.5 : 0);
  if (options.score_kind == ScoreKind::kLabel && Bits(threshold) != Bits(0.5)) {
    return absl::InvalidArgumentError("a threshold needs scores, not predicted labels");
  }
  if (IsNan(threshold)) return absl::InvalidArgumentError("the threshold is not a number");
  // Infinity is the one threshold at which a probability of 1 is negative.
  if (bounded && !IsBetweenZeroAnd(1, threshold) && Bits(threshold) != kInfinityBits) {
    return absl::InvalidArgumentError(
        Cat("the threshold ", threshold, " is not a probability, from 0 to 1"));
  }
  if (!IsBetweenZeroAnd(std::numeric_limits<double>::max(), options.beta)) {
    return absl::InvalidArgumentError(
        Cat("beta must be finite and not negative, but is ", options.beta));
  }
  if (options.bins < 2 || options.bins > kMaxBins) {
    return absl::InvalidArgumentError(
        Cat("bins must be from 2 to ", kMaxBins, ", but is ", options.bins));
  }
  const auto unsigned_zero = [](double x) { return IsZero(x) ? 0.0 : x; };
  return Settings{Task::kBinary, options.score_kind, unsigned_zero(threshold),
                  unsigned_zero(options.beta), options.bins};
}

template <class Write>
void EncodeOption(std::string_view name, Write write, Encoder& out) {
  Encoder value;
  write(value);
  out.Bytes(name);
  out.Bytes(std::move(value).Finish());
}

absl::Status DecodeBinaryOption(std::string_view name, Decoder in, BinaryOptions& options) {
  if (name == "beta") {
    options.beta = in.Double();
  } else if (name == "bins") {
    options.bins = static_cast<uint32_t>(in.Unsigned());
  } else if (name == "score_kind") {
    const std::string_view kind_name = in.Bytes();
    const std::optional<ScoreKind> kind = ScoreKindNamed(kind_name);
    if (!kind) return UnknownInState("score kind", kind_name);
    options.score_kind = *kind;
  } else if (name == "threshold") {
    options.threshold = in.Double();
  } else {
    return UnknownInState("option", name);
  }
  return in.Finish();
}

}  // namespace

Config Config::Default(const Catalog& catalog) {
  return {&catalog, {.task = catalog.task}, FirstMetrics(catalog.defaults)};
}

absl::StatusOr<Config> Config::From(const Catalog& catalog, const RegressionOptions& options) {
  return Choose(catalog, {.task = Task::kRegression}, options.metrics,
                FirstMetrics(catalog.metrics.size()));
}

absl::StatusOr<Config> Config::From(const Catalog& catalog, const BinaryOptions& options) {
  const absl::StatusOr<Settings> settings = SettingsOf(options);
  if (!settings.ok()) return settings.status();
  return Choose(catalog, *settings, options.metrics, FirstMetrics(catalog.metrics.size()));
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
  const Settings& a = settings;
  const Settings& b = other.settings;
  if (a.score_kind != b.score_kind)
    return StatesDiffer("score kind", Name(a.score_kind), Name(b.score_kind));
  if (Bits(a.threshold) != Bits(b.threshold))
    return StatesDiffer("threshold", a.threshold, b.threshold);
  if (Bits(a.beta) != Bits(b.beta)) return StatesDiffer("beta", a.beta, b.beta);
  if (a.bins != b.bins) return StatesDiffer("bins", a.bins, b.bins);
  if (metrics == other.metrics) return absl::OkStatus();
  Indexes unshared;
  std::set_symmetric_difference(metrics.begin(), metrics.end(), other.metrics.begin(),
                                other.metrics.end(), std::back_inserter(unshared));
  return absl::FailedPreconditionError(Cat("the states differ in metrics: only one has ",
                                           Join(NamesOf(*catalog, unshared)),
                                           "; narrow them to the metrics that both have"));
}

void Config::Encode(Encoder& out) const {
  out.Unsigned(settings.task == Task::kBinary ? 4 : 0);
  if (settings.task == Task::kBinary) {
    EncodeOption(
        "beta", [&](Encoder& value) { value.Double(settings.beta); }, out);
    EncodeOption(
        "bins", [&](Encoder& value) { value.Unsigned(settings.bins); }, out);
    EncodeOption(
        "score_kind", [&](Encoder& value) { value.Bytes(Name(settings.score_kind)); }, out);
    EncodeOption(
        "threshold", [&](Encoder& value) { value.Double(settings.threshold); }, out);
  }
  std::vector<std::string_view> names = NamesOf(*catalog, metrics);
  std::sort(names.begin(), names.end());
  out.Unsigned(names.size());
  for (const std::string_view name : names) out.Bytes(name);
}

absl::StatusOr<Config> Config::Decode(const Catalog& catalog, Decoder& in) {
  BinaryOptions options;
  for (size_t count = in.Length(); count > 0; --count) {
    const std::string_view name = in.Bytes();
    const Decoder value(in.Bytes());
    if (!in.ok()) return in.Finish();
    if (catalog.task != Task::kBinary) return UnknownInState("option", name);
    TALLYMARK_RETURN_IF_ERROR(DecodeBinaryOption(name, value, options));
  }
  for (size_t count = in.Length(); count > 0; --count) {
    const std::string_view name = in.Bytes();
    if (!in.ok()) return in.Finish();
    if (!Find(catalog, name)) return UnknownInState("metric", name);
    options.metrics.emplace_back(name);
  }
  absl::StatusOr<Config> config = catalog.task == Task::kBinary
                                      ? From(catalog, options)
                                      : From(catalog, RegressionOptions{options.metrics});
  if (!config.ok()) return DamagedState(Message(config.status()));
  return config;
}

absl::Status UnknownInState(std::string_view what, std::string_view name) {
  return absl::UnimplementedError(
      Cat("the state has the ", what, " ", Quoted(name),
          ", which is unknown here: it is too new, or comes from another set of metrics"));
}

}  // namespace tallymark::internal
