#include "tallymark/metric.h"

#include <cmath>

#include "exact/double_bits.h"
#include "metrics/formulas.h"
#include "tallymark/internal/status.h"

namespace tallymark {

MetricValue Mean(const ExactSum& sum, const statistics::Weight& weight) {
  return internal::MeanOver(sum, weight, internal::Root::kNo);
}

namespace internal {

void LossTotal::AddLosses(const Block& block, std::span<double> losses) {
  for (size_t row = 0; row < losses.size(); ++row) {
    if (!IsNan(losses[row])) continue;
    losses[row] = 0;
    ++left_out.rows;
    left_out.weight.Add(block.weights().empty() ? 1 : block.weights()[row]);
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

MetricValue MeanOfLosses(const LossTotal& losses, const statistics::Weight& weight) {
  return MeanOver(losses.sum.total, weight, Root::kNo, losses.left_out, "whose loss is NaN");
}

}  // namespace internal
}  // namespace tallymark
