// The Tweedie deviance of power r. With a = 2 - r, b = 1 - r and L = ln(y / p),
// half of it is
//
//   y^a / (a b) - y p^b / b + p^a / a  =  p^a sum over n >= 2 of c(n) L^n / n!,
//
// where c(n) = 1 + a + ... + a^(n - 2). The left side cancels as p nears y, which
// is where the series is quick. The series also holds for Poisson's r = 1 and
// gamma's r = 2, at which the left side is replaced by its limit.
//
// As for any term, each row takes one fixed sequence of IEEE operations.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "statistics/workspace.h"
#include "tallymark/extending/losses.h"

namespace tallymark::losses {
namespace {

using internal::BlockColumn;
using internal::Term;

// Replaces the first `rows` values with their terms.
void Apply(Term term, size_t rows, BlockColumn& values) {
  std::fill(values.begin() + rows, values.begin() + internal::Padded(rows), 0);
  ComputeTerms(term, values.data(), values.data(), rows, values.data());
}

// ln(x(row) / base(row)) where both are positive, and otherwise 0.
template <class X, class Base>
void Logs(size_t rows, X x, Base base, BlockColumn& logs) {
  std::array<int, Block::kMaxRows> halvings = {};
  for (size_t row = 0; row < rows; ++row) {
    const double low = std::min(x(row), base(row));
    double high = std::max(x(row), base(row));
    if (low > 0 && high > low * 0x1p900) {
      halvings[row] = std::ilogb(high) - std::ilogb(low) - 100;
      high = std::ldexp(high, -halvings[row]);
    }
    logs[row] = low > 0 ? (high - low) / low : 0;
  }
  Apply(Term::kLogOfOnePlus, rows, logs);
  for (size_t row = 0; row < rows; ++row) {
    logs[row] += halvings[row] * std::numbers::ln2;
    if (x(row) < base(row)) logs[row] = -logs[row];
  }
}

// x^exponent where x is positive, and otherwise 0.
void Powers(std::span<const double> x, double exponent, BlockColumn& powers) {
  if (exponent == 0 || exponent == 1) {
    for (size_t row = 0; row < x.size(); ++row) powers[row] = exponent == 0 ? 1 : x[row];
  } else {
    Logs(
        x.size(), [&](size_t row) { return x[row]; }, [](size_t) { return 1.0; }, powers);
    for (size_t row = 0; row < x.size(); ++row) powers[row] = -std::abs(exponent * powers[row]);
    Apply(Term::kExponential, x.size(), powers);
    for (size_t row = 0; row < x.size(); ++row) {
      if ((x[row] > 1) == (exponent > 0)) powers[row] = 1 / powers[row];
    }
  }
  for (size_t row = 0; row < x.size(); ++row) {
    if (x[row] <= 0) powers[row] = 0;
  }
}

// For |L| and |a L| up to 1/2.
class NearSeries {
 public:
  explicit NearSeries(double a) {
    double c = 1;
    double factorial = 2;
    for (size_t n = 2; n < 2 + coefficients_.size(); ++n) {
      coefficients_[n - 2] = c / factorial;
      c = 1 + a * c;
      factorial *= static_cast<double>(n + 1);
    }
  }

  double operator()(double log) const {
    double sum = 0;
    for (size_t i = coefficients_.size(); i-- > 0;) sum = sum * log + coefficients_[i];
    return sum * log * log;
  }

 private:
  std::array<double, 16> coefficients_;
};

void Deviances(const Block& block, double power, std::span<double> losses) {
  if (power == 0) return Squared::Compute(block, losses);
  const std::span<const double> truths = block.truths();
  const std::span<const double> predictions = block.predictions();
  const double a = 2 - power;
  const double b = 1 - power;
  BlockColumn logs, y_to_a, p_to_a, p_to_b;
  Logs(
      losses.size(), [&](size_t row) { return truths[row]; },
      [&](size_t row) { return predictions[row]; }, logs);
  Powers(predictions, a, p_to_a);
  if (a != 0 && b != 0) {
    Powers(truths, a, y_to_a);
    Powers(predictions, b, p_to_b);
  }
  const NearSeries series(a);
  const auto half = [&](size_t row, double y, double p, double log) {
    if (y == p) return 0.0;
    if (y > 0 && std::abs(log) * std::max(1.0, std::abs(a)) <= 0.5)
      return p_to_a[row] * series(log);
    if (b == 0) return y * log + (p - y);
    if (a == 0) return (y / p - 1) - log;
    return (y == 0 ? 0 : y_to_a[row] / (a * b) - y * p_to_b[row] / b) + p_to_a[row] / a;
  };
  for (size_t row = 0; row < losses.size(); ++row) {
    const double y = truths[row];
    const double p = predictions[row];
    if (p <= 0 || (power >= 1 && y < 0) || (power >= 2 && y == 0)) {
      losses[row] = NAN;
      continue;
    }
    // Two parts that overflow leave NaN, or the wrong infinity.
    const double loss = 2 * half(row, y, p, logs[row]);
    losses[row] = std::isfinite(loss) ? std::max(loss, 0.0) : HUGE_VAL;
  }
}

}  // namespace

void Poisson::Compute(const Block& block, std::span<double> losses) { Deviances(block, 1, losses); }

void Gamma::Compute(const Block& block, std::span<double> losses) { Deviances(block, 2, losses); }

void Tweedie::Compute(const Block& block, std::span<double> losses) {
  Deviances(block, block.settings().tweedie_power, losses);
}

}  // namespace tallymark::losses
