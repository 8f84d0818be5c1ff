#include "tallymark/internal/budgeted_histogram.h"

#include <algorithm>
#include <array>
#include <utility>

#include "statistics/bin_edges.h"
#include "statistics/bin_run.h"
#include "tallymark/rejection.h"

namespace tallymark::internal {

BudgetedHistogram::BudgetedHistogram(const Settings& settings)
    : edges_(settings.edges), budget_(edges_ != nullptr ? edges_->bins() : settings.bins) {}

BudgetedHistogram BudgetedHistogram::Empty() const {
  BudgetedHistogram empty(budget_);
  empty.edges_ = edges_;
  return empty;
}

BudgetedHistogram BudgetedHistogram::With(int shift, uint64_t rounded_rows, BinRun bins) const {
  BudgetedHistogram other = Empty();
  other.run_ = std::make_shared<const BinRun>(std::move(bins));
  other.rounded_rows_ = rounded_rows;
  other.shift_ = shift;
  return other;
}

std::optional<BudgetedHistogram> BudgetedHistogram::SideBySide(const BudgetedHistogram& a,
                                                               const BudgetedHistogram& b) {
  const BudgetedHistogram& coarser = a.IsFitted() || (!b.IsFitted() && a.shift_ > b.shift_) ? a : b;
  const BinEdges* const edges = coarser.edges_.get();
  std::array<BinRun, 2> sides;
  for (const bool is_b : {false, true}) {
    const BudgetedHistogram& side = is_b ? b : a;
    if (edges != nullptr && !side.IsExact() && !(side.IsFitted() && *side.edges_ == *edges))
      return std::nullopt;
    BinRun::Writer<FixedWeight> writer(0);
    Bin joined = {};
    side.Sorted()->ForEach([&](const auto& bin) {
      uint64_t key = bin.key >> (coarser.shift_ - side.shift_);
      if (edges != nullptr && side.IsExact()) edges->FindBins({&bin.key, 1}, &key);
      if (key != joined.key && !joined.IsEmpty()) writer.Append(std::exchange(joined, {}));
      joined.key = key;
      joined.weight[is_b] += Widened(bin.weight[0] + bin.weight[1]);
    });
    if (!joined.IsEmpty()) writer.Append(joined);
    sides[is_b] = std::move(writer).Finish();
  }
  return coarser.With(coarser.shift_, a.rounded_rows_ + b.rounded_rows_,
                      BinRun::Sum(sides[0], sides[1]));
}

void BudgetedHistogram::AddRows(std::span<const uint64_t> keys, std::span<const double> labels,
                                std::span<const double> weights) {
  if (budget_ == kExactBins) {
    for (const double weight : weights) {
      bool rounded = false;
      FixedWeight::From(weight, rounded);
      if (rounded) ++rounded_rows_;
    }
    return MutableLog().AddRows(keys, labels, weights);
  }
  if (edges_ == nullptr) {
    AddToTable(keys, labels, weights);
    return FitBudget();
  }
  std::array<uint64_t, 512> bins;
  for (size_t first = 0; first < keys.size(); first += bins.size()) {
    const size_t count = std::min(bins.size(), keys.size() - first);
    edges_->FindBins(keys.subspan(first, count), bins.data());
    AddToTable({bins.data(), count}, labels.subspan(first, count),
               weights.empty() ? weights : weights.subspan(first, count));
  }
}

void BudgetedHistogram::AddToTable(std::span<const uint64_t> keys, std::span<const double> labels,
                                   std::span<const double> weights) {
  BinTable& table = MutableTable();
  if (weights.empty()) table.AddUnits(keys, shift_, labels);
  for (size_t row = 0; row < weights.size(); ++row) {
    bool rounded = false;
    table.Add(keys[row] >> shift_, labels[row] != 0, FixedWeight::From(weights[row], rounded));
    if (rounded) ++rounded_rows_;
  }
}

void BudgetedHistogram::Merge(const BudgetedHistogram& other) {
  rounded_rows_ += other.rounded_rows_;
  if (other.IsEmpty()) return;
  if (IsEmpty()) {
    table_ = other.table_;
    log_ = other.log_;
    run_ = other.run_;
    shift_ = other.shift_;
  } else if (budget_ == kExactBins) {
    other.IsPacked() ? MutableLog().Add(other.run_) : MutableLog().Add(*other.log_);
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
  std::optional<BinRun> left =
      other.shift_ > 0 ? std::nullopt : BinRun::Difference(*Sorted(), *other.Sorted());
  if (!left) return absl::FailedPreconditionError("the other state has rows that this one lacks");
  *this = With(shift_, rounded_rows_ - other.rounded_rows_, *std::move(left));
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
  const std::shared_ptr<const BinRun> bins = Sorted();
  out.Unsigned(bins->size());
  out.Append(bins->bytes());
}

void BudgetedHistogram::Decode(Decoder& in) {
  const uint64_t shift = in.Unsigned();
  const uint64_t rounded_rows = in.Unsigned();
  const size_t bins = in.Length();
  // Each dropped bit at most halves the number of bins.
  if (shift > 63 || bins > budget_ || (shift > 0 && (IsFitted() || 2 * bins <= budget_))) {
    return in.Fail("the histogram does not match its budget");
  }
  const uint64_t end_key = IsFitted() ? edges_->bins() : ((kNoKey - 1) >> shift) + 1;
  *this = With(static_cast<int>(shift), rounded_rows, BinRun::Decode(in, bins, end_key));
}

void BudgetedHistogram::Pack() {
  if (IsPacked()) return;
  run_ = Sorted();
  table_ = {};
  log_ = {};
}

std::shared_ptr<const BinRun> BudgetedHistogram::Sorted() const {
  if (run_ != nullptr) return run_;
  if (log_.get() != nullptr) return log_->Sorted();
  return std::make_shared<const BinRun>(IsPacked() ? BinRun() : table_->Sorted());
}

std::vector<Bin> BudgetedHistogram::Bins() const {
  const std::shared_ptr<const BinRun> run = Sorted();
  std::vector<Bin> bins;
  bins.reserve(run->size());
  run->ForEach([&](const auto& bin) {
    bins.push_back({bin.key, {Widened(bin.weight[0]), Widened(bin.weight[1])}});
  });
  return bins;
}

uint64_t BudgetedHistogram::LeastKey(uint64_t bin) const {
  return IsFitted() ? edges_->LeastKey(bin) : bin << shift_;
}

uint64_t BudgetedHistogram::LastKey(uint64_t bin) const {
  return IsFitted() ? edges_->LastKey(bin) : bin << shift_ | ((uint64_t{1} << shift_) - 1);
}

size_t BudgetedHistogram::size() const {
  if (run_ != nullptr) return run_->size();
  return table_.get() != nullptr ? table_->size() : 0;
}

BinTable& BudgetedHistogram::MutableTable() {
  if (IsPacked()) Coarsen(shift_);
  return table_.Mutable();
}

BinLog& BudgetedHistogram::MutableLog() {
  if (IsPacked()) {
    log_ = SharedValue(BinLog());
    if (run_ != nullptr) log_.Mutable().Add(std::exchange(run_, nullptr));
  }
  return log_.Mutable();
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
