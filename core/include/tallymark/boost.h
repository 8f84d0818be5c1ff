#ifndef TALLYMARK_BOOST_H_
#define TALLYMARK_BOOST_H_

// The regression and binary metrics as features of Boost.Accumulators. Each has a tag and an
// extractor, named as in a report. The sample is the truth, and covariate1 is the prediction.
//
//   using namespace boost::accumulators;
//   accumulator_set<double, features<tallymark::tag::rmse, tallymark::tag::r2, tag::max>> errors;
//   errors(3.0, covariate1 = 2.5);
//   double rmse = tallymark::extract::rmse(errors);  // This is NaN if the metric is undefined.
//   tallymark::Report report = tallymark::extract::regression(errors).Compute();
//
// Boost has namespaces named tag and extract too, so write tallymark::tag and tallymark::extract
// in full, and do not put `using namespace tallymark` beside the using-directive above.

#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <boost/accumulators/accumulators.hpp>
#include <boost/accumulators/statistics/variates/covariate.hpp>
#include <boost/mpl/always.hpp>
#include <boost/parameter/binding.hpp>
#include <boost/parameter/keyword.hpp>
#include <boost/throw_exception.hpp>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tallymark/binary.h"
#include "tallymark/options.h"
#include "tallymark/regression.h"
#include "tallymark/report.h"

namespace tallymark {
namespace boost_internal {

namespace acc = ::boost::accumulators;

// In this namespace, a State is either Regression or Binary.
template <class State>
struct OptionsKeyword {
  using qualifier = ::boost::parameter::in_reference;
  using Keyword = ::boost::parameter::keyword<OptionsKeyword>;

  // Boost's own keywords take any type, so they cannot take a list such as {.threshold = 0.8}.
  auto operator=(const typename State::Options& options) const {
    return Keyword::instance = options;
  }
};

template <class Args, class Keyword>
inline constexpr bool kHasArgument =
    !std::is_void_v<typename ::boost::parameter::binding<Args, Keyword, void>::type>;

// A set keeps its features, with all that they depend on, in a Boost.Fusion list.
template <class List, class Feature>
constexpr bool HasFeature() {
  if constexpr (std::is_same_v<List, ::boost::fusion::nil_>) {
    return false;
  } else {
    return std::is_base_of_v<Feature, typename List::car_type> ||
           HasFeature<typename List::cdr_type, Feature>();
  }
}

template <class State>
struct MetricOf : acc::accumulator_base {};

template <class List, class State>
void AppendMetricNames(std::vector<std::string>& names) {
  if constexpr (!std::is_same_v<List, ::boost::fusion::nil_>) {
    if constexpr (std::is_base_of_v<MetricOf<State>, typename List::car_type>) {
      names.emplace_back(List::car_type::kName);
    }
    AppendMetricNames<typename List::cdr_type, State>(names);
  }
}

inline void ThrowIfError(const absl::Status& status) {
  if (status.ok()) return;
  ::boost::throw_exception(std::invalid_argument("tallymark: " + std::string(status.message())));
}

// All the metrics of one task depend on this feature, so a set adds each row only once.
template <class State>
class StateFeature : public acc::accumulator_base {
 public:
  using result_type = const State&;

  template <class Args>
  explicit StateFeature(const Args& args) : state_(Create(args)) {}

  template <class Args>
  void operator()(const Args& args) {
    using Weight = typename SetOf<Args>::weight_type;
    constexpr bool kHasPrediction = kHasArgument<Args, acc::tag::covariate1>;
    constexpr bool kHasWeight = kHasArgument<Args, acc::tag::weight>;
    static_assert(kHasPrediction,
                  "A Tallymark metric needs a prediction: set(truth, covariate1 = prediction).");
    static_assert(kHasWeight || std::is_void_v<Weight>,
                  "A weighted set needs a weight: set(truth, covariate1 = p, weight = w).");
    static_assert(!kHasWeight || !std::is_void_v<Weight>,
                  "This set would ignore the weight. Give it a weight type: "
                  "accumulator_set<double, features<...>, double>.");
    if constexpr (kHasPrediction && kHasWeight) {
      state_.Add(args[acc::sample], args[acc::covariate1], args[acc::weight]);
    } else if constexpr (kHasPrediction) {
      state_.Add(args[acc::sample], args[acc::covariate1]);
    }
  }

  const State& result(acc::dont_care /*args*/) const { return state_; }
  State& state() { return state_; }

  // Boost.Serialization calls this. Loading goes through Merge, which checks the options.
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    std::string bytes = Archive::is_loading::value ? std::string() : state_.Serialize();
    archive& bytes;
    if constexpr (Archive::is_loading::value) {
      const absl::StatusOr<State> saved = State::Parse(bytes);
      ThrowIfError(saved.status());
      State loaded = state_.Empty();
      ThrowIfError(loaded.Merge(*saved));
      state_ = std::move(loaded);
    }
  }

