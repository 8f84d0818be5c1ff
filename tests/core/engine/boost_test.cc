#include "tallymark/boost.h"

#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <boost/accumulators/statistics/count.hpp>
#include <boost/accumulators/statistics/max.hpp>
#include <boost/accumulators/statistics/sum.hpp>
#include <boost/accumulators/statistics/weighted_sum.hpp>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tallymark::boost_test {
namespace {

namespace acc = ::boost::accumulators;
using acc::accumulator_set;
using acc::covariate1;
using acc::features;
using acc::weight;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

using Errors = accumulator_set<double, features<tag::rmse, tag::r2, acc::tag::max>>;
using Mixed = accumulator_set<double, features<tag::mae, tag::f1, tag::log_loss, tag::roc_auc>>;

double Label(int row) { return row % 3 == 0 ? 1 : 0; }
double Score(int row) { return (row * 37 % 101 + 1) / 103.0; }

template <class Set>
Set WithRows(Set set, int first, int last) {
  for (int row = first; row < last; ++row) set(Label(row), covariate1 = Score(row));
  return set;
}

template <class State>
State Ordinary(const typename State::Options& options, int first, int last) {
  State state = State::Create(options).value();
  for (int row = first; row < last; ++row) state.Add(Label(row), Score(row));
  return state;
}

std::string BytesOf(const Mixed& set) {
  return extract::regression(set).Serialize() + extract::binary(set).Serialize();
}

TEST(BoostTest, WorksBesideStockFeatures) {
  Errors errors;
  errors(3.0, covariate1 = 2.5);
  errors(covariate1 = 5.5, acc::sample = 5.0);
  const Errors& constant = errors;
  static_assert(std::is_same_v<decltype(extract::rmse(constant)), double>);
  EXPECT_EQ(extract::rmse(constant), 0.5);
  EXPECT_EQ(extract::r2(constant), 0.75);
  EXPECT_EQ(acc::extract_result<tag::rmse>(constant), 0.5);
  EXPECT_EQ(acc::max(constant), 5);
  EXPECT_EQ(extract::regression(constant).rows(), 2);
}

template <class State, class Tag>
std::string_view NameOf(acc::extractor<Tag> /*extractor*/) {
  using TaskTag = std::conditional_t<std::is_same_v<State, Binary>, tag::binary, tag::regression>;
  static_assert(std::is_base_of_v<TaskTag, Tag>);
  return Tag::kName;
}

template <class State>
void ExpectAllMetrics(const std::vector<std::string_view>& names) {
  std::vector<std::string_view> available;
  for (const MetricInfo& info : State::AvailableMetrics()) available.push_back(info.name);
  EXPECT_EQ(names, available);
}

TEST(BoostTest, EveryMetricHasATagAndAnExtractor) {
#define REGRESSION_NAME(name) NameOf<Regression>(extract::name),
#define BINARY_NAME(name) NameOf<Binary>(extract::name),
  ExpectAllMetrics<Regression>({TALLYMARK_BOOST_REGRESSION_METRICS(REGRESSION_NAME)});
  ExpectAllMetrics<Binary>({TALLYMARK_BOOST_BINARY_METRICS(BINARY_NAME)});
#undef BINARY_NAME
#undef REGRESSION_NAME
}

TEST(BoostTest, HoldsTheBytesOfOrdinaryAccumulators) {
  const Mixed set = WithRows(Mixed(), 0, 1000);
  const auto regression = Ordinary<Regression>({.metrics = {"mae"}}, 0, 1000);
  const auto binary = Ordinary<Binary>({.metrics = {"roc_auc", "f1", "log_loss"}}, 0, 1000);
  EXPECT_EQ(BytesOf(set), regression.Serialize() + binary.Serialize());
  EXPECT_EQ(extract::mae(set), regression.Compute().Get("mae").value());
  EXPECT_EQ(extract::f1(set), binary.Compute().Get("f1").value());
  EXPECT_EQ(extract::log_loss(set), binary.Compute().Get("log_loss").value());
  EXPECT_EQ(extract::roc_auc(set), binary.Compute().Get("roc_auc").value());
}

TEST(BoostTest, UndefinedIsNanAndTheReportSaysWhy) {
  Errors errors;
  EXPECT_TRUE(std::isnan(extract::rmse(errors)));
  errors(3.0, covariate1 = 1.0);
  errors(4.0, covariate1 = std::numeric_limits<double>::quiet_NaN());
  EXPECT_EQ(extract::rmse(errors), 2);
  EXPECT_TRUE(std::isnan(extract::r2(errors)));
  const Report report = extract::regression(errors).Compute();
  EXPECT_THAT(report.Find("r2")->note, HasSubstr("undefined"));
  EXPECT_EQ(report.rows, 1);
  EXPECT_EQ(report.rejected[Rejection::kMissing], 1);
  EXPECT_EQ(acc::max(errors), 4);
}

TEST(BoostTest, EachTaskRejectsItsOwnRows) {
  Mixed set;
  set(2.0, covariate1 = 0.5);
  EXPECT_EQ(extract::mae(set), 1.5);
  EXPECT_EQ(extract::binary(set).rejected()[Rejection::kUnknownLabel], 1);
}

TEST(BoostTest, TakesWeightsAndFloats) {
  accumulator_set<float, features<tag::mae, tag::recall, acc::tag::sum>, double> set;
  set(1.0F, covariate1 = 0.75F, weight = 3.0);
  set(1.0F, weight = 1, covariate1 = 0.25F);
  set(0.0F, covariate1 = 0.5F, weight = -1.0);
  EXPECT_EQ(extract::mae(set), 0.375);
  EXPECT_EQ(extract::recall(set), 0.75);
  EXPECT_EQ(acc::weighted_sum(set), 4);
  EXPECT_EQ(extract::binary(set).rejected()[Rejection::kInvalidWeight], 1);
}

TEST(BoostTest, IntegerSamplesDoNotRoundThePrediction) {
  accumulator_set<int, features<tag::bias, tag::accuracy>> set;
  set(1, covariate1 = 0.75);
  set(true, covariate1 = 0);
  EXPECT_EQ(extract::bias(set), -0.625);
  EXPECT_EQ(extract::accuracy(set), 0.5);
}

TEST(BoostTest, CopiesAreIndependent) {
  Mixed original = WithRows(Mixed(), 0, 200);
  Mixed copy(original);
  Mixed assigned(binary_options = {.threshold = 0.9});
  assigned = original;
  original(1.0, covariate1 = 0.5);
  copy(Label(200), covariate1 = Score(200));
  EXPECT_EQ(BytesOf(assigned), BytesOf(WithRows(Mixed(), 0, 200)));
  EXPECT_EQ(BytesOf(copy), BytesOf(WithRows(Mixed(), 0, 201)));
}

TEST(BoostTest, TakesOptionsAndTheMetricsThatTheyName) {
  const BinaryOptions options = {.score_kind = ScoreKind::kLogit, .threshold = 0.25, .bins = 16};
  const Mixed set = WithRows(Mixed(regression_options = {.metrics = {"pinball"}, .quantile = 0.9},
                                   binary_options = options),
                             0, 300);
  BinaryOptions named = options;
  named.metrics = {"f1", "log_loss", "roc_auc"};
  EXPECT_EQ(extract::binary(set).Serialize(), Ordinary<Binary>(named, 0, 300).Serialize());
  EXPECT_EQ(
      extract::regression(set).Serialize(),
      Ordinary<Regression>({.metrics = {"mae", "pinball"}, .quantile = 0.9}, 0, 300).Serialize());
}

TEST(BoostTest, ATaskAloneKeepsTheDefaultMetrics) {
  const accumulator_set<double, features<tag::regression>> set;
  EXPECT_EQ(extract::regression(set).Serialize(), Regression().Serialize());
}

TEST(BoostTest, InvalidOptionsThrow) {
  EXPECT_THAT([] { return Errors(regression_options = {.quantile = 2}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("quantile")));
  EXPECT_THAT([] { return Mixed(binary_options = {.score_kind = ScoreKind::kRaw}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("log_loss")));
}

TEST(BoostTest, MergesBitForBit) {
  Mixed set = WithRows(Mixed(), 400, 1000);
  ASSERT_EQ(Merge(set, WithRows(Mixed(), 0, 400)), absl::OkStatus());
  EXPECT_EQ(BytesOf(set), BytesOf(WithRows(Mixed(), 0, 1000)));
  const Mixed twice = WithRows(set, 0, 1000);
  ASSERT_EQ(Merge(set, set), absl::OkStatus());
  EXPECT_EQ(BytesOf(set), BytesOf(twice));
}

TEST(BoostTest, MergesAnotherTypeOfSetAndLeavesStockFeaturesAlone) {
  Errors errors;
  errors(3.0, covariate1 = 2.0);
  accumulator_set<int, features<tag::r2, tag::rmse>> other;
  other(10, covariate1 = 17);
  ASSERT_EQ(Merge(errors, other), absl::OkStatus());
  EXPECT_EQ(extract::rmse(errors), 5);
  EXPECT_EQ(acc::max(errors), 3);
}

TEST(BoostTest, AFailedMergeChangesNeitherTask) {
  Mixed set = WithRows(Mixed(), 0, 10);
  const std::string before = BytesOf(set);
  for (const Mixed& other : {Mixed(binary_options = {.threshold = 0.9}),
                             Mixed(regression_options = {.metrics = {"mse"}})}) {
    EXPECT_EQ(Merge(set, WithRows(other, 10, 20)).code(), absl::StatusCode::kFailedPrecondition);
    EXPECT_EQ(BytesOf(set), before);
  }
}

TEST(BoostTest, MergesParsedStates) {
  const Mixed worker = WithRows(Mixed(), 50, 100);
  Mixed set = WithRows(Mixed(), 0, 50);
  ASSERT_EQ(Merge(set, Regression::Parse(extract::regression(worker).Serialize()).value()),
            absl::OkStatus());
  ASSERT_EQ(Merge(set, Binary::Parse(extract::binary(worker).Serialize()).value()),
            absl::OkStatus());
  EXPECT_EQ(Merge(set, Regression()).code(), absl::StatusCode::kFailedPrecondition);
  EXPECT_EQ(BytesOf(set), BytesOf(WithRows(Mixed(), 0, 100)));
}

// This is a user's own feature, which depends on two of Tallymark's.
struct RatioFeature : acc::accumulator_base {
  using result_type = double;
  explicit RatioFeature(acc::dont_care /*args*/) {}
  template <class Args>
  double result(const Args& args) const {
    return extract::rmse(args) / extract::mae(args);
  }
};

struct RatioTag : acc::depends_on<tag::rmse, tag::mae> {
  using impl = ::boost::mpl::always<RatioFeature>;
};

TEST(BoostTest, AUsersFeatureMayDependOnMetrics) {
  accumulator_set<double, features<RatioTag>> set;
  set(0.0, covariate1 = 1.0);
  set(0.0, covariate1 = 7.0);
  EXPECT_EQ(acc::extract_result<RatioTag>(set), 1.25);
}

TEST(BoostTest, ADroppedTaskTakesNoMoreRows) {
  accumulator_set<double, features<acc::droppable<tag::mae>, acc::tag::count>> set;
  set(1.0, covariate1 = 3.0);
  set.drop<tag::mae>();
  set(1.0, covariate1 = 9.0);
  EXPECT_EQ(extract::mae(set), 2);
  EXPECT_EQ(acc::count(set), 2);
}

// This stands in for an archive of Boost.Serialization, which would need a compiled library.
template <bool Loading>
struct StringArchive {
  using is_loading = std::bool_constant<Loading>;
  void operator&(std::string& bytes) { Loading ? bytes = saved : saved = bytes; }
  std::string saved;
};

TEST(BoostTest, SavesToAnArchiveAndLoadsFromIt) {
  using Set = accumulator_set<int, features<tag::r2, tag::rmse>>;
  Set saved = WithRows(Set(), 0, 20);
  StringArchive<false> out;
  saved.serialize(out, 0);

  StringArchive<true> in = {out.saved};
  Set loaded = WithRows(Set(), 20, 30);
  loaded.serialize(in, 0);
  EXPECT_EQ(extract::regression(loaded).Serialize(), extract::regression(saved).Serialize());

  Set different(regression_options = {.metrics = {"mae"}});
  EXPECT_THROW(different.serialize(in, 0), std::invalid_argument);
  in.saved.pop_back();
  EXPECT_THROW(loaded.serialize(in, 0), std::invalid_argument);
  EXPECT_EQ(extract::regression(loaded).rows(), 20);
}

}  // namespace
}  // namespace tallymark::boost_test
