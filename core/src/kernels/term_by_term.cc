#include <cmath>

#include "exact/double_bits.h"
#include "kernels/summation.h"

namespace tallymark::internal {
namespace {

Scaled RoundedSquare(Scaled x) {
  const auto integer = static_cast<double>(x.integer);  // exact
  const Scaled square = Unpack(integer * integer);
  return {square.integer, square.exponent + 2 * x.exponent};
}

void AddProduct(Scaled a, Scaled b, ExactSum& sum) {
  sum.AddScaled(absl::int128(a.integer) * b.integer, a.exponent + b.exponent);
}

// Three factors need 159 bits, so the first product is split in two.
void AddProduct(Scaled a, Scaled b, Scaled c, ExactSum& sum) {
  constexpr int kSplit = 53;
  const absl::int128 product = absl::int128(a.integer) * b.integer;
  const int exponent = a.exponent + b.exponent;
  AddProduct({static_cast<int64_t>(product >> kSplit), exponent + kSplit}, c, sum);
  AddProduct({static_cast<int64_t>(product & ((int64_t{1} << kSplit) - 1)), exponent}, c, sum);
}

}  // namespace

void AddUpTermByTerm(const Summand& summand, const Series* weights, size_t rows, ExactSum& sum) {
  for (size_t row = 0; row < rows; ++row) {
    const double value = summand.a.values[row];
    if (!IsFinite(value)) {
      sum.Add(summand.form == Form::kSquare ? std::abs(value) : value);
      continue;
    }
    const Scaled a = summand.form == Form::kSquare ? RoundedSquare(Unpack(value)) : Unpack(value);
    const Scaled weight = weights != nullptr ? Unpack(weights->values[row]) : Scaled{1, 0};
    if (summand.form != Form::kProduct) {
      AddProduct(a, weight, sum);
    } else if (weights == nullptr) {
      AddProduct(a, Unpack(summand.b.values[row]), sum);
    } else {
      AddProduct(a, Unpack(summand.b.values[row]), weight, sum);
    }
  }
}

}  // namespace tallymark::internal
