#ifndef TALLYMARK_TASKS_PAIRED_AREAS_H_
#define TALLYMARK_TASKS_PAIRED_AREAS_H_

// The ROC AUC of two models, and DeLong's test of the difference. Each area comes from its model's
// own histogram, and so is the one that a binary task gives.

#include <optional>

#include "statistics/score_pairs.h"
#include "tallymark/extending/binary_metrics.h"
#include "tasks/paired/metrics.h"

namespace tallymark::internal {

void AddScoresOf(Side side, const Block& block, statistics::ScoreHistogram& scores);

template <Side OfSide>
struct ScoresOf : statistics::ScoreHistogram {
  static constexpr std::string_view kId = kJoined<ScoreHistogram::kId, kSideSuffix<OfSide>>;

  ScoresOf() = default;
  explicit ScoresOf(const Settings& settings) : ScoreHistogram(settings) {}

  void Add(const Block& block) { AddScoresOf(OfSide, block, *this); }

  static auto OnlyHistograms(std::same_as<ScoresOf> auto& self) {
    return ScoreHistogram::OnlyHistograms(static_cast<ScoreHistogram&>(self));
  }
};

template <Side OfSide>
struct PairedRocAuc : BinaryMetric {
  static constexpr MetricInfo kInfo = kPairedInfo<RocAuc, OfSide, 0>;

  struct Sampling {
    static constexpr std::string_view kMethod = intervals::DeLong::kMethod;
    static std::optional<Interval> Compute(const ScoresOf<OfSide>& scores,
                                           const statistics::SquaredConfusion& squares,
                                           Reading& reading) {
      return intervals::DeLong::Compute(scores, squares, reading.Of(ScoresOf<OfSide>::kId));
    }
  };

  static MetricValue Compute(const ScoresOf<OfSide>& scores, Reading& reading) {
    return RocAuc::Compute(scores, reading.Of(ScoresOf<OfSide>::kId));
  }
};

struct RocAucDifference : BinaryMetric {
  static constexpr MetricInfo kInfo = kPairedInfo<RocAuc, Side::kDifference, 0>;

  struct Sampling {
    static constexpr std::string_view kMethod = intervals::DeLong::kMethod;
    static std::optional<Interval> Compute(const ScoresOf<Side::kA>& a, const ScoresOf<Side::kB>& b,
                                           const statistics::ScorePairs& pairs,
                                           const statistics::PairHistogram& grid,
                                           const statistics::SquaredConfusion& squares,
                                           Reading& reading);
  };

  static MetricValue Compute(const ScoresOf<Side::kA>& a, const ScoresOf<Side::kB>& b,
                             const statistics::ScorePairs& pairs,
                             const statistics::PairHistogram& grid,
                             const statistics::SquaredConfusion& squares, Reading& reading);
};

struct DeLongP : BinaryMetric {
  static constexpr MetricInfo kInfo = {
      "delong_p",
      "the chance of so large a difference in ROC AUC, if the models rank equally well",
      "roc_auc_p",
      Better::kNeither,
      "DeLong's p",
      4,
      RocAuc::kInfo.name};

  static MetricValue Compute(const ScoresOf<Side::kA>& a, const ScoresOf<Side::kB>& b,
                             const statistics::ScorePairs& pairs,
                             const statistics::PairHistogram& grid,
                             const statistics::SquaredConfusion& squares, Reading& reading);
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_TASKS_PAIRED_AREAS_H_
