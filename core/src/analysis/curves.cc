#include "tallymark/curves.h"

#include "analysis/snapshot.h"
#include "metrics/cuts.h"
#include "metrics/formulas.h"
#include "tallymark/extending/binary_statistics.h"
#include "tallymark/internal/status.h"

namespace tallymark {
namespace {

using internal::Cut;
using internal::Cuts;
using internal::Dyadic;
using internal::FixedWeight;

double Share(const FixedWeight& part, const FixedWeight& whole) {
  return whole.IsZero() ? 1 : Quotient(internal::Exactly(part), internal::Exactly(whole));
}

template <class Point, class MakePoint>
absl::StatusOr<Curve<Point>> Trace(AccumulatorView accumulator, std::string_view of_class,
                                   bool needs_negatives, MakePoint make_point) {
  const internal::Snapshot snapshot(accumulator);
  TALLYMARK_ASSIGN_OR_RETURN(scores, snapshot.Scores(of_class));
  const Cuts cuts(*scores);
  if (cuts.positives().IsZero() || (needs_negatives && cuts.negatives().IsZero())) {
    return Curve<Point>{
        {}, MetricValue::Undefined(WhyOneSided(cuts.positives(), cuts.negatives())).note};
  }
  MetricValue remarks;
  if (cuts.ShareBins()) remarks.Remark("scores share bins, so the thresholds are bin edges");
  RemarkOnRounding(*scores, remarks);
  Curve<Point> curve = {{}, remarks.note};
  curve.points.reserve(cuts.falling.size());
  for (const Cut& cut : cuts.falling)
    curve.points.push_back(make_point(snapshot.ThresholdOf(cut), cut, cuts));
  return curve;
}

}  // namespace

absl::StatusOr<Curve<RocPoint>> RocCurve(AccumulatorView accumulator, std::string_view of_class) {
  return Trace<RocPoint>(accumulator, of_class, /*needs_negatives=*/true,
                         [](double threshold, const Cut& cut, const Cuts& cuts) {
                           return RocPoint{threshold, Share(cut.fp, cuts.negatives()),
                                           Share(cut.tp, cuts.positives())};
                         });
}

absl::StatusOr<Curve<PrecisionRecallPoint>> PrecisionRecallCurve(AccumulatorView accumulator,
                                                                 std::string_view of_class) {
  return Trace<PrecisionRecallPoint>(accumulator, of_class, /*needs_negatives=*/false,
                                     [](double threshold, const Cut& cut, const Cuts& cuts) {
                                       return PrecisionRecallPoint{threshold,
                                                                   Share(cut.tp, cuts.positives()),
                                                                   Share(cut.tp, cut.tp + cut.fp)};
                                     });
}

absl::StatusOr<Curve<CalibrationPoint>> CalibrationCurve(AccumulatorView accumulator) {
  using statistics::Calibration;
  const internal::Snapshot snapshot(accumulator);
  const auto* table = snapshot.Find<Calibration>();
  if (snapshot.settings().score_kind == ScoreKind::kRaw)
    return absl::FailedPreconditionError(
        "calibration needs probabilities or logits, not raw scores");
  if (table == nullptr) return snapshot.Lacks("calibration table", "calibration");
  Curve<CalibrationPoint> curve;
  for (size_t bin = 0; bin < table->bins(); ++bin) {
    const Dyadic positives(table->at(bin, Calibration::kPositives));
    const Dyadic weight = positives + Dyadic(table->at(bin, Calibration::kNegatives));
    if (weight.sign() <= 0) continue;
    curve.points.push_back({table->Edge(bin), table->Edge(bin + 1), weight.Rounded(),
                            Quotient(Dyadic(table->at(bin, Calibration::kProbabilities)), weight),
                            Quotient(positives, weight)});
  }
  if (curve.points.empty()) curve.note = MetricValue::Undefined(internal::kNoRows).note;
  return curve;
}

const std::vector<std::string>& NamesOfCurves(AccumulatorView accumulator) {
  const Settings& settings = accumulator.state().settings();
  return settings.outputs.empty() ? settings.classes : settings.outputs;
}

}  // namespace tallymark
