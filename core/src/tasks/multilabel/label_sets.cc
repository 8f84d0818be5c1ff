#include "tasks/multilabel/label_sets.h"

#include <algorithm>
#include <utility>

#include "tallymark/text.h"

namespace tallymark::multilabel {
namespace {

// How many labels each row of a block has, is given, and both.
class SetSizes {
 public:
  explicit SetSizes(const Block& block)
      : rows_(block.size()), labels_(static_cast<double>(block.parts(0))) {
    for (Counts* counts : {&actual_, &predicted_, &right_}) std::fill_n(counts->begin(), rows_, 0);
    const double threshold = block.settings().threshold;
    for (size_t label = 0; label < block.parts(0); ++label) {
      const double* const truths = block.part(0, label).data();
      const double* const scores = block.part(1, label).data();
      for (size_t row = 0; row < rows_; ++row) {
        const double is_predicted = scores[row] >= threshold ? 1 : 0;
        actual_[row] += truths[row];
        predicted_[row] += is_predicted;
        right_[row] += truths[row] * is_predicted;
      }
    }
  }

  // Writes each row's figure, and returns for how many rows it is 0/0.
  size_t Compute(RowFigure figure, std::span<double> figures) const {
    size_t undefined = 0;
    for (size_t row = 0; row < rows_; ++row) {
      const auto [part, whole] = Fraction(figure, row);
      undefined += whole == 0 ? 1 : 0;
      figures[row] = part / std::max(whole, 1.0);
    }
    return undefined;
  }

 private:
  using Counts = std::array<double, Block::kMaxRows>;

  std::pair<double, double> Fraction(RowFigure figure, size_t row) const {
    const double both = actual_[row] + predicted_[row];
    switch (figure) {
      case RowFigure::kPrecision:
        return {right_[row], predicted_[row]};
      case RowFigure::kRecall:
        return {right_[row], actual_[row]};
      case RowFigure::kF1:
        return {2 * right_[row], both};
      case RowFigure::kExactMatch:
        return {2 * right_[row] == both ? 1 : 0, 1};
      default:
        return {both - 2 * right_[row], labels_};
    }
  }

  size_t rows_;
  double labels_;
  Counts actual_, predicted_, right_;
};

}  // namespace

void ComputeRowFigure(RowFigure figure, const Block& block, std::span<double> figures) {
  SetSizes(block).Compute(figure, figures);
}

void LabelSets::Add(const Block& block) {
  const SetSizes sizes(block);
  std::array<double, Block::kMaxRows> figures;
  for (size_t figure = 0; figure < kSummed; ++figure) {
    const size_t undefined = sizes.Compute(static_cast<RowFigure>(figure), figures);
    block.AddWeighted(figures, sums[figure]);
    if (undefined > 0) sums[kSummed + figure].AddScaled(undefined, 0);
  }
}

bool LabelSets::CouldHold(uint64_t rows) const {
  return std::ranges::all_of(sums, [&](const ExactSum& sum) {
    return sum.IsFinite() && sum.CouldBeSumOfMagnitudes(rows);
  });
}

void LabelSets::Export(std::string_view id, Sums& totals) const {
  for (size_t figure = 0; const char* name : {"precision", "recall", "f1", "exact_match"})
    totals.totals.emplace_back(text::Cat(id, "_", name), sums[figure++].Value());
}

}  // namespace tallymark::multilabel
