#include <tallymark/metric_set.h>

#include <algorithm>
#include <iostream>

struct StockCost : tallymark::MeanLoss<StockCost> {
  static constexpr tallymark::MetricInfo kInfo = {"stock_cost"};

  static double Loss(double truth, double prediction) {
    // Running out costs 5 for the order, and each spare unit costs 1.
    return prediction < truth ? 5 : prediction - truth;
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

struct LargestExcessSeen {
  static constexpr std::string_view kId = "acme.largest_excess";
  double value = 0;

  void Add(const tallymark::Block& block) {
    for (size_t row = 0; row < block.size(); ++row) {
      value = std::max(value, block.predictions()[row] - block.truths()[row]);
    }
  }
  void Merge(const LargestExcessSeen& other) { value = std::max(value, other.value); }
  void Encode(tallymark::Encoder& out) const { out.Double(value); }
  void Decode(tallymark::Decoder& in) { value = in.Double(); }
};

struct LargestExcess : tallymark::RegressionMetric {
  static constexpr tallymark::MetricInfo kInfo = {"largest_excess"};
  static tallymark::MetricValue Compute(const LargestExcessSeen& seen) { return {seen.value}; }
};

int main() {
  tallymark::MetricSet<tallymark::Rmse, StockCost, RelativeMae, LargestExcess> errors;
  errors.Add(3.0, 2.5);
  errors.Add(5.0, 8.0);
  const tallymark::Report report = errors.Compute();
  for (const char* name : {"stock_cost", "relative_mae", "largest_excess"}) {
    std::cout << name << ' ' << report.Get(name).value() << '\n';
  }
}
