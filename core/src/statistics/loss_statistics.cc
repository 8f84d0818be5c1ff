#include "tallymark/extending/loss_statistics.h"

#include <cmath>

#include "exact/double_bits.h"
#include "statistics/workspace.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {

void LossTotal::AddLosses(const Block& block, std::span<double> losses) {
  for (size_t row = 0; row < losses.size(); ++row) {
    if (!IsNan(losses[row])) continue;
    losses[row] = 0;
    ++left_out.rows;
    left_out.weight.Add(block.workspace().rows().weight(row));
  }
  block.AddWeighted(losses, sum.total);
  for (double& loss : losses) loss = std::abs(loss);
  block.AddWeighted(losses, sum.magnitude);
}

void LossTotal::Merge(const LossTotal& other) {
  sum.Merge(other.sum);
  left_out.Merge(other.left_out);
}

absl::Status LossTotal::Subtract(const LossTotal& other) {
  TALLYMARK_RETURN_IF_ERROR(sum.Subtract(other.sum));
  return left_out.Subtract(other.left_out);
}

bool LossTotal::CouldHold(uint64_t rows) const {
  return sum.CouldHold(rows) && left_out.CouldHold(rows);
}

void LossTotal::Encode(Encoder& out) const {
  sum.Encode(out);
  left_out.Encode(out);
}

void LossTotal::Decode(Decoder& in) {
  sum.Decode(in);
  left_out.Decode(in);
}

void LossTotal::Export(std::string_view id, Sums& sums) const {
  sum.Export(id, sums);
  left_out.Export(Cat(id, "_left_out"), sums);
}

void LossMoments::AddLosses(const Block& block, std::span<const double> losses,
                            std::span<const double> factors) {
  BlockColumn finite, weights, squares;
  const size_t rows = losses.size();
  for (size_t row = 0; row < Padded(rows); ++row) {
    const bool counts = row < rows && IsFinite(losses[row]);
    if (row < rows && !counts && !IsNan(losses[row])) sums[kWL].Add(losses[row]);
    finite[row] = counts ? losses[row] : 0;
    weights[row] = counts ? block.workspace().rows().weight(row) : 0;
    if (counts && !factors.empty()) weights[row] *= factors[row];
    squares[row] = weights[row] * weights[row];
  }
  const Series l = Measure(finite.data(), rows);
  const Series w = Measure(weights.data(), rows);
  const Series ww = Measure(squares.data(), rows);
  AddUp({Form::kValue, w}, nullptr, rows, sums[kW]);
  AddUp({Form::kValue, l}, &w, rows, sums[kWL]);
  AddUp({Form::kValue, ww}, nullptr, rows, sums[kWW]);
  AddUp({Form::kValue, l}, &ww, rows, sums[kWWL]);
  AddUp({Form::kProduct, l, l}, &ww, rows, sums[kWWLL]);
}

}  // namespace tallymark::internal
