#include "engine/metric_choice.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "engine/families.h"
#include "tallymark/text.h"

namespace tallymark::internal {
namespace {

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

void AppendOffered(const TaskInfo& task, const NamedOptions& options, size_t index,
                   MetricPlaces& places) {
  const MetricFormulas& formulas = task.metrics.formulas[index];
  if (formulas.members == nullptr) return places.push_back({index});
  const OptionValue cutoffs = ValueOf(
      **std::ranges::find(task.options, formulas.cutoff_option, &OptionInfo::name), options);
  for (const double k : cutoffs.numbers()) places.push_back({index, static_cast<uint32_t>(k)});
  if (!cutoffs.Is<double>()) return;
  const bool has_own_formula = formulas.value.compute != nullptr;
  places.push_back({index, has_own_formula ? 0 : static_cast<uint32_t>(cutoffs.number())});
}

// What an entry of the table stands for. If none of it is offered, that is what it is by default.
void AppendEntry(const TaskInfo& task, const MetricPlaces& offered, size_t index,
                 MetricPlaces& places) {
  const size_t before = places.size();
  std::ranges::copy_if(offered, std::back_inserter(places),
                       [index](MetricPlace place) { return place.index == index; });
  if (places.size() == before) AppendOffered(task, {}, index, places);
}

// The metric of this name, or those of the family or group.
MetricPlaces NamedMetrics(const TaskInfo& task, const MetricPlaces& offered,
                          std::string_view name) {
  // An alias of a metric stands for its name, which may be that of a group too.
  for (const MetricInfo& info : task.metrics.infos) {
    if (info.IsNamed(name)) name = info.name;
  }
  MetricPlaces found;
  for (size_t index = 0; index < task.metrics.infos.size() && !name.empty(); ++index) {
    const MetricInfo& info = task.metrics.infos[index];
    if (info.IsNamed(name) || info.group == name) {
      AppendEntry(task, offered, index, found);
    } else if (task.metrics.formulas[index].members != nullptr) {
      if (const auto k = CutoffIn(name, info)) found.push_back({index, *k});
    }
  }
  return found;
}

// Absent unless the name is that of one of the three lists.
std::optional<MetricPlaces> ListedMetrics(const TaskInfo& task, const MetricPlaces& offered,
                                          std::string_view name) {
  if (name == "everything") return offered;
  MetricPlaces listed;
  if (name == "all") {
    std::ranges::copy_if(offered, std::back_inserter(listed),
                         [&](MetricPlace place) { return place.index < task.metrics.all; });
    return listed;
  }
  if (name != "default") return std::nullopt;
  for (size_t index = 0; index < task.metrics.defaults; ++index)
    AppendEntry(task, offered, index, listed);
  return listed;
}

MetricPlaces PossibleMetrics(const Settings& settings, MetricPlaces metrics) {
  std::erase_if(metrics, [&](MetricPlace place) {
    return !CanGive(settings.score_kind,
                    settings.task_info->metrics.formulas[place.index].score_use);
  });
  return metrics;
}

absl::Status NoSuchMetric(const TaskInfo& task, std::string_view name) {
  std::vector<std::string_view> names;
  names.reserve(task.metrics.infos.size());
  for (const MetricInfo& info : task.metrics.infos) names.push_back(info.name);
  return absl::InvalidArgumentError(
      Cat("there is no ", task.name, " metric ", Quoted(name), "; there are ", Join(names)));
}

absl::Status CheckFamilySizes(const TaskInfo& task, const MetricPlaces& chosen) {
  for (size_t last = kMaxMembers; last < chosen.size(); ++last) {
    if (chosen[last].index != chosen[last - kMaxMembers].index) continue;
    return absl::InvalidArgumentError(Cat("a state may have ",
                                          task.metrics.infos[chosen[last].index].name,
                                          " for at most ", kMaxMembers, " values of k"));
  }
  return absl::OkStatus();
}

}  // namespace

MetricPlaces OfferedMetrics(const TaskInfo& task, const NamedOptions& options) {
  MetricPlaces offered;
  for (size_t index = 0; index < task.metrics.infos.size(); ++index)
    AppendOffered(task, options, index, offered);
  return offered;
}

MetricPlaces DefaultMetrics(const Settings& settings) {
  return PossibleMetrics(settings, *ListedMetrics(*settings.task_info, {}, "default"));
}

absl::StatusOr<MetricPlaces> ChooseMetrics(const Settings& settings,
                                           const std::vector<std::string>& names,
                                           const MetricPlaces& offered) {
  const TaskInfo& task = *settings.task_info;
  std::set<MetricPlace> chosen;
  for (const std::string& name : names.empty() ? std::vector<std::string>{"default"} : names) {
    const std::optional<MetricPlaces> listed = ListedMetrics(task, offered, name);
    const MetricPlaces named = listed ? *listed : NamedMetrics(task, offered, name);
    const MetricPlaces possible = PossibleMetrics(settings, named);
    if (named.empty()) return NoSuchMetric(task, name);
    if (!listed && possible != named) {
      return absl::InvalidArgumentError(
          Cat(name, " needs ", WhatItNeeds(task.metrics.formulas[named.front().index].score_use),
              ", but the score kind is ", Name(settings.score_kind)));
    }
    chosen.insert(possible.begin(), possible.end());
  }
  if (chosen.empty()) {
    return absl::InvalidArgumentError(
        Cat("none of the metrics works with the score kind ", Name(settings.score_kind)));
  }
  MetricPlaces places(chosen.begin(), chosen.end());
  if (absl::Status status = CheckFamilySizes(task, places); !status.ok()) return status;
  return places;
}

}  // namespace tallymark::internal

bool tallymark::TaskInfo::HasMetric(std::string_view metric) const {
  return !internal::NamedMetrics(*this, {}, metric).empty();
}
