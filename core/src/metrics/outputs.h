#ifndef TALLYMARK_METRICS_OUTPUTS_H_
#define TALLYMARK_METRICS_OUTPUTS_H_

// Turns a metric of one output into a figure for each of several, and into the mean of those. The
// formulas stay as they are, and read the statistics of one output at a time.

#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "statistics/per_output.h"
#include "tallymark/internal/metric_table.h"

namespace tallymark::internal {

// All outputs have the same rows, and so they share the sum of the weights.
template <class S>
using KeptForOutputs = std::conditional_t<std::is_same_v<S, statistics::Weight>, S, PerOutput<S>>;

template <class S>
decltype(auto) StatisticOf(const PerOutput<S>& all, const Reading& reading) {
  return all.Of(reading.output());
}
inline const statistics::Weight& StatisticOf(const statistics::Weight& weight,
                                             const Reading& /*reading*/) {
  return weight;
}

// F is a metric or its Sampling. If it takes a Reading, that is its last parameter.
template <class Result, class F, class Statistics = StatisticsOf<F>>
struct FormulaOfOutput;

template <class Result, class F, class... S>
struct FormulaOfOutput<Result, F, mp::mp_list<S...>> {
  static Result Compute(const KeptForOutputs<S>&... all, Reading& reading) {
    if constexpr (mp::mp_contains<ParametersOf<F>, Reading>::value) {
      return F::Compute(StatisticOf(all, reading)..., reading);
    } else {
      return F::Compute(StatisticOf(all, reading)...);
    }
  }
};

template <class M>
struct SamplingOfOutput {};

template <class M>
requires requires { typename M::Sampling; }
struct SamplingOfOutput<M> {
  struct Sampling : FormulaOfOutput<std::optional<Interval>, typename M::Sampling> {
    static constexpr std::string_view kMethod = M::Sampling::kMethod;
  };
};

// The metric M as a figure of each output, with its interval if it has one.
template <class M>
struct OfOutput : FormulaOfOutput<MetricValue, M>, SamplingOfOutput<M> {
  static constexpr MetricInfo kInfo = M::kInfo;
};

// The value of M for each output.
template <class M, class... Statistics>
std::vector<MetricValue> FiguresOfOutputs(Reading& reading, const Statistics&... all) {
  std::vector<MetricValue> figures;
  figures.reserve(reading.settings().outputs.size());
  for (size_t output = 0; output < reading.settings().outputs.size(); ++output)
    figures.push_back(OfOutput<M>::Compute(all..., reading.OfOutput(output)));
  return figures;
}

// What an output whose figure is undefined does to the mean.
enum class IfUndefined {
  kUndefined,
  kZero,
  kZeroUnlessAll,  // the mean is undefined if no output has a figure
};

// The plain mean of the figures, rounded once. Its note has that of the first output with one.
MetricValue MeanOfFigures(const std::vector<MetricValue>& figures, IfUndefined rule,
                          const Settings& settings);

// The mean of M over the outputs. For a figure that is read from a histogram, `Bounds` lists the
// metrics of its low and its high bound.
template <class M, IfUndefined Rule, class Bounds = mp::mp_list<>,
          class Statistics = StatisticsOf<M>>
struct MeanOverOutputs;

template <class M, IfUndefined Rule, class... Bound, class... S>
struct MeanOverOutputs<M, Rule, mp::mp_list<Bound...>, mp::mp_list<S...>> {
  using EachOutput = mp::mp_list<OfOutput<M>>;

  static MetricValue Compute(const statistics::Weight& weight, const KeptForOutputs<S>&... all,
                             Reading& reading) {
    if (weight.total.IsZero()) return Mean(weight.total, weight);
    const std::vector<MetricValue> figures = FiguresOfOutputs<M>(reading, all...);
    MetricValue mean = MeanOfFigures(figures, Rule, reading.settings());
    if constexpr (sizeof...(Bound) > 0) {
      const auto is_wide = [](const MetricValue& each) { return each.wide_bounds.has_value(); };
      if (mean.value && std::ranges::any_of(figures, is_wide))
        mean.wide_bounds = {MeanOfBound<Bound>(all..., reading)...};
    }
    return mean;
  }

 private:
  template <class OfBound>
  static double MeanOfBound(const KeptForOutputs<S>&... all, Reading& reading) {
    return MeanOfFigures(FiguresOfOutputs<OfBound>(reading, all...), Rule, reading.settings())
        .value.value_or(0);
  }
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_METRICS_OUTPUTS_H_
