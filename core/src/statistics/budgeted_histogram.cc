#include "tallymark/internal/budgeted_histogram.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "tallymark/rejection.h"

namespace tallymark::internal {

BudgetedHistogram BudgetedHistogram::SideBySide(const BudgetedHistogram& a,
                                                const BudgetedHistogram& b) {
  BudgetedHistogram both(2 * kMaxBins);
  both.shift_ = std::max(a.shift_, b.shift_);
  both.rounded_rows_ = a.rounded_rows_ + b.rounded_rows_;
  both.table_.Reserve(a.table_.size() + b.table_.size());
  for (const bool is_b : {false, true}) {
    const BudgetedHistogram& side = is_b ? b : a;
    side.table_.ForEach([&](const Bin& bin) {
      both.table_.Add(bin.key >> (both.shift_ - side.shift_), is_b, bin.weight[0] + bin.weight[1]);
    });
  }
  return both;
}

void BudgetedHistogram::AddRows(std::span<const uint64_t> keys, std::span<const double> labels,
                                std::span<const double> weights) {
  if (weights.empty()) table_.AddUnits(keys, shift_, labels);
  for (size_t row = 0; row < weights.size(); ++row) {
    bool rounded = false;
    table_.Add(keys[row] >> shift_, labels[row] != 0, FixedWeight::From(weights[row], rounded));
    if (rounded) ++rounded_rows_;
  }
  FitBudget();
}

void BudgetedHistogram::Merge(const BudgetedHistogram& other) {
  if (other.shift_ > shift_) Coarsen(other.shift_);
  // The bins come in the order of their hashes, and would pile up in a table
  // that had to grow on the way.
  table_.Reserve(table_.size() + other.table_.size());
  other.table_.ForEach([&](const Bin& bin) {
    table_.Add({bin.key >> (shift_ - other.shift_), bin.weight});
  });
  rounded_rows_ += other.rounded_rows_;
  FitBudget();
}

absl::Status BudgetedHistogram::Subtract(const BudgetedHistogram& other) {
  if (shift_ > 0) {
    return absl::FailedPreconditionError(
        "the histogram has been coarsened to fit its budget of bins, which cannot be undone; use "
        "more bins, or narrow both states to metrics that have no _low and _high bounds");
  }
  const auto not_held = [] {
    return absl::FailedPreconditionError("the other state has rows that this one lacks");
  };
  if (other.shift_ > 0) return not_held();
  std::vector<Bin> bins = Bins();
  auto bin = bins.begin();
  for (const Bin& taken : other.Bins()) {
    bin = std::find_if(bin, bins.end(), [&](const Bin& held) { return held.key == taken.key; });
    if (bin == bins.end()) return not_held();
    for (const bool positive : {false, true}) {
      if (bin->weight[positive] < taken.weight[positive]) return not_held();
      bin->weight[positive] -= taken.weight[positive];
    }
  }
  table_ = BinTable();
  for (const Bin& left : bins) {
    if (!(left.weight[0] + left.weight[1]).IsZero()) table_.Add(left);
  }
  rounded_rows_ -= other.rounded_rows_;
  return absl::OkStatus();
}

bool BudgetedHistogram::CouldHold(uint64_t rows) const {
  const FixedWeight most = {absl::uint128(rows) * static_cast<uint64_t>(kMaxWeight), 0};
  FixedWeight total;
  table_.ForEach([&](const Bin& bin) {
    if (!(most < total)) total += bin.weight[0] + bin.weight[1];
  });
  return table_.size() <= rows && rounded_rows_ <= rows && !(most < total);
}

void BudgetedHistogram::Encode(Encoder& out) const {
  out.Unsigned(static_cast<uint64_t>(shift_));
  out.Unsigned(rounded_rows_);
  out.Unsigned(table_.size());
  uint64_t least_key = 0;
  for (const Bin& bin : Bins()) {
    out.Unsigned(bin.key - least_key);
    least_key = bin.key + 1;
    for (const FixedWeight& weight : bin.weight) weight.Encode(out);
  }
}

void BudgetedHistogram::Decode(Decoder& in) {
  const uint64_t shift = in.Unsigned();
  rounded_rows_ = in.Unsigned();
  const size_t bins = in.Length();
  // Each dropped bit at most halves the number of bins.
  if (shift > 63 || bins > budget_ || (shift > 0 && 2 * bins <= budget_)) {
    return in.Fail("the histogram does not match its budget");
  }
  shift_ = static_cast<int>(shift);
  table_ = BinTable();
  const uint64_t end_key = ((BinTable::kNoKey - 1) >> shift_) + 1;
  uint64_t least_key = 0;
  for (size_t i = 0; i < bins; ++i) {
    const uint64_t gap = in.Unsigned();
    const Bin bin = {least_key + gap, {FixedWeight::Decode(in), FixedWeight::Decode(in)}};
    if (gap >= end_key - least_key) return in.Fail("a bin's key is out of range");
    if ((bin.weight[0] + bin.weight[1]).IsZero()) return in.Fail("a bin is empty");
    table_.Add(bin);
    least_key = bin.key + 1;
  }
}

void BudgetedHistogram::Coarsen(int shift) {
  BinTable coarser;
  coarser.Reserve(std::min<size_t>(table_.size(), budget_));
  table_.ForEach([&](const Bin& bin) { coarser.Add({bin.key >> (shift - shift_), bin.weight}); });
  table_ = std::move(coarser);
  shift_ = shift;
}

void BudgetedHistogram::FitBudget() {
  // After the first time, one more bit is nearly always enough, and spares the sort.
  if (shift_ > 0 && table_.size() > budget_) Coarsen(shift_ + 1);
  size_t bins = table_.size();
  if (bins <= budget_) return;
  std::vector<uint64_t> keys;
  keys.reserve(bins);
  table_.ForEach([&](const Bin& bin) { keys.push_back(bin.key); });
  std::sort(keys.begin(), keys.end());
  // Two neighbours join once the highest bit in which they differ is dropped.
  std::array<size_t, 65> joined = {};
  for (size_t i = 1; i < keys.size(); ++i) ++joined[std::bit_width(keys[i] ^ keys[i - 1])];
  size_t dropped = 0;
  while (bins > budget_) bins -= joined[++dropped];
  Coarsen(shift_ + static_cast<int>(dropped));
}

}  // namespace tallymark::internal