 private:
  template <class Args>
  using SetOf =
      std::remove_cvref_t<typename ::boost::parameter::binding<Args, acc::tag::accumulator>::type>;

  template <class Args>
  static State Create(const Args& args) {
    const typename State::Options defaults;
    typename State::Options options = args[OptionsKeyword<State>::Keyword::instance | defaults];
    AppendMetricNames<typename SetOf<Args>::accumulators_type, State>(options.metrics);
    absl::StatusOr<State> state = State::Create(options);
    ThrowIfError(state.status());
    return *std::move(state);
  }

  State state_;
};

template <class State>
struct StateTag : acc::depends_on<> {
  using impl = ::boost::mpl::always<StateFeature<State>>;
};

// A metric holds nothing of its own, and reads the state of its task.
template <class State, class Tag>
struct MetricFeature : MetricOf<State> {
  using result_type = double;
  static constexpr std::string_view kName = Tag::kName;

  explicit MetricFeature(acc::dont_care /*args*/) {}

  template <class Args>
  double result(const Args& args) const {
    const Report report = acc::extractor<StateTag<State>>()(args).Compute();
    return report.Get(kName).value_or(std::numeric_limits<double>::quiet_NaN());
  }

  template <class Archive>
  void serialize(Archive& /*archive*/, unsigned /*version*/) {}
};

template <class Set>
concept AccumulatorSet = requires {
  typename Set::accumulators_type;
};

template <class Set, class State>
inline constexpr bool kHasState =
    HasFeature<typename Set::accumulators_type, StateFeature<State>>();

template <class State, class Set>
State& StateOf(Set& set) {
  return acc::find_accumulator<StateTag<State>>(set).state();
}

}  // namespace boost_internal

// These keywords give options to a set's constructor:
//
//   accumulator_set<double, features<tallymark::tag::f1>> clicks(
//       tallymark::binary_options = {.threshold = 0.8});
//
// The set keeps the metrics of its tags, and also any that the options name. If an option is
// invalid, or the kind of score cannot give a metric, the constructor throws
// std::invalid_argument through boost::throw_exception.
inline constexpr boost_internal::OptionsKeyword<Regression> regression_options;
inline constexpr boost_internal::OptionsKeyword<Binary> binary_options;

// Every metric's tag depends on one of these. A set that lists one of them, and chooses no metric
// of that task, keeps the default metrics.
namespace tag {
using regression = boost_internal::StateTag<Regression>;
using binary = boost_internal::StateTag<Binary>;
}  // namespace tag

// These return a const reference to the ordinary Regression or Binary inside a set. Use it to
// compute the whole Report, with its reasons and its counts of rejected rows, or to serialize.
namespace extract {
inline constexpr ::boost::accumulators::extractor<tag::regression> regression;
inline constexpr ::boost::accumulators::extractor<tag::binary> binary;
}  // namespace extract

// Each line below declares tallymark::tag::name and tallymark::extract::name. An extractor returns
// a double, which is NaN if the metric is undefined. It computes the whole report of its task on
// every call, so compute the Report once if you read many metrics often.
#define TALLYMARK_BOOST_REGRESSION_METRICS(X) \
  X(mse)                                      \
  X(rmse)                                     \
  X(mae)                                      \
  X(mape)                                     \
  X(rmspe)                                    \
  X(rmsle)                                    \
  X(r2)                                       \
  X(msle)                                     \
  X(r2_2)                                     \
  X(r2_3)                                     \
  X(explained_variance)                       \
  X(r2_6)                                     \
  X(pearson)                                  \
  X(r2_7)                                     \
  X(r2_8)                                     \
  X(bias)                                     \
  X(wape)                                     \
  X(smape)                                    \
  X(max_error)                                \
  X(median_absolute_error)                    \
  X(median_absolute_error_low)                \
  X(median_absolute_error_high)               \
  X(p90_absolute_error)                       \
  X(p90_absolute_error_low)                   \
  X(p90_absolute_error_high)                  \
  X(p99_absolute_error)                       \
  X(p99_absolute_error_low)                   \
  X(p99_absolute_error_high)                  \
  X(mean_pinball_loss)                        \
  X(huber_loss)                               \
  X(mean_poisson_deviance)                    \
  X(mean_gamma_deviance)                      \
  X(mean_tweedie_deviance)

