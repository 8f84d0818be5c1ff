#include "tallymark/internal/budgeted_histogram.h"

#include <algorithm>
#include <utility>

#include "statistics/bin_run.h"
#include "tallymark/rejection.h"

namespace tallymark::internal {

BudgetedHistogram::BudgetedHistogram(uint32_t budget, int shift, uint64_t rounded_rows, BinRun bins)
    : run_(std::make_shared<const BinRun>(std::move(bins))),
      rounded_rows_(rounded_rows),
      budget_(budget),
      shift_(shift) {}

BudgetedHistogram BudgetedHistogram::SideBySide(const BudgetedHistogram& a,
                                                const BudgetedHistogram& b) {
  BudgetedHistogram both(2 * kMaxBins);
  both.shift_ = std::max(a.shift_, b.shift_);
  both.rounded_rows_ = a.rounded_rows_ + b.rounded_rows_;
  BinTable& table = both.MutableTable();
  for (const bool is_b : {false, true}) {
    const BudgetedHistogram& side = is_b ? b : a;
    side.Sorted()->ForEach([&](const auto& bin) {
      table.Add(bin.key >> (both.shift_ - side.shift_), is_b,
                Widened(bin.weight[0] + bin.weight[1]));
    });
  }
  both.Pack();
  return both;
}

void BudgetedHistogram::AddRows(std::span<const uint64_t> keys, std::span<const double> labels,
                                std::span<const double> weights) {
  BinTable& table = MutableTable();
  if (weights.empty()) table.AddUnits(keys, shift_, labels);
  for (size_t row = 0; row < weights.size(); ++row) {
    bool rounded = false;
    table.Add(keys[row] >> shift_, labels[row] != 0, FixedWeight::From(weights[row], rounded));
    if (rounded) ++rounded_rows_;
  }
  FitBudget();
}

void BudgetedHistogram::Merge(const BudgetedHistogram& other) {
  rounded_rows_ += other.rounded_rows_;
  if (other.size() == 0) return;
  if (size() == 0) {
    table_ = other.table_;
    run_ = other.run_;
    shift_ = other.shift_;
  } else {
    if (other.shift_ > shift_) Coarsen(other.shift_);
    other.AddBinsTo(MutableTable(), shift_);
  }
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
  BinRun::Writer<FixedWeight> writer(bins.size());
  for (const Bin& left : bins) {
    if (!left.IsEmpty()) writer.Append(left);
  }
  *this = BudgetedHistogram(budget_, shift_, rounded_rows_, std::move(writer).Finish());
  rounded_rows_ -= other.rounded_rows_;
  return absl::OkStatus();
}

bool BudgetedHistogram::CouldHold(uint64_t rows) const {
  const FixedWeight most = {absl::uint128(rows) * static_cast<uint64_t>(kMaxWeight), 0};
  const std::shared_ptr<const BinRun> bins = Sorted();
  return bins->size() <= rows && rounded_rows_ <= rows &&
         !(most < bins->total(false) + bins->total(true));
}

void BudgetedHistogram::Encode(Encoder& out) const {
  out.Unsigned(static_cast<uint64_t>(shift_));
  out.Unsigned(rounded_rows_);
  out.Unsigned(size());
  out.Append(Sorted()->bytes());
}

void BudgetedHistogram::Decode(Decoder& in) {
  const uint64_t shift = in.Unsigned();
  const uint64_t rounded_rows = in.Unsigned();
  const size_t bins = in.Length();
  // Each dropped bit at most halves the number of bins.
  if (shift > 63 || bins > budget_ || (shift > 0 && 2 * bins <= budget_)) {
    return in.Fail("the histogram does not match its budget");
  }
  const uint64_t end_key = ((kNoKey - 1) >> shift) + 1;
  *this = BudgetedHistogram(budget_, static_cast<int>(shift), rounded_rows,
                            BinRun::Decode(in, bins, end_key));
}

void BudgetedHistogram::Pack() {
  if (IsPacked()) return;
  run_ = Sorted();
  table_ = {};
}

std::shared_ptr<const BinRun> BudgetedHistogram::Sorted() const {
  if (run_ != nullptr) return run_;
  return std::make_shared<const BinRun>(IsPacked() ? BinRun() : table_->Sorted());
}

std::vector<Bin> BudgetedHistogram::Bins() const {
  std::vector<Bin> bins;
  bins.reserve(size());
  Sorted()->ForEach([&](const auto& bin) {
    bins.push_back({bin.key, {Widened(bin.weight[0]), Widened(bin.weight[1])}});
  });
  return bins;
}

size_t BudgetedHistogram::size() const {
  if (run_ != nullptr) return run_->size();
  return IsPacked() ? 0 : table_->size();
}

BinTable& BudgetedHistogram::MutableTable() {
  if (IsPacked()) Coarsen(shift_);
  return table_.Mutable();
}

void BudgetedHistogram::AddBinsTo(BinTable& table, int shift) const {
  if (run_ != nullptr) table.Add(*run_, shift - shift_);
  if (!IsPacked()) table.Add(*table_, shift - shift_);
}

// Leaves the bins in a table of this histogram's own, even at the same shift.
void BudgetedHistogram::Coarsen(int shift) {
  BinTable coarser;
  coarser.Reserve(std::min<size_t>(size(), budget_));
  AddBinsTo(coarser, shift);
  table_ = SharedValue(std::move(coarser));
  run_ = nullptr;
  shift_ = shift;
}

void BudgetedHistogram::FitBudget() {
  // After the first time, one more bit is nearly always enough, and spares the sort.
  if (shift_ > 0 && size() > budget_) Coarsen(shift_ + 1);
  if (size() <= budget_) return;
  KeyCensus census;
  Sorted()->ForEach([&](const auto& bin) { census.Add(bin.key); });
  Coarsen(shift_ + census.BitsToDrop(budget_));
}

}  // namespace tallymark::internal
