#include "tallymark/extending/regression_statistics.h"

#include <algorithm>

#include "exact/double_bits.h"
#include "statistics/workspace.h"

namespace tallymark::statistics {
namespace {

using internal::Condition;
using internal::Form;
using internal::Series;
using internal::Summand;
using internal::Term;
using internal::Workspace;

Series Magnitudes(const Series& series, Workspace& work, size_t scratch) {
  if (!series.range.any_negative) return series;
  return ComputeTerms(Term::kMagnitude, series.values, series.values, work.rows().size,
                      work.scratch(scratch));
}

void AddSigned(const Summand& summand, Workspace& work, SignedSum& sum) {
  if (summand.a.range.any_negative || summand.b.range.any_negative) {
    work.AddWeighted(summand, sum.total);
    const Series a = Magnitudes(summand.a, work, 0);
    const Series b = summand.form == Form::kProduct ? Magnitudes(summand.b, work, 1) : a;
    work.AddWeighted({summand.form, a, b}, sum.magnitude);
    return;
  }
  ExactSum both;
  work.AddWeighted(summand, both);
  sum.total.Merge(both);
  sum.magnitude.Merge(both);
}

}  // namespace

void AbsoluteError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kValue, work.distance()}, total);
}

void SquaredError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kSquare, work.distance()}, total);
}

void ZeroTruths::Add(const Block& block) {
  Workspace& work = block.workspace();
  if (work.truth().range.any_zero) rows += work.AddWeightWhere(Condition::kZeroTruth, weight);
}

void RelativeError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kValue, work.relative_error()}, total);
}

void SquaredRelativeError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kSquare, work.relative_error()}, total);
}

void OutsideLogDomain::Add(const Block& block) {
  rows += block.workspace().AddWeightWhere(Condition::kOutsideLogDomain, weight);
}

void SquaredLogError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kSquare, work.Terms(Term::kLogDistance)}, total);
}

void SymmetricError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kValue, work.Terms(Term::kSymmetricError)}, total);
}

void LargestError::Add(const Block& block) {
  Merge({std::ranges::max(std::span(block.workspace().distance().values, block.size()))});
}

void LargestError::Merge(const LargestError& other) { largest = std::max(largest, other.largest); }

absl::Status LargestError::Subtract(const LargestError& /*other*/) {
  return absl::FailedPreconditionError(
      "a maximum cannot be undone; narrow both states to metrics other than max_error");
}

bool LargestError::CouldHold(uint64_t rows) const {
  return !largest || (rows > 0 && internal::Bits(*largest) <= internal::kInfinityBits);
}

void LargestError::Encode(Encoder& out) const {
  out.Unsigned(largest ? 1 : 0);
  if (largest) out.Double(*largest);
}

void LargestError::Decode(Decoder& in) {
  if (in.Unsigned() != 0) largest = in.Double();
}

void ErrorHistogram::Add(const Block& block) {
  static constexpr std::array<double, Block::kMaxRows> kNegative = {};
  std::array<uint64_t, Block::kMaxRows> keys;
  std::ranges::transform(std::span(block.workspace().distance().values, block.size()), keys.begin(),
                         internal::Bits);
  AddRows({keys.data(), block.size()}, kNegative, block.weights());
}

void Truth::Add(const Block& block) {
  Workspace& work = block.workspace();
  AddSigned({Form::kValue, work.truth()}, work, *this);
}

void Prediction::Add(const Block& block) {
  Workspace& work = block.workspace();
  AddSigned({Form::kValue, work.prediction()}, work, *this);
}

void SquaredTruth::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kProduct, work.truth(), work.truth()}, total);
}

void SquaredPrediction::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kProduct, work.prediction(), work.prediction()}, total);
}

void CrossProduct::Add(const Block& block) {
  Workspace& work = block.workspace();
  AddSigned({Form::kProduct, work.truth(), work.prediction()}, work, *this);
}

}  // namespace tallymark::statistics
