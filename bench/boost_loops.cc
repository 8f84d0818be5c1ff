#include "boost_loops.h"

#include <algorithm>
#include <bit>
#include <boost/accumulators/accumulators.hpp>
#include <boost/accumulators/statistics/mean.hpp>
#include <boost/accumulators/statistics/stats.hpp>
#include <boost/accumulators/statistics/sum.hpp>
#include <boost/accumulators/statistics/variance.hpp>
#include <boost/accumulators/statistics/weighted_mean.hpp>
#include <boost/accumulators/statistics/weighted_variance.hpp>
#include <cmath>
#include <type_traits>

namespace tallymark::bench {
namespace {

namespace acc = boost::accumulators;

template <class Tag, class Weight = void>
using Set = acc::accumulator_set<double, acc::stats<Tag>, Weight>;

template <class Weight, bool Tuned = false>
Figures RegressionLoop(const Rows& rows) {
  Set<acc::tag::mean, Weight> squared, absolute, relative, squared_relative, squared_log;
  Set<acc::tag::lazy_variance, Weight> truth;  // the faster of Boost's two
  for (size_t row = 0; row < rows.truths.size(); ++row) {
    const auto add = [&](auto& set, double sample) {
      if constexpr (std::is_void_v<Weight>) {
        set(sample);
      } else {
        set(sample, acc::weight = rows.weights[row]);
      }
    };
    const double y = rows.truths[row];
    const double p = rows.predictions[row];
    const double error = y - p;
    const double log_error = Tuned ? std::log((1 + y) / (1 + p)) : std::log1p(y) - std::log1p(p);
    add(squared, error * error);
    add(absolute, std::abs(error));
    add(relative, std::abs(error / y));
    add(squared_relative, (error / y) * (error / y));
    add(squared_log, log_error * log_error);
    add(truth, y);
  }
  return {{"mse", acc::mean(squared)},
          {"rmse", std::sqrt(acc::mean(squared))},
          {"mae", acc::mean(absolute)},
          {"mape", acc::mean(relative)},
          {"rmspe", std::sqrt(acc::mean(squared_relative))},
          {"rmsle", std::sqrt(acc::mean(squared_log))},
          {"r2", 1 - acc::mean(squared) / acc::variance(truth)}};
}

}  // namespace

Figures BoostRegression(const Rows& rows) { return RegressionLoop<void>(rows); }

Figures BoostWeightedRegression(const Rows& rows) { return RegressionLoop<double>(rows); }

Figures TunedBoostRegression(const Rows& rows) { return RegressionLoop<void, true>(rows); }
Figures TunedBoostWeightedRegression(const Rows& rows) {
  return RegressionLoop<double, true>(rows);
}

Figures BoostMse(const Rows& rows) {
  Set<acc::tag::mean> squared;
  for (size_t row = 0; row < rows.truths.size(); ++row)
    squared(std::pow(rows.truths[row] - rows.predictions[row], 2));
  return {{"mse", acc::mean(squared)}};
}

// As integers, so that the compiler may use vectors.
uint64_t ReadColumns(const Rows& rows) {
  uint64_t sum = 0;
  for (size_t row = 0; row < rows.truths.size(); ++row)
    sum +=
        std::bit_cast<uint64_t>(rows.truths[row]) ^ std::bit_cast<uint64_t>(rows.predictions[row]);
  return sum;
}

Figures BoostBinary(const Rows& rows) {
  Set<acc::tag::sum> tp, fp, fn, tn;
  Set<acc::tag::mean> loss;
  for (size_t row = 0; row < rows.truths.size(); ++row) {
    // Without branches, which these labels would mispredict.
    const double y = rows.truths[row];
    const double p = rows.predictions[row];
    const auto called = static_cast<double>(static_cast<int>(p >= 0.5));
    tp(y * called);
    fp((1 - y) * called);
    fn(y * (1 - called));
    tn((1 - y) * (1 - called));
    loss(-std::log(std::max(y * p + (1 - y) * (1 - p), 0x1p-52)));
  }
  return {{"tp", acc::sum(tp)},
          {"fp", acc::sum(fp)},
          {"fn", acc::sum(fn)},
          {"tn", acc::sum(tn)},
          {"log_loss", acc::mean(loss)}};
}

}  // namespace tallymark::bench
