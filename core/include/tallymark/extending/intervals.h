#ifndef TALLYMARK_EXTENDING_INTERVALS_H_
#define TALLYMARK_EXTENDING_INTERVALS_H_

// The ways in which a metric gets a confidence interval. A metric names one as
// its member type Sampling, whose statistics are kept only on request.
// docs/interpret/intervals.md has the formulas.

#include <optional>
#include <string_view>

#include "tallymark/extending/binary_statistics.h"
#include "tallymark/extending/loss_statistics.h"
#include "tallymark/extending/reading.h"
#include "tallymark/report.h"

namespace tallymark::intervals {

enum class Shape {
  kSigned,          // the mean of any loss
  kPositive,        // the mean of one that is never negative
  kRoot,            // the root of that
  kRate,            // the mean of one that is 0 or 1
  kRateDifference,  // the mean of one that is -1, 0 or 1
  kShare,           // the mean of one that is from 0 to 1
};

std::optional<Interval> OfMean(const internal::LossMoments& moments, Shape shape,
                               double confidence);

// `Moments` is a statistic that derives from LossMoments.
template <class Moments, Shape OfShape>
struct MeanOfMoments {
  static constexpr std::string_view kMethod = OfShape == Shape::kRate ? "wilson" : "t";
  static std::optional<Interval> Compute(const Moments& spread, Reading& reading) {
    return OfMean(spread, OfShape, *reading.settings().confidence);
  }
};

template <class Loss, Shape OfShape = Shape::kPositive>
struct Mean : MeanOfMoments<statistics::LossSpread<Loss>, OfShape> {};

// Sets of cells of the binary confusion matrix.
enum Cells : unsigned { kTp = 1, kFp = 2, kFn = 4, kTn = 8 };

std::optional<Interval> OfCells(unsigned hits, unsigned misses,
                                const statistics::Confusion& confusion,
                                const statistics::SquaredConfusion& squares, double confidence);

// For hits / (hits + misses).
template <unsigned Hits, unsigned Misses>
struct Wilson {
  static constexpr std::string_view kMethod = "wilson";
  static std::optional<Interval> Compute(const statistics::Confusion& confusion,
                                         const statistics::SquaredConfusion& squares,
                                         Reading& reading) {
    return OfCells(Hits, Misses, confusion, squares, *reading.settings().confidence);
  }
};

// F1 is 2J / (1 + J) for the threat score J, which is a rate.
struct WilsonOfF1 {
  static constexpr std::string_view kMethod = "wilson";
  static std::optional<Interval> Compute(const statistics::Confusion& confusion,
                                         const statistics::SquaredConfusion& squares,
                                         Reading& reading);
};

struct DeLong {
  static constexpr std::string_view kMethod = "delong";
  static std::optional<Interval> Compute(const statistics::ScoreHistogram& scores,
                                         const statistics::SquaredConfusion& squares,
                                         Reading& reading);
};

// The Gini coefficient is 2 roc_auc - 1.
struct DeLongOfGini {
  static constexpr std::string_view kMethod = DeLong::kMethod;
  static std::optional<Interval> Compute(const statistics::ScoreHistogram& scores,
                                         const statistics::SquaredConfusion& squares,
                                         Reading& reading);
};

}  // namespace tallymark::intervals

#endif  // TALLYMARK_EXTENDING_INTERVALS_H_
