#include <tallymark/boost.h>

#include <boost/accumulators/statistics/max.hpp>
#include <iostream>
#include <string>

using namespace boost::accumulators;

int main() {
  accumulator_set<double, features<tallymark::tag::rmse, tallymark::tag::r2, tag::max>> errors;
  errors(3.0, covariate1 = 2.5);  // The truth comes first, and covariate1 is the prediction.
  errors(5.0, covariate1 = 5.5);
  std::cout << tallymark::extract::rmse(errors) << '\n';  // This prints 0.5.
  std::cout << tallymark::extract::r2(errors) << '\n';    // This prints 0.75.
  std::cout << extract::max(errors) << '\n';              // This prints 5.

  using Metrics = features<tallymark::tag::precision, tallymark::tag::roc_auc>;
  accumulator_set<int, Metrics, double> clicks(tallymark::binary_options = {.threshold = 0.7});
  clicks(1, covariate1 = 0.9, weight = 3.0);
  clicks(0, covariate1 = 0.8, weight = 1.0);
  clicks(0, covariate1 = 0.6, weight = 2.0);
  std::cout << tallymark::extract::precision(clicks) << '\n';  // This prints 0.75.

  clicks(1, covariate1 = 1.5, weight = 1.0);  // This is not a probability, so it is rejected.
  const tallymark::Report report = tallymark::extract::binary(clicks).Compute();
  std::cout << report.rows << " rows, " << report.rejected.total() << " rejected\n";

  decltype(errors) more;
  more(10.0, covariate1 = 7.5);
  absl::Status status = tallymark::Merge(errors, more);
  if (!status.ok()) std::cerr << status << '\n';

  const std::string bytes = tallymark::extract::regression(errors).Serialize();
  // Another process receives the bytes.
  decltype(errors) total;
  const absl::StatusOr<tallymark::Regression> received = tallymark::Regression::Parse(bytes);
  status = received.ok() ? tallymark::Merge(total, *received) : received.status();
  if (!status.ok()) std::cerr << status << '\n';
  std::cout << tallymark::extract::rmse(total) << '\n';  // This prints 1.5.
}
