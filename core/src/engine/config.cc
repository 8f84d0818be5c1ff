#include "engine/config.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <set>

#include "engine/settings.h"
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

std::string_view WhatItNeeds(ScoreUse use) {
  if (use == ScoreUse::kRank) return "scores";
  return use == ScoreUse::kProbability ? "probabilities" : "probabilities or logits";
}

Indexes FirstMetrics(size_t count) {
  Indexes indexes(count);
  std::iota(indexes.begin(), indexes.end(), 0);
  return indexes;
}

std::vector<std::string_view> NamesOf(const TaskInfo& task, const Indexes& metrics) {
  std::vector<std::string_view> names;
  names.reserve(metrics.size());
  for (const size_t metric : metrics) names.push_back(task.metrics.infos[metric].name);
  return names;
}

Indexes IndexesOf(const Config& config) {
  Indexes indexes;
  indexes.reserve(config.metrics.size());
  for (const Config::Metric& metric : config.metrics) indexes.push_back(metric.index);
  return indexes;
}

// The metric of this name, or those of the group.
Indexes Named(const TaskInfo& task, std::string_view name) {
  // An alias of a metric stands for its name, which may be that of a group too.
  for (const MetricInfo& info : task.metrics.infos) {
    if (info.IsNamed(name)) name = info.name;
  }
  Indexes found;
  for (size_t metric = 0; metric < task.metrics.infos.size() && !name.empty(); ++metric) {
    const MetricInfo& info = task.metrics.infos[metric];
    if (info.IsNamed(name) || info.group == name) found.push_back(metric);
  }
  return found;
}

Indexes Possible(const Settings& settings, Indexes metrics) {
  std::erase_if(metrics, [&](size_t metric) {
    return !CanGive(settings.score_kind, settings.task_info->metrics.formulas[metric].score_use);
  });
  return metrics;
}

// "all" and "everything" stand for those of their lists that the kind of score can give.
absl::StatusOr<Indexes> Choose(const Settings& settings, const std::vector<std::string>& names,
                               const Indexes& all, const Indexes& everything) {
  const TaskInfo& task = *settings.task_info;
  const std::map<std::string_view, Indexes> lists = {
      {"default", FirstMetrics(task.metrics.defaults)}, {"all", all}, {"everything", everything}};
  std::set<size_t> chosen;
  for (const std::string& name : names.empty() ? std::vector<std::string>{"default"} : names) {
    const bool is_list = lists.contains(name);
    const Indexes named = is_list ? lists.at(name) : Named(task, name);
    const Indexes possible = Possible(settings, named);
    if (named.empty()) {
      return absl::InvalidArgumentError(
          Cat("there is no ", task.name, " metric ", Quoted(name), "; there are ",
              Join(NamesOf(task, FirstMetrics(task.metrics.infos.size())))));
    }
    if (!is_list && possible != named) {
      return absl::InvalidArgumentError(
          Cat(name, " needs ", WhatItNeeds(task.metrics.formulas[named.front()].score_use),
              ", but the score kind is ", Name(settings.score_kind)));
    }
    chosen.insert(possible.begin(), possible.end());
  }
  if (chosen.empty()) {
    return absl::InvalidArgumentError(
        Cat("none of the metrics works with the score kind ", Name(settings.score_kind)));
  }
  return Indexes(chosen.begin(), chosen.end());
}

// Its interval needs statistics only if intervals are on, and are not the jackknife's.
std::vector<const StatisticType*> NeedsOf(const Settings& settings,
                                          const MetricFormulas& formulas) {
  std::vector<const StatisticType*> needs(formulas.value.needs.begin(), formulas.value.needs.end());
  if (settings.confidence && !settings.cluster)
    needs.insert(needs.end(), formulas.interval.needs.begin(), formulas.interval.needs.end());
  for (size_t figure = 0; figure < formulas.each_output.infos.size(); ++figure)
    std::ranges::copy(NeedsOf(settings, formulas.each_output.formulas[figure]),
                      std::back_inserter(needs));
  return needs;
}

std::vector<const StatisticType*> NeedsOf(const Settings& settings, size_t metric) {
  return NeedsOf(settings, settings.task_info->metrics.formulas[metric]);
}

Config ConfigOf(const Settings& settings, const Indexes& metrics) {
  Config config = {settings, {}, {}, NumberRows(settings), {}};
  std::vector<const StatisticType*>& types = config.statistics;
  for (const size_t metric : metrics)
    std::ranges::copy(NeedsOf(settings, metric), std::back_inserter(types));
  std::ranges::sort(types, {}, &StatisticType::id);
  types.erase(std::unique(types.begin(), types.end()), types.end());
  for (const size_t metric : metrics) {
    Indexes& places = config.metrics.emplace_back(Config::Metric{metric, {}}).needs;
    for (const StatisticType* type : NeedsOf(settings, metric))
      places.push_back(static_cast<size_t>(std::ranges::find(types, type) - types.begin()));
  }

  std::vector<std::string_view> names = NamesOf(config.task(), metrics);
  std::ranges::sort(names);
  const auto columns = RowColumns(settings);
  config.columns.assign(columns.begin(), columns.end());
  const auto encoded = [&](WithEdges edges) {
    Encoder out;
    Encode(settings, edges, out);
    out.Unsigned(names.size());
    for (const std::string_view name : names) out.Bytes(name);
    return std::move(out).Finish();
  };
  config.encoded = encoded(WithEdges::kYes);
  config.encoded.shrink_to_fit();
  if (settings.edges != nullptr) config.encoded_without_edges = encoded(WithEdges::kNo);
  return config;
}

