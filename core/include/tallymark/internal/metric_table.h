#ifndef TALLYMARK_INTERNAL_METRIC_TABLE_H_
#define TALLYMARK_INTERNAL_METRIC_TABLE_H_

// Turns a list of metric types into the table that the engine works from. The parameters of a
// metric's Compute say which statistics it needs.

#include <algorithm>
#include <array>
#include <boost/mp11/algorithm.hpp>
#include <optional>
#include <span>
#include <type_traits>

#include "tallymark/extending/metric.h"
#include "tallymark/internal/any_statistic.h"
#include "tallymark/task_info.h"

namespace tallymark::internal {

template <class Result>
struct Formula {
  std::span<const StatisticType* const> needs;
  // It gets one statistic for each of `needs`, in that order.
  Result (*compute)(const AnyStatistic* const* statistics, Reading& reading) = nullptr;
};

struct MetricFormulas {
  ScoreUse score_use;
  Formula<MetricValue> value;
  // These are empty for a metric without an interval.
  Formula<std::optional<Interval>> interval = {};
  std::string_view interval_method = {};
  // For a family: the option that lists its cutoffs, and the formulas of its members. It has a
  // `value` of its own only if a single cutoff gives a metric of the family's own name.
  std::string_view cutoff_option = {};
  const MetricFormulas* members = nullptr;
  // The figures that it gives for each output. A metric lists them in its member type EachOutput.
  // They are metrics too, whose Reading says which output they are of.
  MetricTable each_output = {};
};

namespace mp = boost::mp11;

template <class Result, class... Parameters>
mp::mp_list<std::remove_cvref_t<Parameters>...> ParameterList(Result (*)(Parameters...));

// F is a metric, or its Sampling.
template <class F>
using ParametersOf = decltype(ParameterList(&F::Compute));
template <class F>
using StatisticsOf = mp::mp_remove<ParametersOf<F>, Reading>;
template <class M>
using SamplingStatisticsOf = StatisticsOf<typename M::Sampling>;

template <class... Statistics>
struct Needs {
  static_assert((Statistic<Statistics> && ...),
                "A metric's Compute takes statistics, which have kId, Add, Merge, Encode and "
                "Decode.");
  static constexpr std::array<const StatisticType*, sizeof...(Statistics)> kTypes = {
      &kStatisticType<Statistics>...};
  static constexpr ScoreUse kScoreUse =
      std::max({ScoreUse::kDecision, ScoreUseOf<Statistics>()...});
};

template <class F, class Parameter>
auto& Argument(const AnyStatistic* const* statistics, Reading& reading) {
  if constexpr (std::is_same_v<Parameter, Reading>) {
    return reading;
  } else {
    constexpr size_t kPlace = mp::mp_find<StatisticsOf<F>, Parameter>::value;
    return static_cast<const BoxedStatistic<Parameter>*>(statistics[kPlace])->value;
  }
}

template <class Result, class F, class... Parameters>
Result Call([[maybe_unused]] const AnyStatistic* const* statistics,
            [[maybe_unused]] Reading& reading) {
  return F::Compute(Argument<F, Parameters>(statistics, reading)...);
}

template <class Result, class F, class... Parameters>
consteval Formula<Result> FormulaOf(mp::mp_list<Parameters...> /*unused*/) {
  return {mp::mp_apply<Needs, StatisticsOf<F>>::kTypes, Call<Result, F, Parameters...>};
}

template <class... Metrics>
struct MetricEntries;

template <class M>
consteval MetricFormulas FormulasOf() {
  MetricFormulas formulas = {mp::mp_apply<Needs, StatisticsOf<M>>::kScoreUse,
                             FormulaOf<MetricValue, M>(ParametersOf<M>())};
  if constexpr (mp::mp_valid<SamplingStatisticsOf, M>::value) {
    using Sampling = typename M::Sampling;
    formulas.interval = FormulaOf<std::optional<Interval>, Sampling>(ParametersOf<Sampling>());
    formulas.interval_method = Sampling::kMethod;
  }
  if constexpr (requires { typename M::EachOutput; }) {
    using Figures = mp::mp_apply<MetricEntries, typename M::EachOutput>;
    formulas.each_output = {Figures::kInfos, 0, Figures::kFormulas.data()};
  }
  return formulas;
}

template <class M>
inline constexpr MetricFormulas kMemberFormulas = FormulasOf<M>();

template <class M>
consteval MetricFormulas EntryOf() {
  MetricFormulas entry = FormulasOf<M>();
  if constexpr (requires { M::kCutoffOption; }) {
    if constexpr (requires { typename M::Member; }) {
      entry.members = &kMemberFormulas<typename M::Member>;
    } else {
      entry = {.score_use = entry.score_use, .value = {}, .members = &kMemberFormulas<M>};
    }
    entry.cutoff_option = M::kCutoffOption;
  }
  return entry;
}

consteval bool AllDiffer(std::initializer_list<std::string_view> names) {
  return std::all_of(names.begin(), names.end(), [&](std::string_view name) {
    return std::count(names.begin(), names.end(), name) == 1;
  });
}

template <class... Statistics>
consteval bool IdsDiffer(mp::mp_list<Statistics...> /*unused*/) {
  return AllDiffer({Statistics::kId...});
}

template <class... Metrics>
struct MetricEntries {
  static_assert(AllDiffer({Metrics::kInfo.name...}), "Two metrics have one name.");
  static_assert(
      IdsDiffer(mp::mp_unique<
                mp::mp_append<StatisticsOf<Metrics>...,
                              mp::mp_eval_or<mp::mp_list<>, SamplingStatisticsOf, Metrics>...>>()),
      "Two statistics have one id.");

  static constexpr std::array<MetricInfo, sizeof...(Metrics)> kInfos = {Metrics::kInfo...};
  static constexpr std::array<MetricFormulas, sizeof...(Metrics)> kFormulas = {
      EntryOf<Metrics>()...};
};

// The table of these metrics, of which the first `Defaults` are chosen by default.
template <size_t Defaults, class... Metrics>
inline constexpr MetricTable kMetricTable = {MetricEntries<Metrics...>::kInfos, Defaults,
                                             MetricEntries<Metrics...>::kFormulas.data()};

template <Metric First, Metric... Others>
consteval Task TaskOf() {
  static_assert(((Others::kTask == First::kTask) && ...),
                "The metrics of a set must be for one task.");
  return First::kTask;
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_METRIC_TABLE_H_
