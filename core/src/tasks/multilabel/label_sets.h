#ifndef TALLYMARK_TASKS_MULTILABEL_LABEL_SETS_H_
#define TALLYMARK_TASKS_MULTILABEL_LABEL_SETS_H_

// The figures that compare a row's set of true labels with its set of predicted ones.

#include <array>
#include <span>
#include <string_view>

#include "tallymark/extending/statistic.h"

namespace tallymark::multilabel {

// The order is that of the stored sums.
enum class RowFigure { kPrecision, kRecall, kF1, kExactMatch, kHamming };

// Writes the figure of each row. One that is 0/0 is 0.
void ComputeRowFigure(RowFigure figure, const Block& block, std::span<double> figures);

// A row's figure as a loss, of which an interval keeps the spread.
template <RowFigure Figure>
struct RowLoss {
  static constexpr std::string_view kId =
      std::to_array<std::string_view>({"row_precision", "row_recall", "row_f1", "row_exact_match",
                                       "row_hamming"})[static_cast<size_t>(Figure)];

  static void Compute(const Block& block, std::span<double> losses) {
    ComputeRowFigure(Figure, block, losses);
  }
};

// The weighted sums of the figures up to kExactMatch, and then, for those up to kF1, the number of
// rows for which it is 0/0. One pass over the labels serves them all.
struct LabelSets : statistics::SumList {
  static constexpr std::string_view kId = "label_sets";
  static constexpr size_t kSummed = 4;
  static constexpr size_t kRatios = 3;

  LabelSets() : SumList(kSummed + kRatios) {}

  void Add(const Block& block);
  bool CouldHold(uint64_t rows) const;
  void Export(std::string_view id, Sums& totals) const;

  const ExactSum& total(RowFigure figure) const { return sums[static_cast<size_t>(figure)]; }
  const ExactSum& undefined_rows(RowFigure ratio) const {
    return sums[kSummed + static_cast<size_t>(ratio)];
  }
};

}  // namespace tallymark::multilabel

#endif  // TALLYMARK_TASKS_MULTILABEL_LABEL_SETS_H_
