#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "kernels/score_key.h"
#include "metrics/cuts.h"
#include "metrics/formulas.h"

#include "tallymark/extending/regression_metrics.h"

namespace tallymark {
namespace {

using internal::Bracket;
using internal::Cut;
using internal::Dyadic;

// Bounds are wide past this share of the estimate, either way.
constexpr double kWideBounds = 0.005;

double Midpoint(double a, double b) { return a == b ? a : a / 2 + b / 2; }

// The errors that a bin may hold, and that of its middle key. The bin of 0 stands for 0.
Bracket Extent(const Cut& bin, int shift) {
  const double low = internal::MagnitudeOfBits(bin.least_key);
  const double high = internal::MagnitudeOfBits(bin.least_key + ((uint64_t{1} << shift) - 1));
  const double middle = internal::MagnitudeOfBits(bin.least_key + (uint64_t{1} << shift) / 2);
  return {low, low == 0 ? 0 : middle, high};
}

// The error that has `above` hundredths of a unit of weight above it. If that
// falls between two errors, it is halfway, as a median is.
Bracket ErrorBelow(const Dyadic& above, const internal::Cuts& cuts, int shift) {
  const auto beyond = [&](const Cut& cut) {
    return (Dyadic(100.0) * internal::Exactly(cut.fp) - above).sign();
  };
  const auto last = cuts.falling.end() - 1;
  const auto upper = std::partition_point(cuts.falling.begin() + 1, last,
                                          [&](const Cut& cut) { return beyond(cut) < 0; });
  const Bracket a = Extent(*upper, shift);
  const Bracket b = Extent(upper != last && beyond(*upper) == 0 ? upper[1] : *upper, shift);
  return {Midpoint(a.low, b.low), Midpoint(a.estimate, b.estimate), Midpoint(a.high, b.high)};
}

}  // namespace

MetricValue internal::ErrorQuantile(const statistics::ErrorHistogram& errors, int percent,
                                    Bound bound, Reading& reading) {
  const auto& cuts = reading.Shared<Cuts>(errors);
  if (cuts.negatives().IsZero()) return MetricValue::Undefined(kNoRows);
  const Dyadic above = Dyadic(100.0 - percent) * Exactly(cuts.negatives());
  const Dyadic slack = Dyadic(100.0) * Exactly({0, errors.rounded_rows()});
  const double low = ErrorBelow(above + slack, cuts, errors.shift()).low;
  const double high = ErrorBelow(above - slack, cuts, errors.shift()).high;
  if (bound != Bound::kNone) return {bound == Bound::kLow ? low : high};

  MetricValue result = {ErrorBelow(above, cuts, errors.shift()).estimate};
  RemarkOnRounding(errors, result);
  if (errors.shift() > 0 && high - low > 2 * kWideBounds * *result.value && high > 1e-300) {
    result.wide_bounds = {low, high};
    RemarkOnWideBounds(
        absl::StrFormat("%g", low), absl::StrFormat("%g", high),
        "many errors share a bin; a larger `bins` narrows that, and `bins` exact leaves no doubt",
        result);
  }
  return result;
}

}  // namespace tallymark
