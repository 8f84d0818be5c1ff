#ifndef TALLYMARK_TASKS_PAIRED_RATES_H_
#define TALLYMARK_TASKS_PAIRED_RATES_H_

// Precision, recall and F1 of two models. They are ratios, and not means over all rows, so the
// interval of a difference comes from the delta method.

#include <array>
#include <optional>

#include "tallymark/extending/binary_metrics.h"
#include "tasks/paired/metrics.h"

namespace tallymark::internal {

// The weight of the rows by their truth and by what each model predicts. Its sums are those of the
// eight cells, and then those of the squared weights.
struct JointConfusion : statistics::SumList {
  static constexpr std::string_view kId = "joint_confusion";
  // The bits of a cell's number.
  enum Bit : size_t { kBPositive = 1, kAPositive = 2, kPositive = 4, kCells = 8 };

  JointConfusion() : SumList(2 * kCells) {}

  void Add(const Block& block);
  bool CouldHold(uint64_t rows) const;

  statistics::Confusion Of(Side side) const { return Margin(side, 0); }
  statistics::SquaredConfusion SquaresOf(Side side) const { return {Margin(side, kCells)}; }

 private:
  statistics::Confusion Margin(Side side, size_t first) const;
};

// A ratio of TP to a sum of TP, FP and FN, with these factors.
struct RateFactors {
  double tp, fp, fn;
};

template <class Single>
inline constexpr RateFactors kRateFactors = {1, 0.5, 0.5};
template <>
inline constexpr RateFactors kRateFactors<Precision> = {1, 1, 0};
template <>
inline constexpr RateFactors kRateFactors<Recall> = {1, 0, 1};

// `a` and `b` are the two rates, for their reasons if they are undefined.
MetricValue RateDifference(const JointConfusion& joint, RateFactors factors, const MetricValue& a,
                           const MetricValue& b);
// Both rates must be defined.
std::optional<Interval> RateDifferenceInterval(const JointConfusion& joint, RateFactors factors,
                                               const Settings& settings);

// `Single` is Precision, Recall or F1.
template <class Single, Side OfSide, int Rank>
struct PairedRate : BinaryMetric {
  static constexpr MetricInfo kInfo = kPairedInfo<Single, OfSide, Rank>;

  struct Sampling {
    static constexpr std::string_view kMethod =
        OfSide == Side::kDifference ? "delta" : Single::Sampling::kMethod;

    static std::optional<Interval> Compute(const JointConfusion& joint, Reading& reading) {
      if (OfSide == Side::kDifference)
        return RateDifferenceInterval(joint, kRateFactors<Single>, reading.settings());
      return Single::Sampling::Compute(joint.Of(OfSide), joint.SquaresOf(OfSide), reading);
    }
  };

  static MetricValue Compute(const JointConfusion& joint) {
    if (OfSide != Side::kDifference) return Single::Compute(joint.Of(OfSide));
    return RateDifference(joint, kRateFactors<Single>, Single::Compute(joint.Of(Side::kA)),
                          Single::Compute(joint.Of(Side::kB)));
  }
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_TASKS_PAIRED_RATES_H_
