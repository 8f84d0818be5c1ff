#include "engine/config.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "engine/families.h"
#include "engine/settings.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

MetricPlaces PlacesOf(const Config& config) {
  MetricPlaces places;
  places.reserve(config.metrics.size());
  for (const Config::Metric& metric : config.metrics) places.push_back(metric.place);
  return places;
}

std::vector<std::string_view> NamesOf(const Config& config) {
  std::vector<std::string_view> names;
  names.reserve(config.metrics.size());
  for (const Config::Metric& metric : config.metrics) names.push_back(metric.info->name);
  return names;
}

// The names of the metrics that only the first has.
std::vector<std::string_view> OnlyIn(const Config& config, const Config& other) {
  const std::vector<std::string_view> held = NamesOf(other);
  std::vector<std::string_view> names = NamesOf(config);
  std::erase_if(names, [&](std::string_view name) { return std::ranges::count(held, name) > 0; });
  return names;
}

// Its `needs` are yet to be filled in.
absl::StatusOr<Config::Metric> MetricAt(const MetricTable& table, MetricPlace place) {
  const MetricInfo& info = table.infos[place.index];
  const MetricFormulas& formulas = table.formulas[place.index];
  if (place.k == 0) return Config::Metric{place, &info, &formulas, {}};
  TALLYMARK_ASSIGN_OR_RETURN(member, MemberOf(info, *formulas.members, place.k));
  return Config::Metric{place, &member->info, &member->formulas, {}};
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

void FindStatistics(Config& config) {
  std::vector<const StatisticType*>& types = config.statistics;
  for (const Config::Metric& metric : config.metrics)
    std::ranges::copy(NeedsOf(config.settings, *metric.formulas), std::back_inserter(types));
  std::ranges::sort(types, {}, &StatisticType::id);
  const auto same_id = [](const StatisticType* a, const StatisticType* b) {
    return a->id == b->id;
  };
  types.erase(std::unique(types.begin(), types.end(), same_id), types.end());
  for (Config::Metric& metric : config.metrics) {
    for (const StatisticType* type : NeedsOf(config.settings, *metric.formulas)) {
      const auto found = std::ranges::lower_bound(types, type->id, {}, &StatisticType::id);
      metric.needs.push_back(static_cast<size_t>(found - types.begin()));
    }
  }
}

// An option that only chooses the members of families has the cutoffs of the chosen ones.
void ShowCutoffs(const MetricPlaces& places, Settings& settings) {
  const TaskInfo& task = *settings.task_info;
  for (const OptionInfo* option : task.options) {
    if (IsStored(*option)) continue;
    OptionValue::Numbers cutoffs;
    for (const MetricPlace place : places) {
      if (task.metrics.formulas[place.index].cutoff_option == option->name)
        cutoffs.push_back(place.k);
    }
    settings.others[std::string(option->name)] =
        cutoffs.empty() ? option->Default() : option->Read(std::move(cutoffs)).value();
  }
}

absl::StatusOr<Config> ConfigOf(const Settings& settings, const MetricPlaces& places) {
  Config config = {settings, {}, {}, NumberRows(settings), {}};
  for (const MetricPlace place : places) {
    TALLYMARK_ASSIGN_OR_RETURN(metric, MetricAt(config.task().metrics, place));
    config.metrics.push_back(std::move(metric));
  }
  FindStatistics(config);
  ShowCutoffs(places, config.settings);

  std::vector<std::string_view> names = NamesOf(config);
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
    if (owners.contains(task.Predicts()))
      return absl::InvalidArgumentError(Cat("the task ", task.name, " takes no `", name, "`"));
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
  return ConfigOf(settings, DefaultMetrics(settings)).value();
}

absl::StatusOr<Config> Config::From(const TaskInfo& task, const NamedOptions& options) {
  TALLYMARK_RETURN_IF_ERROR(CheckNotOfOtherTasks(task, options));
  TALLYMARK_ASSIGN_OR_RETURN(read, ReadOptions(options, task.AllOptions()));
  TALLYMARK_ASSIGN_OR_RETURN(settings, SettingsOf(task, read));
  TALLYMARK_ASSIGN_OR_RETURN(chosen, ChooseMetrics(settings, ValueOf(kMetricsOption, read).list(),
                                                   OfferedMetrics(task, read)));
  return ConfigOf(settings, chosen);
}

absl::StatusOr<Config> Config::Decode(const TaskInfo& task, Decoder& in) {
  TALLYMARK_ASSIGN_OR_RETURN(options, DecodeOptions(task, in));
  std::vector<std::string> names;
  for (size_t count = in.Length(); count > 0; --count) {
    const std::string_view name = in.Bytes();
    if (!in.ok()) return in.Finish();
    if (!task.HasMetric(name)) return UnknownInState("metric", name);
    names.emplace_back(name);
  }
  options[std::string(kMetricsOption.name)] = std::move(names);
  absl::StatusOr<Config> config = From(task, options);
  if (config.ok() || absl::IsResourceExhausted(config.status())) return config;
  return DamagedState(Message(config.status()));
}

absl::StatusOr<Config> Config::Narrow(const std::vector<std::string>& names) const {
  const MetricPlaces held = PlacesOf(*this);
  TALLYMARK_ASSIGN_OR_RETURN(chosen, ChooseMetrics(settings, names, held));
  absl::StatusOr<Config> narrow = ConfigOf(settings, chosen);
  if (!narrow.ok() || std::ranges::includes(held, chosen)) return narrow;
  return absl::FailedPreconditionError(Cat("the state was made without ",
                                           Join(OnlyIn(*narrow, *this)), "; it has ",
                                           Join(NamesOf(*this))));
}

absl::Status Config::Matches(const Config& other) const {
  if (this == &other) return absl::OkStatus();
  if (task().name != other.task().name) return StatesDiffer("task", task().name, other.task().name);
  // The tables differ only where a MetricSet has been made an AnyAccumulator.
  if (encoded == other.encoded &&
      (&task() == &other.task() || std::ranges::equal(statistics, other.statistics, {},
                                                      &StatisticType::make, &StatisticType::make)))
    return absl::OkStatus();
  if (const std::vector<std::string> found = Differences(settings, other.settings); !found.empty())
    return absl::FailedPreconditionError(found.front());
  std::vector<std::string_view> unshared = OnlyIn(*this, other);
  std::ranges::copy(OnlyIn(other, *this), std::back_inserter(unshared));
  if (unshared.empty())
    return absl::FailedPreconditionError("the states have different metrics of the same names");
  return absl::FailedPreconditionError(Cat("the states differ in metrics: only one has ",
                                           Join(unshared),
                                           "; narrow them to the metrics that both have"));
}

}  // namespace tallymark::internal
