#ifndef TALLYMARK_INTERNAL_BOOST_FEATURES_H_
#define TALLYMARK_INTERNAL_BOOST_FEATURES_H_

// Statistics and metrics as Boost.Accumulators features. Boost resolves their
// dependencies into the smallest set of statistics, hands each block to each of
// them once, and hands them to the formulas.

#include <algorithm>
#include <array>
#include <boost/accumulators/framework/accumulator_base.hpp>
#include <boost/accumulators/framework/accumulator_set.hpp>
#include <boost/accumulators/framework/depends_on.hpp>

#include <boost/mp11/algorithm.hpp>
#include <boost/mpl/always.hpp>
#include <boost/mpl/push_back.hpp>
#include <boost/mpl/vector.hpp>
#include <boost/parameter/name.hpp>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "tallymark/internal/boxed_statistic.h"
#include "tallymark/internal/feature_set.h"

namespace tallymark::internal {

namespace acc = boost::accumulators;
namespace mp = boost::mp11;

// NOLINTNEXTLINE(misc-definitions-in-headers)
BOOST_PARAMETER_NAME((kBoxes, keywords)boxes)

// The statistics that are switched on.
using Boxes = std::vector<std::unique_ptr<AnyStatistic>>;

// There must be one.
inline AnyStatistic& WithId(std::string_view id, const Boxes& boxes) {
  return **std::find_if(boxes.begin(), boxes.end(),
                        [&](const auto& box) { return box->id() == id; });
}

template <class S>
S& Unbox(AnyStatistic& box) {
  return static_cast<BoxedStatistic<S>&>(box).value;
}

// Holds only a statistic's place among the Boxes. A Boost set pads every feature
// to the alignment of the widest, so this way each costs a state one byte.
template <class S>
struct StatisticImpl : acc::accumulator_base {
  static_assert(Statistic<S>,
                "A metric's Compute takes statistics, which have kId, Add, Merge, Encode and "
                "Decode. Boost's own cannot merge.");
  using result_type = void;
  static constexpr uint8_t kOff = 255;

  explicit StatisticImpl(acc::dont_care /*unused*/) {}

  template <class Args>
  void operator()(const Args& args) {
    if (place != kOff) Unbox<S>(*args[kBoxes][place]).Add(args[acc::sample]);
  }

  uint8_t place = kOff;
};

template <class S>
struct StatisticTag : acc::depends_on<> {
  using impl = boost::mpl::always<StatisticImpl<S>>;
};

template <class Result, class... Parameters>
mp::mp_list<std::remove_cvref_t<Parameters>...> ParameterList(Result (*)(Parameters...));

// A formula is a metric, or its Sampling.
template <class Formula>
using ParametersOf = decltype(ParameterList(&Formula::Compute));

template <class Formula>
using StatisticsOf = mp::mp_remove<ParametersOf<Formula>, Reading>;

template <class M>
using SamplingStatisticsOf = StatisticsOf<typename M::Sampling>;

// Those of a metric and of its interval.
template <class M>
using AllStatisticsOf = mp::mp_unique<
    mp::mp_append<StatisticsOf<M>, mp::mp_eval_or<mp::mp_list<>, SamplingStatisticsOf, M>>>;

template <class Parameter>
Parameter& Argument(const Boxes& boxes, Reading& reading) {
  if constexpr (std::is_same_v<Parameter, Reading>) {
    return reading;
  } else {
    return Unbox<Parameter>(WithId(Parameter::kId, boxes));
  }
}

template <class M>
struct MetricImpl : acc::accumulator_base {
  using result_type = MetricValue;
  using Formula = M;

  explicit MetricImpl(acc::dont_care /*unused*/) {}

  static MetricValue Compute(const Boxes& boxes, Reading& reading) {
    MetricValue result = Call<M>(boxes, reading, ParametersOf<M>());
    if constexpr (mp::mp_valid<SamplingStatisticsOf, M>::value) {
      using Sampling = typename M::Sampling;
      if (!reading.settings().confidence) return result;
      result.interval_method = Sampling::kMethod;
      if (result.value) result.interval = Call<Sampling>(boxes, reading, ParametersOf<Sampling>());
    }
    return result;
  }

  template <class Callee, class... Parameters>
  static auto Call(const Boxes& boxes, Reading& reading, mp::mp_list<Parameters...> /*unused*/) {
    return Callee::Compute(Argument<Parameters>(boxes, reading)...);
  }
};

template <class M>
struct MetricTag
    : mp::mp_apply<acc::depends_on, mp::mp_transform<StatisticTag, AllStatisticsOf<M>>> {
  using impl = boost::mpl::always<MetricImpl<M>>;
};

// acc::features<> stops at 20, so the list grows by push_back.
template <class List, class M>
using WithMetric = typename boost::mpl::push_back<List, MetricTag<M>>::type;

template <class... Metrics>
class BoostFeatureSet final : public FeatureSet {
 public:
  static std::unique_ptr<FeatureSet> Make() { return std::make_unique<BoostFeatureSet>(); }

