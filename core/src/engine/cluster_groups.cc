#include "engine/cluster_groups.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "exact/double_bits.h"
#include "format/hash.h"
#include "tallymark/extending/regression_statistics.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

Statistics WithoutMaximum(const Statistics& statistics) {
  Statistics kept;
  for (const auto& statistic : statistics) {
    if (!statistic->id().ends_with(statistics::LargestError::kId))
      kept.push_back(statistic->Clone());
  }
  return kept;
}

void MergeEach(SharedStatistics& into, const SharedStatistics& from) {
  if (into.IsBlank()) {
    into = from;
    return;
  }
  const Statistics& ours = into.Mutable();
  for (size_t place = 0; place < ours.size(); ++place) ours[place]->Merge(*from.get()[place]);
}

// `outside` has the rows of all groups but these. Halving them merges each group only five times,
// and needs no subtraction, which a coarsened histogram would refuse.
void VisitWithoutEach(std::span<const SharedStatistics> groups, const SharedStatistics& outside,
                      absl::FunctionRef<void(const Statistics&)> visit) {
  if (groups.size() == 1) return visit(outside.get());
  const auto first = groups.first(groups.size() / 2);
  const auto second = groups.subspan(first.size());
  for (const auto& [left_out, kept] : {std::pair(first, second), {second, first}}) {
    SharedStatistics rest = outside;
    for (const SharedStatistics& group : kept) MergeEach(rest, group);
    VisitWithoutEach(left_out, rest, visit);
  }
}

bool AreAllPacked(const Statistics& statistics) {
  return std::ranges::all_of(statistics, [](const auto& statistic) {
    return std::ranges::all_of(statistic->histograms(), &BudgetedHistogram::IsPacked);
  });
}

}  // namespace

size_t ClusterGroups::GroupOf(double cluster) {
  return Scrambled(IsZero(cluster) ? 0 : Bits(cluster)) % kGroups;
}

ClusterGroups* ClusterGroups::In(const Statistics& statistics) {
  return statistics.empty() ? nullptr : dynamic_cast<ClusterGroups*>(statistics.back().get());
}

ClusterGroups::ClusterGroups(const Statistics& blank) : blank_(WithoutMaximum(blank)) {}

ClusterGroups::Group& ClusterGroups::GroupAt(size_t number) {
  const auto found = groups_.find(number);
  if (found != groups_.end()) return found->second;
  return groups_.emplace(number, Group{0, blank_}).first->second;
}

void ClusterGroups::LeaveEachOut(absl::FunctionRef<void(const Statistics&)> visit) const {
  std::vector<SharedStatistics> groups;
  groups.reserve(size());
  for (const auto& [number, group] : groups_) groups.push_back(group.statistics);
  if (!groups.empty()) VisitWithoutEach(groups, blank_, visit);
}

void ClusterGroups::NarrowFrom(const ClusterGroups& wider) {
  for (const auto& [number, theirs] : wider.groups_) {
    Group& ours = GroupAt(number);
    ours.rows = theirs.rows;
    for (auto& statistic : ours.statistics.Mutable()) {
      statistic = (*std::ranges::find(theirs.statistics.get(), statistic->id(), &AnyStatistic::id))
                      ->Clone();
    }
  }
}

bool ClusterGroups::IsPacked() const {
  return std::ranges::all_of(
      groups_, [](const auto& entry) { return AreAllPacked(entry.second.statistics.get()); });
}

void ClusterGroups::Pack() {
  for (auto& [number, group] : groups_) {
    if (AreAllPacked(group.statistics.get())) continue;
    for (const auto& statistic : group.statistics.Mutable()) {
      for (BudgetedHistogram& histogram : statistic->mutable_histograms()) histogram.Pack();
    }
  }
}

std::unique_ptr<AnyStatistic> ClusterGroups::Clone() const {
  return std::make_unique<ClusterGroups>(*this);
}

void ClusterGroups::Add(const Block& block) {
  if (block.size() == 0) return;
  for (const auto& statistic : SelectedFor(block.size())) statistic->Add(block);
}

void ClusterGroups::Merge(const AnyStatistic& other) {
  for (const auto& [number, theirs] : static_cast<const ClusterGroups&>(other).groups_) {
    Group& ours = GroupAt(number);
    ours.rows += theirs.rows;
    MergeEach(ours.statistics, theirs.statistics);
  }
}

absl::Status ClusterGroups::Subtract(const AnyStatistic& other) {
  return TakeOut(static_cast<const ClusterGroups&>(other),
                 [](AnyStatistic& held, AnyStatistic& taken) { return held.Subtract(taken); });
}

absl::Status ClusterGroups::TakeOut(
    const ClusterGroups& other,
    absl::FunctionRef<absl::Status(AnyStatistic&, AnyStatistic&)> take) {
  const auto not_held = [] {
    return absl::FailedPreconditionError("the other state has rows that this one lacks");
  };
  for (const auto& [number, theirs] : other.groups_) {
    Group& ours = GroupAt(number);
    if (ours.rows < theirs.rows) return not_held();
    ours.rows -= theirs.rows;
    for (size_t place = 0; const auto& statistic : ours.statistics.Mutable()) {
      TALLYMARK_RETURN_IF_ERROR(take(*statistic, *theirs.statistics.get()[place++]));
      if (ours.rows == 0 && !statistic->CouldHold(0)) return not_held();
    }
    if (ours.rows == 0) groups_.erase(number);
  }
  return absl::OkStatus();
}

bool ClusterGroups::CouldHold(uint64_t rows) const {
  for (const auto& [number, group] : groups_) {
    if (group.rows > rows) return false;
    rows -= group.rows;
    for (const auto& statistic : group.statistics.get()) {
      if (!statistic->CouldHold(group.rows)) return false;
    }
  }
  return true;
}

void ClusterGroups::Encode(Encoder& out) const {
  out.Unsigned(groups_.size());
  for (const auto& [number, group] : groups_) {
    out.Unsigned(number);
    out.Unsigned(group.rows);
    for (const auto& statistic : group.statistics.get()) statistic->Encode(out);
  }
}

void ClusterGroups::Decode(Decoder& in) {
  groups_.clear();
  for (size_t count = in.Length(); count > 0 && in.ok(); --count) {
    const uint64_t number = in.Unsigned();
    const uint64_t rows = in.Unsigned();
    if (number >= kGroups || rows == 0 || groups_.contains(number))
      return in.Fail("a group of clusters is out of range, empty or repeated");
    Group& group = GroupAt(number);
    group.rows = rows;
    for (const auto& statistic : group.statistics.Mutable()) {
      if (in.ok()) statistic->Decode(in);
    }
  }
}

}  // namespace tallymark::internal
