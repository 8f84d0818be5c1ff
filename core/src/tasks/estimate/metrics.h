#ifndef TALLYMARK_TASKS_ESTIMATE_METRICS_H_
#define TALLYMARK_TASKS_ESTIMATE_METRICS_H_

// Makes an estimate of any binary metric. Its formula stays, and its statistics are given each row
// twice, once for each truth that it may have.

#include <concepts>
#include <string_view>
#include <type_traits>

#include "absl/functional/function_ref.h"
#include "tallymark/internal/joined.h"
#include "tallymark/internal/metric_table.h"

namespace tallymark::internal {

// Gives `add` the block's rows as positives and then as negatives, weighted by the chance of that.
void AddBothOutcomes(const Block& block, absl::FunctionRef<void(const Block&)> add);

template <class S>
struct Estimated : S {
  static constexpr std::string_view kId = kJoined<kEstimatePrefix, S::kId>;
  static constexpr ScoreUse kScoreUse = ScoreUse::kProbabilityOrLogit;

  Estimated() = default;
  explicit Estimated(const Settings& settings) : S(BoxedStatistic<S>(settings).value) {}

  void Add(const Block& block) {
    AddBothOutcomes(block, [this](const Block& outcome) { S::Add(outcome); });
  }
  bool CouldHold(uint64_t rows) const { return S::CouldHold(2 * rows); }

  template <std::same_as<Estimated> Self, class Base = S>
  static auto OnlyHistograms(Self& self) -> decltype(Base::OnlyHistograms(std::declval<Base&>())) {
    return Base::OnlyHistograms(static_cast<Base&>(self));
  }
};

template <class Parameter>
using EstimatedParameter =
    std::conditional_t<std::is_same_v<Parameter, Reading>, Reading&, const Estimated<Parameter>&>;

template <class S>
const S& ForFormula(const Estimated<S>& statistic) {
  return statistic;
}
// The realized statistics have summaries of the same types.
inline Reading& ForFormula(Reading& reading) { return reading.Of(kEstimatePrefix); }

template <class M>
struct EstimateNames {
  static constexpr std::string_view kName = M::kInfo.name;
  static constexpr std::string_view kAliases = M::kInfo.aliases;
  static constexpr std::string_view kSpace = kAliases.empty() ? "" : " ";
  static constexpr std::string_view kFormula = M::kInfo.formula;
  static constexpr std::string_view kCaveat = ", estimated from the probabilities alone";
  static constexpr std::string_view kTitle = M::kInfo.title.empty() ? kName : M::kInfo.title;
  static constexpr std::string_view kTitleMark = " (estimated)";
};

// An estimate that stands alone may take the names of the metric `M` as aliases.
template <class M, Estimate Place, class Parameters = ParametersOf<M>>
struct EstimateOf;

template <class M, Estimate Place, class... Parameters>
struct EstimateOf<M, Place, mp::mp_list<Parameters...>> : BinaryMetric {
  using Names = EstimateNames<M>;
  static constexpr MetricInfo kInfo = {
      kJoined<kEstimatePrefix, Names::kName>,
      kJoined<Names::kFormula, Names::kCaveat>,
      Place == Estimate::kAlone ? kJoined<Names::kName, Names::kSpace, Names::kAliases> : "",
      M::kInfo.better,
      kJoined<Names::kTitle, Names::kTitleMark>,
      M::kInfo.headline,
      Names::kName};

  static MetricValue Compute(EstimatedParameter<Parameters>... arguments) {
    return M::Compute(ForFormula(arguments)...);
  }
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_TASKS_ESTIMATE_METRICS_H_
