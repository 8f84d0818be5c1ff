#ifndef TALLYMARK_INTERNAL_BOOST_FEATURES_H_
#define TALLYMARK_INTERNAL_BOOST_FEATURES_H_

// Statistics and metrics as Boost.Accumulators features. Boost resolves their
// dependencies into the smallest set of statistics, hands each block to each of
// them once, and extracts them for the formulas.

#include <algorithm>
#include <array>
#include <boost/accumulators/framework/accumulator_base.hpp>
#include <boost/accumulators/framework/accumulator_set.hpp>
#include <boost/accumulators/framework/depends_on.hpp>
#include <boost/accumulators/framework/extractor.hpp>
#include <boost/mp11/algorithm.hpp>
#include <boost/mpl/always.hpp>
#include <boost/mpl/push_back.hpp>
#include <boost/mpl/vector.hpp>
#include <boost/parameter/name.hpp>
#include <memory>
#include <type_traits>

#include "tallymark/internal/boxed_statistic.h"
#include "tallymark/internal/feature_set.h"

namespace tallymark::internal {

namespace acc = boost::accumulators;
namespace mp = boost::mp11;

// NOLINTNEXTLINE(misc-definitions-in-headers)
BOOST_PARAMETER_NAME((kReading, keywords)reading)

// Holds a statistic only while a chosen metric needs it, so one that is switched
// off costs a null pointer.
template <class S>
struct StatisticImpl : acc::accumulator_base {
  static_assert(Statistic<S>,
                "A metric's Compute takes statistics, which have kId, Add, Merge, Encode and "
                "Decode. Boost's own "
                "cannot merge.");
  using result_type = const S&;

  explicit StatisticImpl(acc::dont_care /*unused*/) {}
  StatisticImpl(const StatisticImpl& other)
      : box(other.box ? std::make_unique<BoxedStatistic<S>>(*other.box) : nullptr) {}

  template <class Args>
  void operator()(const Args& args) {
    if (box) box->value.Add(args[acc::sample]);
  }

  result_type result(acc::dont_care /*unused*/) const { return box->value; }

  std::unique_ptr<BoxedStatistic<S>> box;
};

template <class S>
struct StatisticTag : acc::depends_on<> {
  using impl = boost::mpl::always<StatisticImpl<S>>;
};

template <class... Parameters>
mp::mp_list<std::remove_cvref_t<Parameters>...> ParameterList(MetricValue (*)(Parameters...));

template <class M>
using ParametersOf = decltype(ParameterList(&M::Compute));

template <class M>
using StatisticsOf = mp::mp_remove<ParametersOf<M>, Reading>;

template <class M, class Parameters = ParametersOf<M>>
struct MetricImpl;

template <class M, class... Parameters>
struct MetricImpl<M, mp::mp_list<Parameters...>> : acc::accumulator_base {
  using result_type = MetricValue;

  explicit MetricImpl(acc::dont_care /*unused*/) {}

  template <class Args>
  result_type result(const Args& args) const {
    return M::Compute(Argument<Parameters>(args)...);
  }

  template <class Parameter, class Args>
  static auto& Argument(const Args& args) {
    if constexpr (std::is_same_v<Parameter, Reading>) {
      return args[kReading];
    } else {
      return acc::extract_result<StatisticTag<Parameter>>(args[acc::accumulator]);
    }
  }
};

template <class M>
struct MetricTag : mp::mp_apply<acc::depends_on, mp::mp_transform<StatisticTag, StatisticsOf<M>>> {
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
    return std::make_unique<BoostFeatureSet>(*this);
  }

  void Select(std::span<const size_t> metrics, const Settings& settings) override {
    VisitStatistics([&]<class S>(StatisticImpl<S>& statistic) {
      // depends_on makes a tag derive from the tags that it needs.
      static constexpr std::array kNeeds = {
          std::is_base_of_v<StatisticTag<S>, MetricTag<Metrics>>...};
      if (std::none_of(metrics.begin(), metrics.end(),
                       [](size_t metric) { return kNeeds[metric]; })) {
        statistic.box.reset();
      } else if (!statistic.box) {
        statistic.box = std::make_unique<BoxedStatistic<S>>(settings);
      }
    });
  }

  StatisticList Statistics() const override {
    StatisticList list;
    VisitStatistics([&](auto& statistic) {
      if (statistic.box) list.push_back(statistic.box.get());
    });
    return list;
  }

  void Add(const Block& block) override { set_(block); }

  MetricValue Compute(size_t metric, Reading& reading) const override {
    static constexpr std::array kExtractors = {&Extract<Metrics>...};
    return kExtractors[metric](set_, reading);
  }

 private:
  using Set =
      acc::accumulator_set<Block,
                           mp::mp_fold<mp::mp_list<Metrics...>, boost::mpl::vector<>, WithMetric>>;

  template <class M>
  static MetricValue Extract(const Set& set, Reading& reading) {
    return acc::extractor<MetricTag<M>>()(set, kReading = reading);
  }

  template <class Function>
  void VisitStatistics(const Function& function) const {
    set_.visit([&](auto& feature) {
      if constexpr (requires { feature.box; }) function(feature);
    });
  }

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
  static_assert(
      IdsDiffer(mp::mp_unique<mp::mp_append<StatisticsOf<First>, StatisticsOf<Others>...>>()),
      "Two statistics have one id.");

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
