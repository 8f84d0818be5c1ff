#ifndef TALLYMARK_EXTENDING_REGRESSION_STATISTICS_H_
#define TALLYMARK_EXTENDING_REGRESSION_STATISTICS_H_

// The statistics behind the regression metrics, for truth y and prediction p.
// Each sum is over weight * term. A loss is rounded to 53 bits before it is
// weighted; the moments of y and p are never rounded.

#include <optional>
#include <string_view>

#include "tallymark/extending/statistic.h"
#include "tallymark/internal/budgeted_histogram.h"

namespace tallymark::statistics {

// |y - p|
struct AbsoluteError : MagnitudeSum {
  static constexpr std::string_view kId = "absolute_error";
  void Add(const Block& block);
};

// (y - p)^2
struct SquaredError : MagnitudeSum {
  static constexpr std::string_view kId = "squared_error";
  void Add(const Block& block);
};

// The rows with y = 0, which the two relative errors leave out.
struct ZeroTruths : LeftOut {
  static constexpr std::string_view kId = "zero_truths";
  void Add(const Block& block);
};

// |(y - p) / y|
struct RelativeError : MagnitudeSum {
  static constexpr std::string_view kId = "relative_error";
  void Add(const Block& block);
};

// ((y - p) / y)^2
struct SquaredRelativeError : MagnitudeSum {
  static constexpr std::string_view kId = "squared_relative_error";
  void Add(const Block& block);
};

// The rows with y or p <= -1, which the logarithmic error leaves out.
struct OutsideLogDomain : LeftOut {
  static constexpr std::string_view kId = "outside_log_domain";
  void Add(const Block& block);
};

// (ln(1 + y) - ln(1 + p))^2
struct SquaredLogError : MagnitudeSum {
  static constexpr std::string_view kId = "squared_log_error";
  void Add(const Block& block);
};

// 2 |y - p| / (|y| + |p|)
struct SymmetricError : MagnitudeSum {
  static constexpr std::string_view kId = "symmetric_error";
  void Add(const Block& block);
};

// The largest |y - p|. It cannot be subtracted from.
struct LargestError {
  static constexpr std::string_view kId = "largest_error";

  std::optional<double> largest;

  void Add(const Block& block);
  void Merge(const LargestError& other);
  absl::Status Subtract(const LargestError& other);
  bool CouldHold(uint64_t rows) const;
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);
};

// The weight of the rows by the bits of |y - p|, all on the negative side.
struct ErrorHistogram : internal::BudgetedHistogram {
  static constexpr std::string_view kId = "error_histogram";

  ErrorHistogram() = default;
  explicit ErrorHistogram(const Settings& settings) : BudgetedHistogram(settings.bins) {}

  void Add(const Block& block);

  // For the engine. It does not take a derived type, which may hold more.
  static std::span<internal::BudgetedHistogram> OnlyHistograms(
      std::same_as<ErrorHistogram> auto& self) {
    return {static_cast<BudgetedHistogram*>(&self), 1};
  }
};

// y
struct Truth : SignedSum {
  static constexpr std::string_view kId = "truth";
  void Add(const Block& block);
};

// p
struct Prediction : SignedSum {
  static constexpr std::string_view kId = "prediction";
  void Add(const Block& block);
};

// y^2
struct SquaredTruth : MagnitudeSum {
  static constexpr std::string_view kId = "squared_truth";
  void Add(const Block& block);
};

// p^2
struct SquaredPrediction : MagnitudeSum {
  static constexpr std::string_view kId = "squared_prediction";
  void Add(const Block& block);
};

// y p
struct CrossProduct : SignedSum {
  static constexpr std::string_view kId = "cross_product";
  void Add(const Block& block);
};

}  // namespace tallymark::statistics

#endif  // TALLYMARK_EXTENDING_REGRESSION_STATISTICS_H_
