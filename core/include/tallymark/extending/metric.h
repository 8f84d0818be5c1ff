#ifndef TALLYMARK_EXTENDING_METRIC_H_
#define TALLYMARK_EXTENDING_METRIC_H_

// What a metric is, and helpers for writing one. docs/embed/extending.md has examples.

#include <concepts>
#include <span>
#include <string_view>

#include "tallymark/extending/intervals.h"
#include "tallymark/extending/loss_statistics.h"
#include "tallymark/extending/reading.h"
#include "tallymark/extending/statistic.h"
#include "tallymark/internal/joined.h"
#include "tallymark/options.h"
#include "tallymark/report.h"

namespace tallymark {

// A metric has no state: it is a task, a name and a formula. The parameters of
// its static Compute are the statistics that it needs, by const reference. It
// may also take a Reading&. For a confidence interval, it has a member type
// Sampling, like those of intervals.h.
//
// A metric with a `kCutoffOption` is a family, with a member for each value of that option of its
// task. The word k in its kInfo stands for the value, and its statistics have a Cutoff. If it also
// has a type `Member`, that has the members' formulas, and its own serves for a single value.
template <class M>
concept Metric = requires {
  { M::kTask } -> std::convertible_to<Task>;
  { M::kInfo } -> std::convertible_to<MetricInfo>;
  &M::Compute;
};

struct RegressionMetric {
  static constexpr Task kTask = Task::kRegression;
};

struct BinaryMetric {
  static constexpr Task kTask = Task::kBinary;
};

struct MulticlassMetric {
  static constexpr Task kTask = Task::kMulticlass;
};

// sum / weight, rounded once; undefined without rows.
MetricValue Mean(const ExactSum& sum, const statistics::Weight& weight);

namespace internal {

// Which part of a figure that is read from a histogram: the estimate, or one of its bounds.
enum class Bound { kNone, kLow, kHigh };

template <class Of>
inline constexpr std::string_view kNameOfMetric = Of::kInfo.name;
template <Bound OfBound>
inline constexpr std::string_view kBoundSuffix = OfBound == Bound::kLow ? "_low" : "_high";
template <class Of, Bound OfBound>
inline constexpr MetricInfo kBoundInfo = {kJoined<kNameOfMetric<Of>, kBoundSuffix<OfBound>>,
                                          OfBound == Bound::kLow
                                              ? "a certain lower bound on it, given its bins"
                                              : "a certain upper bound on it, given its bins"};

MetricValue MeanOfLosses(const LossTotal& losses, const statistics::Weight& weight,
                         std::string_view left_out = "outside its domain");

// The base of a metric that is the mean of a loss of loss_statistics.h.
template <class Loss, Task ForTask = Task::kRegression,
          intervals::Shape OfShape = intervals::Shape::kPositive>
struct MeanOf {
  static constexpr Task kTask = ForTask;
  using Sampling = intervals::Mean<Loss, OfShape>;

  static MetricValue Compute(const statistics::LossSum<Loss>& losses,
                             const statistics::Weight& weight) {
    return MeanOfLosses(losses, weight);
  }
};

}  // namespace internal

// The base of a metric that is the weighted mean of a loss. The derived struct
// has kInfo and
//
//   static double Loss(double truth, double prediction);
//
// A loss of NaN leaves the row out of this metric, and the note counts it. The
// losses are summed exactly; that each is the same everywhere is up to Loss.
//
// A binary loss gets the label and the score as given. It is offered only for
// probabilities, unless the derived struct has its own kScoreUse.
template <class Derived, Task ForTask = Task::kRegression>
struct MeanLoss {
  static constexpr Task kTask = ForTask;
  static constexpr ScoreUse kScoreUse = ScoreUse::kProbability;

  struct EachRow {
    static constexpr std::string_view kId = Derived::kInfo.name;
    static constexpr ScoreUse kScoreUse = Derived::kScoreUse;

    static void Compute(const Block& block, std::span<double> losses) {
      const std::span<const double> truths = block.truths();
      const std::span<const double> predictions = block.predictions();
      for (size_t row = 0; row < truths.size(); ++row)
        losses[row] = Derived::Loss(truths[row], predictions[row]);
    }
  };
  using Total = statistics::LossSum<EachRow>;
  using Sampling = intervals::Mean<EachRow, intervals::Shape::kSigned>;

  static MetricValue Compute(const Total& losses, const statistics::Weight& weight) {
    return internal::MeanOfLosses(losses, weight, "whose loss is NaN");
  }
};

}  // namespace tallymark

#endif  // TALLYMARK_EXTENDING_METRIC_H_
