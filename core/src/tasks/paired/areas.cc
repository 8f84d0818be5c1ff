#include "tasks/paired/areas.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "metrics/areas.h"
#include "metrics/formulas.h"
#include "statistics/workspace.h"

namespace tallymark::internal {
namespace {

using statistics::PairCell;
using ByClass = std::array<double, 2>;  // of the negative and the positive rows

// The grid may misjudge the variance by as much as it hides. A tenth of that is a twentieth of the
// standard error.
constexpr double kTolerableHiddenShare = 0.1;

// The variance that tied rows' placements would have, if the rows were evenly spread.
struct TiedSpread {
  // For one group of tied rows, with these shares of the classes.
  void Add(const ByClass& shares) {
    // Rows that crowd more than this are seldom spread evenly: most have one score.
    constexpr double kCrowdedShare = 1.0 / 32;
    for (const size_t side : {0U, 1U}) {
      const double variance = shares[side] * shares[1 - side] * shares[1 - side] / 12;
      all[side] += variance;
      if (std::max(shares[0], shares[1]) < kCrowdedShare) uncrowded[side] += variance;
    }
  }

  // What is left once the ties that a finer histogram has too are taken away.
  TiedSpread Beyond(const TiedSpread& finer) const {
    TiedSpread rest;
    for (const size_t side : {0U, 1U}) {
      rest.all[side] = std::max(0.0, all[side] - finer.all[side]);
      rest.uncrowded[side] = std::max(0.0, uncrowded[side] - finer.uncrowded[side]);
    }
    return rest;
  }

  ByClass all = {};
  ByClass uncrowded = {};
};

// A row's placement is the share of the other class that it is in order with. Rows that count as
// tied have one placement, although they may be spread over a range of them.
class Placements {
 public:
  // For the rows of each cell, by the scores of one model.
  Placements(const std::vector<PairCell>& cells, size_t model, const ByClass& total)
      : of_cell(cells.size()) {
    std::vector<std::pair<uint64_t, size_t>> order;
    order.reserve(cells.size());
    for (const PairCell& cell : cells) order.emplace_back(cell.keys[model], order.size());
    if (!std::ranges::is_sorted(order)) std::ranges::sort(order);
    ByClass below = {};
    for (size_t first = 0, end = 0; first < order.size(); first = end) {
      ByClass tied = {};
      for (; end < order.size() && order[end].first == order[first].first; ++end) {
        for (const size_t side : {0U, 1U}) tied[side] += cells[order[end].second].weight[side];
      }
      const ByClass placement = {1 - (below[1] + tied[1] / 2) / total[1],
                                 (below[0] + tied[0] / 2) / total[0]};
      for (size_t i = first; i < end; ++i) of_cell[order[i].second] = placement;
      for (const size_t side : {0U, 1U}) below[side] += tied[side];
      within_ties.Add({tied[0] / total[0], tied[1] / total[1]});
    }
  }

  std::vector<ByClass> of_cell;
  TiedSpread within_ties;
};

TiedSpread SpreadWithinBins(const Cuts& cuts) {
  TiedSpread spread;
  for (size_t i = 1; i < cuts.falling.size(); ++i) {
    const Cut& cut = cuts.falling[i];
    const Cut& above = cuts.falling[i - 1];
    spread.Add({(cut.fp - above.fp).Approximate() / cuts.negatives().Approximate(),
                (cut.tp - above.tp).Approximate() / cuts.positives().Approximate()});
  }
  return spread;
}

// The variances, over the rows of one class, of each model's placement and of b's less a's.
class Scatter {
 public:
  Scatter(const std::vector<PairCell>& cells, const Placements& a, const Placements& b,
          size_t side) {
    const auto mean_of = [&](auto term) {
      double sum = 0;
      double weight = 0;
      for (size_t i = 0; i < cells.size(); ++i) {
        sum += cells[i].weight[side] * term(i);
        weight += cells[i].weight[side];
      }
      return sum / weight;
    };
    const auto variance_of = [&](auto term) {
      const double mean = mean_of(term);
      const double variance =
          mean_of([&](size_t i) { return (term(i) - mean) * (term(i) - mean); });
      // Equal placements can differ by the rounding of sums that were taken in another order.
      constexpr double kRoundingNoise = 1e-26;
      return variance > kRoundingNoise ? variance : 0;
    };
    of_a_ = variance_of([&](size_t i) { return a.of_cell[i][side]; });
    of_b_ = variance_of([&](size_t i) { return b.of_cell[i][side]; });
    of_gaps_ = variance_of([&](size_t i) { return b.of_cell[i][side] - a.of_cell[i][side]; });
  }

  // That of the gaps, if the grid hides these variances of the placements within its cells. Like
  // Sheppard's correction, it puts them back, and with them the covariance that they would have if
  // one model followed the other within a cell as it does overall. That fails once cells are wider
  // than the gaps, so it keeps at least a quarter of what was seen.
  double OfGapsWith(double hidden_a, double hidden_b) const {
    const double covariance = (of_a_ + of_b_ - of_gaps_) / 2;
    const auto change = [&](double hidden, double variance) {
      return variance > 0 ? hidden * (1 - 2 * covariance / variance) : 0;
    };
    return std::max(of_gaps_ / 4, of_gaps_ + change(hidden_a, of_a_) + change(hidden_b, of_b_));
  }

