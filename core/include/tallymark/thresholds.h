#ifndef TALLYMARK_THRESHOLDS_H_
#define TALLYMARK_THRESHOLDS_H_

// Choosing a binary classifier's threshold after the fact, from its state.
//
//   absl::StatusOr<Report> best = tallymark::AtThreshold(binary, threshold::MinPrecision{0.9});
//   best->Get("threshold");
//   best->Get("recall");

#include <optional>
#include <variant>

#include "absl/status/statusor.h"
#include "tallymark/accumulator.h"

namespace tallymark {

// Of thresholds that are equally good, each rule takes the highest.
namespace threshold {

// The one that the state was made with. It alone needs no histogram.
struct Own {};

// This one or, if it falls within a bin that scores share, the nearer edge of that.
struct Near {
  double threshold;
};

struct BestFBeta {
  std::optional<double> beta = std::nullopt;  // unless set, the state's
};

struct BestInformedness {};

// By what one row of each kind of mistake costs. The report gains `cost`, the
// mean over all rows.
struct LeastCost {
  double false_positive = 1;
  double false_negative = 1;
};

// The best recall at this precision or more.
struct MinPrecision {
  double precision;
};

// The best recall at this false positive rate or less.
struct MaxFpr {
  double fpr;
};

}  // namespace threshold

using ThresholdRule =
    std::variant<threshold::Own, threshold::Near, threshold::BestFBeta, threshold::BestInformedness,
                 threshold::LeastCost, threshold::MinPrecision, threshold::MaxFpr>;

// A rule and a prevalence from options by name, such as {{"best", "cost"}, {"fn_cost", 40}}.
struct ThresholdOptions {
  ThresholdRule rule = threshold::Own();
  std::optional<double> prevalence = std::nullopt;

  static OptionList Declared();
  // Fails with kInvalidArgument for options that are out of range or do not go together.
  static absl::StatusOr<ThresholdOptions> From(const NamedOptions& options);
};

// A report of `threshold` and of every metric of the confusion matrix there. They
// are the figures that the same rows give with that threshold as an option. If no
// threshold meets the rule, all are undefined.
//
// With a prevalence, it also has precision_at_prevalence and npv_at_prevalence:
// what the same recall and specificity give where that share of rows is positive.
//
// Fails with kInvalidArgument for a number out of range, and kFailedPrecondition
// if the state is not binary or was made without roc_auc or average_precision.
absl::StatusOr<Report> AtThreshold(AccumulatorView accumulator, const ThresholdRule& rule,
                                   std::optional<double> prevalence = std::nullopt);

}  // namespace tallymark

#endif  // TALLYMARK_THRESHOLDS_H_