#define TALLYMARK_BOOST_BINARY_METRICS(X) \
  X(tp)                                   \
  X(fp)                                   \
  X(fn)                                   \
  X(tn)                                   \
  X(precision)                            \
  X(fdr)                                  \
  X(npv)                                  \
  X(false_omission_rate)                  \
  X(recall)                               \
  X(fnr)                                  \
  X(specificity)                          \
  X(fpr)                                  \
  X(prevalence)                           \
  X(accuracy)                             \
  X(error_rate)                           \
  X(balanced_accuracy)                    \
  X(threat_score)                         \
  X(f1)                                   \
  X(fbeta)                                \
  X(markedness)                           \
  X(informedness)                         \
  X(mcc)                                  \
  X(kappa)                                \
  X(fowlkes_mallows)                      \
  X(prevalence_threshold)                 \
  X(lr_plus)                              \
  X(lr_minus)                             \
  X(dor)                                  \
  X(log_loss)                             \
  X(brier)                                \
  X(roc_auc)                              \
  X(roc_auc_low)                          \
  X(roc_auc_high)                         \
  X(average_precision)                    \
  X(average_precision_low)                \
  X(average_precision_high)               \
  X(majority_accuracy)                    \
  X(normalized_entropy)                   \
  X(expected_calibration_error)           \
  X(ks_statistic)                         \
  X(ks_statistic_low)                     \
  X(ks_statistic_high)                    \
  X(calibration_ratio)                    \
  X(gini)                                 \
  X(gini_low)                             \
  X(gini_high)                            \
  X(partial_auc)                          \
  X(partial_auc_low)                      \
  X(partial_auc_high)                     \
  X(gain)                                 \
  X(gain_low)                             \
  X(gain_high)                            \
  X(lift)                                 \
  X(lift_low)                             \
  X(lift_high)

// The arguments are types and names, which cannot stand in parentheses.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TALLYMARK_BOOST_METRIC(State, name)                                          \
  namespace tag {                                                                    \
  struct name : ::boost::accumulators::depends_on<boost_internal::StateTag<State>> { \
    static constexpr std::string_view kName = #name;                                 \
    using impl = ::boost::mpl::always<boost_internal::MetricFeature<State, name>>;   \
  };                                                                                 \
  }                                                                                  \
  namespace extract {                                                                \
  inline constexpr ::boost::accumulators::extractor<tag::name> name;                 \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define TALLYMARK_BOOST_REGRESSION_METRIC(name) TALLYMARK_BOOST_METRIC(Regression, name)
#define TALLYMARK_BOOST_BINARY_METRIC(name) TALLYMARK_BOOST_METRIC(Binary, name)

TALLYMARK_BOOST_REGRESSION_METRICS(TALLYMARK_BOOST_REGRESSION_METRIC)
TALLYMARK_BOOST_BINARY_METRICS(TALLYMARK_BOOST_BINARY_METRIC)

#undef TALLYMARK_BOOST_BINARY_METRIC
#undef TALLYMARK_BOOST_REGRESSION_METRIC
#undef TALLYMARK_BOOST_METRIC

// Adds the rows of an ordinary accumulator, such as one parsed from another worker's bytes, to the
// Tallymark features of `set`. Other features are left alone. If the metrics or options differ, it
// fails as Regression::Merge does, and changes nothing.
template <boost_internal::AccumulatorSet Set, class State, Task ForTask>
absl::Status Merge(Set& set, const Accumulator<State, ForTask>& other) {
  static_assert(boost_internal::kHasState<Set, State>,
                "The set has no Tallymark metric of this accumulator's task.");
  return boost_internal::StateOf<State>(set).Merge(static_cast<const State&>(other));
}

// Adds the rows of `other` to the Tallymark features of `set`, which then hold the same bytes as if
// `set` had seen every row. Other features, such as Boost's tag::max and tag::count, are left
// alone, because Boost has no way to merge them.
//
// The sets may differ in type, but must have the same Tallymark metrics and options. If they do
// not, the call fails with kFailedPrecondition. A call that fails changes nothing.
template <boost_internal::AccumulatorSet Set, boost_internal::AccumulatorSet OtherSet>
absl::Status Merge(Set& set, const OtherSet& other) {
  constexpr bool kRegression = boost_internal::kHasState<Set, Regression>;
  constexpr bool kBinary = boost_internal::kHasState<Set, Binary>;
  static_assert(kRegression || kBinary, "The set has no Tallymark metric to merge.");
  static_assert(kRegression == boost_internal::kHasState<OtherSet, Regression> &&
                    kBinary == boost_internal::kHasState<OtherSet, Binary>,
                "Sets merge only if they have the same Tallymark metrics.");
  if constexpr (kRegression && kBinary) {
    // The first merge goes into a copy, because the second may still fail.
    Regression merged = extract::regression(set);
    absl::Status status = merged.Merge(extract::regression(other));
    if (status.ok()) status = tallymark::Merge(set, extract::binary(other));
    if (status.ok()) boost_internal::StateOf<Regression>(set) = std::move(merged);
    return status;
  } else if constexpr (kRegression) {
    return tallymark::Merge(set, extract::regression(other));
  } else {
    return tallymark::Merge(set, extract::binary(other));
  }
}

}  // namespace tallymark

#endif  // TALLYMARK_BOOST_H_
