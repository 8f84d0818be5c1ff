#ifndef TALLYMARK_CURVES_H_
#define TALLYMARK_CURVES_H_

// The curves of a classifier, from its state.
//
//   absl::StatusOr<Curve<RocPoint>> roc = tallymark::RocCurve(binary);
//
// Each fails with kFailedPrecondition if the accumulator was made without the
// metric that it names, and so lacks the statistic.

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tallymark/accumulator.h"

namespace tallymark {

template <class Point>
struct Curve {
  std::vector<Point> points;  // none if the curve is undefined
  std::string note = {};      // why it is, or that scores share bins
};

// The figures of predicting positive where score >= threshold.
struct RocPoint {
  double threshold, fpr, tpr;
};

struct PrecisionRecallPoint {
  double threshold, recall, precision;
};

// The rows whose probability is in (low, high].
struct CalibrationPoint {
  double low, high;
  double weight;
  double mean_probability, positive_rate;
};

// These need roc_auc or average_precision. They have a point for each distinct
// score, falling, after one at an infinite threshold, where nothing is predicted
// positive and precision is taken as 1. Once scores share bins, the thresholds
// are the bins' lower edges: the points are fewer, and still on the true curve.
//
// For a multiclass task, they need roc_auc_macro and a class, which is set
// against the rest; any other class is kInvalidArgument. A multilabel task takes a label likewise.
absl::StatusOr<Curve<RocPoint>> RocCurve(AccumulatorView accumulator,
                                         std::string_view of_class = {});
absl::StatusOr<Curve<PrecisionRecallPoint>> PrecisionRecallCurve(AccumulatorView accumulator,
                                                                 std::string_view of_class = {});

// The classes or labels that have curves of their own. For a binary task there are none.
const std::vector<std::string>& NamesOfCurves(AccumulatorView accumulator);

// Needs expected_calibration_error. Ranges without rows are left out. For a
// multiclass task, it sets the predicted class's probability against accuracy.
absl::StatusOr<Curve<CalibrationPoint>> CalibrationCurve(AccumulatorView accumulator);

}  // namespace tallymark

#endif  // TALLYMARK_CURVES_H_
