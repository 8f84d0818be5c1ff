#include "statistics/running_histogram.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace tallymark::internal {
namespace {

// The fewest bins that coarsening may leave. The margin keeps a window whose bins hover about the
// budget from being rebuilt at every step.
uint32_t FewestBins(uint32_t budget) { return budget + budget / 8 + 1; }

// Dropping a bit at most halves the bins, so this one is never coarsened below FewestBins.
BudgetedHistogram FinerHistogram(uint32_t budget) {
  return BudgetedHistogram(2 * FewestBins(budget));
}

}  // namespace

RunningHistogram::RunningHistogram(uint32_t budget)
    : budget_(budget), inserted_(FinerHistogram(budget)), erased_(FinerHistogram(budget)) {}

void RunningHistogram::Insert(const BudgetedHistogram& part) {
  inserted_.Merge(part);
  rounded_rows_ += part.rounded_rows();
  if (part.shift() > 0) ++coarse_parts_[part.shift()];
}

void RunningHistogram::Erase(const BudgetedHistogram& part) {
  erased_.Merge(part);
  rounded_rows_ -= part.rounded_rows();
  if (part.shift() > 0 && --coarse_parts_[part.shift()] == 0) coarse_parts_.erase(part.shift());
}

std::optional<BudgetedHistogram> RunningHistogram::Read() {
  const KeyCensus census = ApplyChanges();
  // A merge is never finer than one of its parts.
  const int finest = coarse_parts_.empty() ? 0 : coarse_parts_.rbegin()->first;
  if (bins_.size() <= budget_ && shift_ > finest) return std::nullopt;

  const int excess = census.BitsToDrop(budget_);
  BudgetedHistogram merged(budget_, shift_ + excess, rounded_rows_, bins_.Coarsened(excess));
  if (const int spare = census.BitsToDrop(FewestBins(budget_)) - 1; spare > 0) {
    bins_ = bins_.Coarsened(spare);
    shift_ += spare;
  }
  return merged;
}

KeyCensus RunningHistogram::ApplyChanges() {
  const int shift = std::max({shift_, inserted_.shift(), erased_.shift()});
  if (shift > shift_) bins_ = bins_.Coarsened(shift - shift_);
  shift_ = shift;
  const auto take = [&](BudgetedHistogram& changes) {
    const BudgetedHistogram taken = std::exchange(changes, FinerHistogram(budget_));
    return taken.Sorted()->Coarsened(shift - taken.shift());
  };
  const BinRun inserted = take(inserted_);
  const BinRun erased = take(erased_);

  KeyCensus census;
  const bool is_whole = bins_.is_whole() && inserted.is_whole() && erased.is_whole();
  bins_ = WithWeightType(is_whole, [&]<class Weight>(Weight) {
    BinRun::Reader<Weight> held_bins(bins_), inserted_bins(inserted), erased_bins(erased);
    BinRun::Writer<Weight> writer(bins_.size() + inserted.size());
    const auto keep = [&](const BasicBin<Weight>& bin) {
      writer.Append(bin);
      census.Add(bin.key);
    };
    BasicBin<Weight> held = held_bins.Next(), in = inserted_bins.Next(), out = erased_bins.Next();
    for (;;) {
      BasicBin<Weight> changed = {std::min(in.key, out.key), {}};
      for (; held.key < changed.key; held = held_bins.Next()) keep(held);
      if (changed.key == kNoKey) return std::move(writer).Finish();
      if (held.key == changed.key) changed = std::exchange(held, held_bins.Next());
      if (in.key == changed.key) changed.Add(std::exchange(in, inserted_bins.Next()));
      if (out.key == changed.key) changed.Subtract(std::exchange(out, erased_bins.Next()));
      if (!changed.IsEmpty()) keep(changed);
    }
  });
  return census;
}

}  // namespace tallymark::internal
