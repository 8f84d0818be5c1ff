#include "statistics/running_histogram.h"

#include <algorithm>
#include <utility>

namespace tallymark::internal {
namespace {

// The fewest bins that coarsening may leave. The margin keeps a window whose bins hover about the
// budget from being rebuilt at every step.
size_t FewestBins(size_t budget) { return budget + budget / 8 + 1; }

// Gives a + b - c, and tells the census of its keys. Each bin of c must be within a + b.
BinRun Combined(const BinRun& a, const BinRun& b, const BinRun& c, KeyCensus& census) {
  return WithWeightType(a.is_whole() && b.is_whole() && c.is_whole(), [&]<class Weight>(Weight) {
    BinRun::Reader<Weight> held_bins(a), added_bins(b), taken_bins(c);
    BinRun::Writer<Weight> writer(a.size() + b.size());
    const auto keep = [&](const BasicBin<Weight>& bin) {
      writer.Append(bin);
      census.Add(bin.key);
    };
    BasicBin<Weight> held = held_bins.Next(), added = added_bins.Next(), taken = taken_bins.Next();
    for (;;) {
      BasicBin<Weight> changed = {std::min(added.key, taken.key), {}};
      for (; held.key < changed.key; held = held_bins.Next()) keep(held);
      if (changed.key == kNoKey) return std::move(writer).Finish();
      if (held.key == changed.key) changed = std::exchange(held, held_bins.Next());
      if (added.key == changed.key) changed.Add(std::exchange(added, added_bins.Next()));
      if (taken.key == changed.key) changed.Subtract(std::exchange(taken, taken_bins.Next()));
      if (!changed.IsEmpty()) keep(changed);
    }
  });
}

// A few parts are fastest added up as runs. Any more are merged into one, in a hash table.
std::vector<BudgetedHistogram> AsFewParts(std::vector<BudgetedHistogram> parts, uint32_t budget) {
  constexpr size_t kFewParts = 4;
  if (parts.size() <= kFewParts) return parts;
  // Dropping a bit at most halves the bins, so this is never coarsened below FewestBins.
  BudgetedHistogram finer(budget == kExactBins ? budget
                                               : static_cast<uint32_t>(2 * FewestBins(budget)));
  for (const BudgetedHistogram& part : parts) finer.Merge(part);
  return {std::move(finer)};
}

// The shift must be at least that of each part.
BinRun SumAtShift(const std::vector<BudgetedHistogram>& parts, int shift) {
  BinRun sum;
  for (const BudgetedHistogram& part : parts) {
    BinRun bins = part.Sorted()->Coarsened(shift - part.shift());
    sum = sum.size() == 0 ? std::move(bins) : BinRun::Sum(sum, bins);
  }
  return sum;
}

}  // namespace

void RunningHistogram::Insert(const BudgetedHistogram& part) {
  inserted_.push_back(part);
  rounded_rows_ += part.rounded_rows();
  if (part.shift() > 0) ++coarse_parts_[part.shift()];
}

void RunningHistogram::Erase(const BudgetedHistogram& part) {
  erased_.push_back(part);
  rounded_rows_ -= part.rounded_rows();
  if (part.shift() > 0 && --coarse_parts_[part.shift()] == 0) coarse_parts_.erase(part.shift());
}

std::optional<BudgetedHistogram> RunningHistogram::Read() {
  const KeyCensus census = ApplyChanges();
  // A merge is never finer than one of its parts.
  const int finest = coarse_parts_.empty() ? 0 : coarse_parts_.rbegin()->first;
  if (bins_.size() <= empty_.budget() && shift_ > finest) return std::nullopt;

  const int excess = census.BitsToDrop(empty_.budget());
  BudgetedHistogram merged = empty_.With(shift_ + excess, rounded_rows_, bins_.Coarsened(excess));
  if (const int spare = census.BitsToDrop(FewestBins(empty_.budget())) - 1; spare > 0) {
    bins_ = bins_.Coarsened(spare);
    shift_ += spare;
  }
  return merged;
}

KeyCensus RunningHistogram::ApplyChanges() {
  const std::vector<BudgetedHistogram> inserted =
      AsFewParts(std::exchange(inserted_, {}), empty_.budget());
  const std::vector<BudgetedHistogram> erased =
      AsFewParts(std::exchange(erased_, {}), empty_.budget());
  int shift = shift_;
  for (const auto* parts : {&inserted, &erased}) {
    for (const BudgetedHistogram& part : *parts) shift = std::max(shift, part.shift());
  }
  if (shift > shift_) bins_ = bins_.Coarsened(shift - shift_);
  shift_ = shift;
  KeyCensus census;
  bins_ = Combined(bins_, SumAtShift(inserted, shift), SumAtShift(erased, shift), census);
  return census;
}

}  // namespace tallymark::internal