  std::unique_ptr<FeatureSet> Clone() const override {
    auto clone = std::make_unique<BoostFeatureSet>();
    clone->set_ = set_;
    clone->boxes_.reserve(boxes_.size());
    for (const auto& box : boxes_) clone->boxes_.push_back(box->Clone());
    return clone;
  }

  void Select(std::span<const size_t> metrics, const Settings& settings) override {
    absl::InlinedVector<std::unique_ptr<AnyStatistic>, 24> chosen;
    VisitStatistics([&]<class S>(StatisticImpl<S>& statistic) {
      static constexpr std::array kForValue = {mp::mp_contains<StatisticsOf<Metrics>, S>::value...};
      // depends_on makes a tag derive from the tags that it needs.
      static constexpr std::array kForEither = {
          std::is_base_of_v<StatisticTag<S>, MetricTag<Metrics>>...};
      const uint8_t was = std::exchange(statistic.place, statistic.kOff);
      if (!AnyOf((settings.confidence ? kForEither : kForValue).data(), metrics)) return;
      statistic.place = static_cast<uint8_t>(chosen.size());
      chosen.push_back(was != statistic.kOff ? std::move(boxes_[was])
                                             : std::make_unique<BoxedStatistic<S>>(settings));
    });
    boxes_ = Boxes(std::move_iterator(chosen.begin()), std::move_iterator(chosen.end()));
  }

  StatisticList Statistics() const override {
    StatisticList list;
    for (const auto& box : boxes_) list.push_back(box.get());
    return list;
  }

  void Add(const Block& block) override { set_(block, kBoxes = boxes_); }

  // Through visit, because each use of extract takes a second to compile.
  MetricValue Compute(size_t metric, Reading& reading) const override {
    MetricValue (*compute)(const Boxes&, Reading&) = nullptr;
    set_.visit([&]<class Feature>(const Feature& /*unused*/) {
      if constexpr (requires { typename Feature::Formula; }) {
        if (metric == mp::mp_find<mp::mp_list<Metrics...>, typename Feature::Formula>::value)
          compute = Feature::Compute;
      }
    });
    return compute(boxes_, reading);
  }

 private:
  using Set =
      acc::accumulator_set<Block,
                           mp::mp_fold<mp::mp_list<Metrics...>, boost::mpl::vector<>, WithMetric>>;

  static bool AnyOf(const bool* needs, std::span<const size_t> metrics) {
    return std::any_of(metrics.begin(), metrics.end(), [&](size_t i) { return needs[i]; });
  }

  template <class Function>
  void VisitStatistics(const Function& function) {
    set_.visit([&](auto& feature) {
      if constexpr (requires { feature.place; }) function(feature);
    });
  }

  Boxes boxes_;
  mutable Set set_;  // Boost has no const visit
};

template <class... Statistics>
consteval ScoreUse MostDemanding(mp::mp_list<Statistics...> /*unused*/) {
  return std::max({ScoreUse::kDecision, ScoreUseOf<Statistics>()...});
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

template <Metric First, Metric... Others>
struct CatalogEntries {
  static_assert(((Others::kTask == First::kTask) && ...),
                "The metrics of a set must be for one task.");
  static_assert(AllDiffer({First::kInfo.name, Others::kInfo.name...}),
                "Two metrics have one name.");
  using Statistics =
      mp::mp_unique<mp::mp_append<AllStatisticsOf<First>, AllStatisticsOf<Others>...>>;
  static_assert(IdsDiffer(Statistics()), "Two statistics have one id.");
  static_assert(mp::mp_size<Statistics>::value < 255, "A set has too many statistics.");

  static constexpr Task kTask = First::kTask;
  static constexpr std::array kInfos = {First::kInfo, Others::kInfo...};
  static constexpr std::array kScoreUses = {MostDemanding(StatisticsOf<First>()),
                                            MostDemanding(StatisticsOf<Others>())...};
};

template <size_t Defaults, class... Metrics>
inline constexpr Catalog kCatalogOf = {
    CatalogEntries<Metrics...>::kTask, CatalogEntries<Metrics...>::kInfos,
    CatalogEntries<Metrics...>::kScoreUses, Defaults, &BoostFeatureSet<Metrics...>::Make};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_BOOST_FEATURES_H_