// An option of another task is more likely a mistake about the task than a slip of the keys.
absl::Status CheckNotOfOtherTasks(const TaskInfo& task, const NamedOptions& options) {
  const auto has = [](const TaskInfo& each, std::string_view name) {
    return std::ranges::count(each.options, name, &OptionInfo::name) > 0;
  };
  for (const auto& [name, value] : options) {
    if (has(task, name)) continue;
    std::set<std::string_view> owners;
    for (const TaskInfo* other : Tasks()) {
      if (has(*other, name)) owners.insert(other->Predicts());
    }
    if (!owners.empty() && task.estimate == Estimate::kAlone)
      return absl::InvalidArgumentError(Cat("`", name, "` is not for an estimate without truths"));
    if (!owners.empty()) {
      return absl::InvalidArgumentError(
          Cat("`", name, "` is for `task` ", Join(owners, " or "), ", not ", task.Predicts()));
    }
  }
  return absl::OkStatus();
}

}  // namespace

Config Config::Default(const TaskInfo& task) {
  const Settings settings = SettingsOf(task, {}).value();
  return ConfigOf(settings, Possible(settings, FirstMetrics(task.metrics.defaults)));
}

absl::StatusOr<Config> Config::From(const TaskInfo& task, const NamedOptions& options) {
  TALLYMARK_RETURN_IF_ERROR(CheckNotOfOtherTasks(task, options));
  TALLYMARK_ASSIGN_OR_RETURN(read, ReadOptions(options, task.AllOptions()));
  TALLYMARK_ASSIGN_OR_RETURN(settings, SettingsOf(task, read));
  const size_t count = task.metrics.infos.size();
  TALLYMARK_ASSIGN_OR_RETURN(
      chosen, Choose(settings, ValueOf(kMetricsOption, read).list(),
                     FirstMetrics(std::min(task.metrics.all, count)), FirstMetrics(count)));
  return ConfigOf(settings, chosen);
}

absl::StatusOr<Config> Config::Decode(const TaskInfo& task, Decoder& in) {
  TALLYMARK_ASSIGN_OR_RETURN(options, DecodeOptions(task, in));
  std::vector<std::string> names;
  for (size_t count = in.Length(); count > 0; --count) {
    const std::string_view name = in.Bytes();
    if (!in.ok()) return in.Finish();
    if (Named(task, name).empty()) return UnknownInState("metric", name);
    names.emplace_back(name);
  }
  options[std::string(kMetricsOption.name)] = std::move(names);
  absl::StatusOr<Config> config = From(task, options);
  if (!config.ok()) return DamagedState(Message(config.status()));
  return config;
}

absl::StatusOr<Config> Config::Narrow(const std::vector<std::string>& names) const {
  const Indexes held = IndexesOf(*this);
  const Indexes of_all(held.begin(), std::ranges::lower_bound(held, task().metrics.all));
  TALLYMARK_ASSIGN_OR_RETURN(chosen, Choose(settings, names, of_all, held));
  Indexes lacking;
  std::ranges::set_difference(chosen, held, std::back_inserter(lacking));
  if (lacking.empty()) return ConfigOf(settings, chosen);
  return absl::FailedPreconditionError(Cat("the state was made without ",
                                           Join(NamesOf(task(), lacking)), "; it has ",
                                           Join(NamesOf(task(), held))));
}

absl::Status Config::Matches(const Config& other) const {
  if (this == &other) return absl::OkStatus();
  if (task().name != other.task().name) return StatesDiffer("task", task().name, other.task().name);
  // The tables differ only where a MetricSet has been made an AnyAccumulator.
  if (encoded == other.encoded && (&task() == &other.task() || statistics == other.statistics))
    return absl::OkStatus();
  if (const std::vector<std::string> found = Differences(settings, other.settings); !found.empty())
    return absl::FailedPreconditionError(found.front());
  std::vector<std::string_view> unshared;
  for (const auto& [ours, theirs] : {std::pair(this, &other), {&other, this}}) {
    const std::vector<std::string_view> held = NamesOf(theirs->task(), IndexesOf(*theirs));
    for (const std::string_view name : NamesOf(ours->task(), IndexesOf(*ours))) {
      if (std::ranges::count(held, name) == 0) unshared.push_back(name);
    }
  }
  if (unshared.empty())
    return absl::FailedPreconditionError("the states have different metrics of the same names");
  return absl::FailedPreconditionError(Cat("the states differ in metrics: only one has ",
                                           Join(unshared),
                                           "; narrow them to the metrics that both have"));
}

}  // namespace tallymark::internal
