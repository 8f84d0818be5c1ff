#include <tallymark/metric_set.h>

#include <algorithm>
#include <cmath>
#include <iostream>

struct Huber : tallymark::MeanLoss<Huber> {
  static constexpr tallymark::MetricInfo kInfo = {"huber"};

  static double Loss(double truth, double prediction) {
    const double error = std::abs(truth - prediction);
    return error <= 1 ? error * error / 2 : error - 0.5;
  }
};

struct RelativeMae : tallymark::RegressionMetric {
  static constexpr tallymark::MetricInfo kInfo = {"relative_mae"};

  static tallymark::MetricValue Compute(const tallymark::statistics::AbsoluteError& error,
                                        const tallymark::statistics::Truth& truth) {
    if (truth.total.IsZero()) return tallymark::MetricValue::Undefined("the truths sum to 0");
    return {error.total.Value() / truth.total.Value()};
  }
};

struct LargestErrorSeen {
  static constexpr std::string_view kId = "acme.largest_error";
  double value = 0;

  void Add(const tallymark::Block& block) {
    for (size_t row = 0; row < block.size(); ++row) {
      value = std::max(value, std::abs(block.truths()[row] - block.predictions()[row]));
    }
  }
  void Merge(const LargestErrorSeen& other) { value = std::max(value, other.value); }
  void Encode(tallymark::Encoder& out) const { out.Double(value); }
  void Decode(tallymark::Decoder& in) { value = in.Double(); }
};

struct LargestError : tallymark::RegressionMetric {
  static constexpr tallymark::MetricInfo kInfo = {"largest_error"};
  static tallymark::MetricValue Compute(const LargestErrorSeen& seen) { return {seen.value}; }
};

int main() {
  tallymark::MetricSet<tallymark::Rmse, Huber, RelativeMae, LargestError> errors;
  errors.Add(3.0, 2.5);
  errors.Add(5.0, 8.0);
  const tallymark::Report report = errors.Compute();
  for (const char* name : {"huber", "relative_mae", "largest_error"}) {
    std::cout << name << ' ' << report.Get(name).value() << '\n';
  }
}
