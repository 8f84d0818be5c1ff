#ifndef TALLYMARK_EXTENDING_BINARY_STATISTICS_H_
#define TALLYMARK_EXTENDING_BINARY_STATISTICS_H_

// The statistics behind the binary metrics.

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "tallymark/extending/statistic.h"
#include "tallymark/internal/budgeted_histogram.h"

namespace tallymark::statistics {

// The weight in each cell of the confusion matrix, at the state's threshold.
struct Confusion {
  static constexpr std::string_view kId = "confusion";

  ExactSum tp, fp, fn, tn;

  void Add(const Block& block);
  void Merge(const Confusion& other);
  absl::Status Subtract(const Confusion& other);
  bool CouldHold(uint64_t rows) const;
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);
  void Export(std::string_view id, Sums& sums) const;
};

// The same for the squares of the weights, which intervals need.
struct SquaredConfusion : Confusion {
  static constexpr std::string_view kId = "squared_confusion";
  void Add(const Block& block);
};

// Three sums for each of calibration_bins equal ranges of probability, (low,
// high], with 0 in the first. For a multiclass task, the probability is that of
// the predicted class, and a row is positive if that is right.
struct Calibration : SumList {
  static constexpr std::string_view kId = "calibration";
  static constexpr ScoreUse kScoreUse = ScoreUse::kProbabilityOrLogit;
  enum Part { kNegatives, kPositives, kProbabilities, kParts };

  Calibration() = default;
  explicit Calibration(const Settings& settings) : SumList(kParts * settings.calibration_bins) {}

  void Add(const Block& block);

  size_t bins() const { return sums.size() / kParts; }
  double Edge(size_t bin) const;  // the lower one
  const ExactSum& at(size_t bin, Part part) const { return sums[kParts * bin + part]; }
};

// The weighted sum of -ln(probability of the true class).
struct CrossEntropy : MagnitudeSum {
  static constexpr std::string_view kId = "cross_entropy";
  static constexpr ScoreUse kScoreUse = ScoreUse::kProbabilityOrLogit;
  void Add(const Block& block);
};

// The weighted sum of (probability - label)^2.
struct SquaredProbabilityError : MagnitudeSum {
  static constexpr std::string_view kId = "squared_probability_error";
  static constexpr ScoreUse kScoreUse = ScoreUse::kProbabilityOrLogit;
  void Add(const Block& block);
};

// The weighted sum of the probabilities.
struct ProbabilitySum : MagnitudeSum {
  static constexpr std::string_view kId = "probability_sum";
  static constexpr ScoreUse kScoreUse = ScoreUse::kProbabilityOrLogit;
  void Add(const Block& block);
};

// The weight of negative and of positive rows by score, in the bins that the options ask for.
struct ScoreHistogram : internal::BudgetedHistogram {
  static constexpr std::string_view kId = "score_histogram";
  static constexpr ScoreUse kScoreUse = ScoreUse::kRank;

  ScoreHistogram() = default;
  explicit ScoreHistogram(const Settings& settings) : BudgetedHistogram(settings) {}

  void Add(const Block& block);

  // For the engine. It does not take a derived type, which may hold more.
  static std::span<internal::BudgetedHistogram> OnlyHistograms(
      std::same_as<ScoreHistogram> auto& self) {
    return {static_cast<BudgetedHistogram*>(&self), 1};
  }
};

}  // namespace tallymark::statistics

#endif  // TALLYMARK_EXTENDING_BINARY_STATISTICS_H_
