#include "tallymark/metric.h"

#include "exact/double_bits.h"
#include "metrics/formulas.h"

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
  block.AddWeighted(losses, total);
}

void LossTotal::Merge(const LossTotal& other) {
  total.Merge(other.total);
  left_out.Merge(other.left_out);
}

absl::Status LossTotal::Subtract(const LossTotal& other) {
  total.Subtract(other.total);
  return left_out.Subtract(other.left_out);
}

bool LossTotal::CouldHold(uint64_t rows) const {
  return total.CouldBeSumOf(rows) && left_out.CouldHold(rows);
}

void LossTotal::Encode(Encoder& out) const {
  total.Encode(out);
  left_out.Encode(out);
}

void LossTotal::Decode(Decoder& in) {
  total.Decode(in);
  left_out.Decode(in);
}

MetricValue MeanOfLosses(const LossTotal& losses, const statistics::Weight& weight) {
  return MeanOver(losses.total, weight, Root::kNo, losses.left_out, "whose loss is NaN");
}

}  // namespace internal
}  // namespace tallymark
