#include "tallymark/extending/statistic.h"

#include <algorithm>

#include "exact/dyadic.h"
#include "statistics/workspace.h"
#include "tallymark/text.h"

namespace tallymark::statistics {

void MagnitudeSum::Merge(const MagnitudeSum& other) { total.Merge(other.total); }

absl::Status MagnitudeSum::Subtract(const MagnitudeSum& other) {
  total.Subtract(other.total);
  return absl::OkStatus();
}

bool MagnitudeSum::CouldHold(uint64_t rows) const { return total.CouldBeSumOfMagnitudes(rows); }

void MagnitudeSum::Encode(Encoder& out) const { total.Encode(out); }

void MagnitudeSum::Decode(Decoder& in) { total.Decode(in); }

void MagnitudeSum::Export(std::string_view id, Sums& sums) const {
  sums.totals.emplace_back(id, total.Value());
}

void SignedSum::Merge(const SignedSum& other) {
  total.Merge(other.total);
  magnitude.Merge(other.magnitude);
}

absl::Status SignedSum::Subtract(const SignedSum& other) {
  total.Subtract(other.total);
  magnitude.Subtract(other.magnitude);
  return absl::OkStatus();
}

bool SignedSum::CouldHold(uint64_t rows) const {
  ExactSum twice_positive = magnitude;
  ExactSum twice_negative = magnitude;
  twice_positive.Merge(total);
  twice_negative.Subtract(total);
  return total.CouldBeSumOf(rows) && magnitude.CouldBeSumOfMagnitudes(rows) &&
         !twice_positive.IsNegative() && !twice_negative.IsNegative();
}

void SignedSum::Encode(Encoder& out) const {
  total.Encode(out);
  magnitude.Encode(out);
}

void SignedSum::Decode(Decoder& in) {
  total.Decode(in);
  magnitude.Decode(in);
}

void SignedSum::Export(std::string_view id, Sums& sums) const {
  // An infinite term is in the magnitude too, and so it makes both parts infinite.
  const auto half = [&](const internal::Dyadic& twice) {
    return magnitude.IsFinite() ? Quotient(twice, internal::Dyadic(2.0)) : magnitude.Value();
  };
  sums.totals.emplace_back(internal::Cat(id, "_positive"),
                           half(internal::Dyadic(magnitude) + internal::Dyadic(total)));
  sums.totals.emplace_back(internal::Cat(id, "_negative"),
                           half(internal::Dyadic(magnitude) - internal::Dyadic(total)));
}

void SumList::Merge(const SumList& other) {
  for (size_t i = 0; i < sums.size(); ++i) sums[i].Merge(other.sums[i]);
}

absl::Status SumList::Subtract(const SumList& other) {
  for (size_t i = 0; i < sums.size(); ++i) sums[i].Subtract(other.sums[i]);
  return absl::OkStatus();
}

bool SumList::CouldHold(uint64_t rows) const {
  return std::ranges::all_of(sums, [&](const ExactSum& sum) { return sum.CouldBeSumOf(rows); });
}

void SumList::Encode(Encoder& out) const {
  for (const ExactSum& sum : sums) sum.Encode(out);
}

void SumList::Decode(Decoder& in) {
  for (ExactSum& sum : sums) sum.Decode(in);
}

void LeftOut::Merge(const LeftOut& other) {
  rows += other.rows;
  weight.Merge(other.weight);
}

absl::Status LeftOut::Subtract(const LeftOut& other) {
  rows -= other.rows;
  weight.Subtract(other.weight);
  return absl::OkStatus();
}

bool LeftOut::CouldHold(uint64_t all_rows) const {
  return rows <= all_rows && weight.CouldBeSumOfMagnitudes(rows);
}

void LeftOut::Encode(Encoder& out) const {
  out.Unsigned(rows);
  weight.Encode(out);
}

void LeftOut::Decode(Decoder& in) {
  rows = in.Unsigned();
  weight.Decode(in);
}

void LeftOut::Export(std::string_view id, Sums& sums) const {
  sums.totals.emplace_back(internal::Cat(id, "_rows"), static_cast<double>(rows));
  sums.totals.emplace_back(internal::Cat(id, "_weight"), weight.Value());
}

void Weight::Add(const Block& block) {
  const internal::Series* weights = block.workspace().weight();
  if (weights == nullptr) return total.AddScaled(block.size(), 0);
  internal::AddUp({internal::Form::kValue, *weights}, nullptr, block.size(), total);
}

}  // namespace tallymark::statistics