 private:
  double of_a_, of_b_, of_gaps_;
};

// The difference of the areas is the mean difference of the placements, in either class, and its
// variance is the sum of those of the two means.
class AreaTest {
 public:
  AreaTest(const ScoresOf<Side::kA>& a, const ScoresOf<Side::kB>& b,
           const statistics::ScorePairs& pairs, const statistics::PairHistogram& grid,
           const statistics::SquaredConfusion& squares, Reading* reading) {
    Reading& of_a = reading->Of(ScoresOf<Side::kA>::kId);
    Reading& of_b = reading->Of(ScoresOf<Side::kB>::kId);
    if (!Subtract(of_a.Shared<Areas>(a).roc, of_b.Shared<Areas>(b).roc)) return;
    // The jackknife gives the standard error, and asks for the difference once for each group.
    if (reading->settings().cluster) return;

    std::vector<PairCell> cells = pairs.Cells();
    const bool on_grid = cells.empty();
    if (on_grid) cells = grid.Cells();
    ByClass total = {};
    for (const PairCell& cell : cells)
      total = {total[0] + cell.weight[0], total[1] + cell.weight[1]};
    // Kish's effective sample sizes, as for one model.
    const ByClass rows = {
        total[0] * total[0] / (Dyadic(squares.fp) + Dyadic(squares.tn)).Rounded(),
        total[1] * total[1] / (Dyadic(squares.tp) + Dyadic(squares.fn)).Rounded()};
    // Weights that are not whole may leave two equal rows a rounding short of two.
    constexpr double kFewestRows = 2 - 0x1p-40;
    effective_rows = rows[0] + rows[1];
    if (!std::isfinite(effective_rows) || std::min(rows[0], rows[1]) < kFewestRows ||
        a.rounded_rows() > 0)
      return;

    const Placements by_a(cells, 0, total);
    const Placements by_b(cells, 1, total);
    TiedSpread hidden_a;
    TiedSpread hidden_b;
    if (on_grid) {
      hidden_a = by_a.within_ties.Beyond(SpreadWithinBins(of_a.Shared<Cuts>(a)));
      hidden_b = by_b.within_ties.Beyond(SpreadWithinBins(of_b.Shared<Cuts>(b)));
    }
    double variance = 0;
    double hidden = 0;
    for (const size_t side : {0U, 1U}) {
      const Scatter scatter(cells, by_a, by_b, side);
      variance +=
          scatter.OfGapsWith(hidden_a.uncrowded[side], hidden_b.uncrowded[side]) / (rows[side] - 1);
      hidden += (hidden_a.all[side] + hidden_b.all[side]) / (rows[side] - 1);
    }
    if (variance > 0) standard_error = std::sqrt(variance);
    if (hidden > kTolerableHiddenShare * variance) {
      difference.Remark(
          "its standard error may be more than 5% off, since many pairs of scores share a bin; "
          "use `bins` exact or, in bounded memory, more `bins` and `bins_from`");
    }
  }

  MetricValue difference;
  // Absent where the rows are too few, or the method would claim certainty.
  std::optional<double> standard_error;
  double effective_rows = 0;

 private:
  bool Subtract(const Bounded& a, const Bounded& b) {
    if (!a.estimate.value || !b.estimate.value) {
      difference = a.estimate.value ? b.estimate : a.estimate;
      return false;
    }
    difference = DifferenceWithBounds(a, b);
    if (difference.wide_bounds) return true;
    if (!a.estimate.note.empty()) difference.Remark("roc_auc_a is uncertain, as its note says");
    if (!b.estimate.note.empty()) difference.Remark("roc_auc_b is uncertain, as its note says");
    return true;
  }
};

}  // namespace

void AddScoresOf(Side side, const Block& block, statistics::ScoreHistogram& scores) {
  if (side == Side::kA) return scores.Add(block);
  BlockRows rows = block.workspace().rows();
  rows.predictions = rows.column(2);
  Workspace of_model_b(block.settings());
  of_model_b.Reset(rows);
  scores.Add(Block(of_model_b));
}

MetricValue RocAucDifference::Compute(const ScoresOf<Side::kA>& a, const ScoresOf<Side::kB>& b,
                                      const statistics::ScorePairs& pairs,
                                      const statistics::PairHistogram& grid,
                                      const statistics::SquaredConfusion& squares,
                                      Reading& reading) {
  return reading.Shared<AreaTest>(a, b, pairs, grid, squares, &reading).difference;
}

std::optional<Interval> RocAucDifference::Sampling::Compute(
    const ScoresOf<Side::kA>& a, const ScoresOf<Side::kB>& b, const statistics::ScorePairs& pairs,
    const statistics::PairHistogram& grid, const statistics::SquaredConfusion& squares,
    Reading& reading) {
  const auto& test = reading.Shared<AreaTest>(a, b, pairs, grid, squares, &reading);
  if (!test.standard_error) return std::nullopt;
  return IntervalOfDifference(*test.difference.value, *test.standard_error, test.effective_rows,
                              reading.settings());
}

MetricValue DeLongP::Compute(const ScoresOf<Side::kA>& a, const ScoresOf<Side::kB>& b,
                             const statistics::ScorePairs& pairs,
                             const statistics::PairHistogram& grid,
                             const statistics::SquaredConfusion& squares, Reading& reading) {
  const auto& test = reading.Shared<AreaTest>(a, b, pairs, grid, squares, &reading);
  if (!test.difference.value) return test.difference;
  if (!test.standard_error)
    return MetricValue::Undefined("the rows are too few, or the models rank them too much alike");
  return TestDifference(test.difference, [&](double distance) {
    return std::erfc(distance / *test.standard_error / std::numbers::sqrt2);
  });
}

}  // namespace tallymark::internal
