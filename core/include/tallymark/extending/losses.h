#ifndef TALLYMARK_EXTENDING_LOSSES_H_
#define TALLYMARK_EXTENDING_LOSSES_H_

// The built-in losses, row by row, for the statistics of loss_statistics.h. The
// truth is y, the prediction p, and e = y - p.

#include <span>
#include <string_view>

#include "tallymark/extending/statistic.h"

namespace tallymark::losses {

// |e|
struct Absolute {
  static constexpr std::string_view kId = "absolute_error";
  static void Compute(const Block& block, std::span<double> losses);
};

// e^2
struct Squared {
  static constexpr std::string_view kId = "squared_error";
  static void Compute(const Block& block, std::span<double> losses);
};

// |e / y|
struct Relative {
  static constexpr std::string_view kId = "relative_error";
  static void Compute(const Block& block, std::span<double> losses);
};

// (e / y)^2
struct SquaredRelative {
  static constexpr std::string_view kId = "squared_relative_error";
  static void Compute(const Block& block, std::span<double> losses);
};

// (ln(1 + y) - ln(1 + p))^2
struct SquaredLog {
  static constexpr std::string_view kId = "squared_log_error";
  static void Compute(const Block& block, std::span<double> losses);
};

// 2 |e| / (|y| + |p|)
struct Symmetric {
  static constexpr std::string_view kId = "symmetric_error";
  static void Compute(const Block& block, std::span<double> losses);
};

// p - y
struct Excess {
  static constexpr std::string_view kId = "excess";
  static void Compute(const Block& block, std::span<double> losses);
};

struct Pinball {
  static constexpr std::string_view kId = "pinball_loss";
  static void Compute(const Block& block, std::span<double> losses);
};

struct Huber {
  static constexpr std::string_view kId = "huber_loss";
  static void Compute(const Block& block, std::span<double> losses);
};

struct Poisson {
  static constexpr std::string_view kId = "poisson_deviance";
  static void Compute(const Block& block, std::span<double> losses);
};

struct Gamma {
  static constexpr std::string_view kId = "gamma_deviance";
  static void Compute(const Block& block, std::span<double> losses);
};

struct Tweedie {
  static constexpr std::string_view kId = "tweedie_deviance";
  static void Compute(const Block& block, std::span<double> losses);
};

// 1 if the predicted class is the true one, and otherwise 0.
struct Hit {
  static constexpr std::string_view kId = "hit";
  static void Compute(const Block& block, std::span<double> losses);
};

// 1 if the true class is among the top k.
struct TopKHit {
  static constexpr std::string_view kId = "top_k_hit";
  static constexpr ScoreUse kScoreUse = ScoreUse::kRank;
  static void Compute(const Block& block, std::span<double> losses);
};

// -ln(probability of the true class)
struct CrossEntropy {
  static constexpr std::string_view kId = "cross_entropy";
  static constexpr ScoreUse kScoreUse = ScoreUse::kProbabilityOrLogit;
  static void Compute(const Block& block, std::span<double> losses);
};

// A row's Brier score, for a binary or a multiclass task.
struct Brier {
  static constexpr std::string_view kId = "brier";
  static constexpr ScoreUse kScoreUse = ScoreUse::kProbabilityOrLogit;
  static void Compute(const Block& block, std::span<double> losses);
};

}  // namespace tallymark::losses

#endif  // TALLYMARK_EXTENDING_LOSSES_H_
