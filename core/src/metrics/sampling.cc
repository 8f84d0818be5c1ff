#include "metrics/sampling.h"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

namespace tallymark::internal {
namespace {

namespace math = boost::math;
namespace policies = math::policies;

using NoThrow = policies::policy<policies::domain_error<policies::ignore_error>,
                                 policies::overflow_error<policies::ignore_error>,
                                 policies::evaluation_error<policies::ignore_error>,
                                 policies::promote_double<false>>;
using Normal = math::normal_distribution<double, NoThrow>;

// Past this many trials, the incomplete beta function is slow and the normal
// distribution is as good.
constexpr double kManyTrials = 1e8;

}  // namespace

double NormalReach(double confidence) { return -quantile(Normal(), (1 - confidence) / 2); }

double StudentReach(double confidence, double degrees_of_freedom) {
  return -quantile(math::students_t_distribution<double, NoThrow>(degrees_of_freedom),
                   (1 - confidence) / 2);
}

double StudentTest(double errors, double degrees_of_freedom) {
  return 2 *
         cdf(math::students_t_distribution<double, NoThrow>(degrees_of_freedom), -std::abs(errors));
}

double SignTest(double fewer, double trials) {
  const double tail = trials > kManyTrials
                          ? cdf(Normal(), (2 * fewer + 1 - trials) / std::sqrt(trials))
                          : math::ibeta(trials - fewer, fewer + 1, 0.5, NoThrow());
  return std::min(1.0, 2 * tail);
}

}  // namespace tallymark::internal
